"""`kleinian slot`, `--key slot:N`, and the board of `kleinian serve`. OpenSSL is the judge."""

import os
import re
import signal
import subprocess
import sys

import pytest
from kleinian.cli.arguments import make_parser
from kleinian_builder.toolchain import ROOT
from kleinian_testing.served_board import served_board
from kleinian_testing.zigbee_cases import case

SIM = "--device sim --set keys=4"


@pytest.fixture
def board(cli, folder):
    """Runs a command on one board, which outlives them all."""
    (folder / "message").write_text("a message\n")
    with served_board(folder) as address:
        yield lambda command, **options: cli(command, "--device", address, **options)


def test_a_generated_key_serves_every_command_until_it_is_erased(board, openssl, key_pair, folder):
    board("slot generate 0 -o made.pub")
    assert board("pubkey --key slot:0").data == (folder / "made.pub").read_bytes()
    board("sign --key slot:0 --hash sha384 --randomized -o sig message")
    openssl("dgst -sha384 -verify made.pub -signature sig message")
    board("verify --key slot:0 --hash sha384 --signature sig message")
    key_pair("peer")
    secret = openssl("pkeyutl -derive -inkey peer.pem -peerkey made.pub").hex()
    assert board("ecdh --key slot:0 --peer peer.pub").text == secret
    board("slot erase 0")
    assert "slot 0: the slot is empty" in board("sign --key slot:0 message", status=1).error


@pytest.mark.slow
def test_a_loaded_key_keeps_its_uses_and_is_not_lost_to_a_slip(board, cli, key_pair, folder):
    key_pair()
    public = cli("pubkey --key key.pem --compressed --format hex").text
    assert board("slot load 1 --key key.pem --use sign").data == (folder / "key.pub").read_bytes()
    assert "--replace" in board("slot generate 1", status=1).error
    board("slot generate 1 --replace --bare", status=2)
    assert "private key" in board("slot generate 1 --replace -o key.pem", status=1).error
    assert "not for this use" in board("ecdh --key slot:1 --peer key.pub", status=1).error
    assert "no slot with this number" in board("slot erase 4", status=1).error
    board("slot lock 1")
    assert "locked" in board("slot generate 1 --replace", status=1).error
    board("slot generate slot:3 --lock")
    rows = board("slot list --json").json
    assert rows[:2] == [
        {"slot": 0, "origin": None, "uses": [], "locked": False, "public_key": None},
        {"slot": 1, "origin": "loaded", "uses": ["sign"], "locked": True, "public_key": public},
    ]
    assert board("slot list").text.splitlines()[4].split()[:4] == [
        *("3", "generated", "sign,ecdh,ecmqv", "yes")
    ]
    assert board("sign --key slot:1 message").data == cli("sign --key key.pem message").data


@pytest.mark.slow
def test_the_zigbee_commands_take_a_slot(board, folder):
    known = case(1)
    files = {"ca": known.ca_public, "own": known.own.certificate, "peer": known.peer.certificate}
    files |= {"key": known.own.private, "ephemeral": known.own.ephemeral_private}
    for name, data in files.items():
        (folder / name).write_text(data.hex())
    board("slot load 0 --key key --key-format hex --curve K-163 --use ecmqv")
    board("zigbee check own --ca ca --key slot:0")
    trace = "zigbee trace own --role initiator --ca ca --key slot:0 --peer peer --show-secrets"
    trace += " --ephemeral-key ephemeral --key-format hex"
    trace += f" --peer-data {known.peer.ephemeral_public.hex()}"
    assert known.KeyData.hex() in board(trace).text


def test_a_killed_user_leaves_the_board_and_its_keys_to_the_next(board, folder):
    public = board("slot generate 0").data
    holder = "import kleinian; core = kleinian.open_device('serial:core.port'); print(); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", holder], **pipes) as process:
        process.stdout.readline()
        assert "in use" in board("slot list", status=3).error
        process.send_signal(signal.SIGKILL)
    assert board("pubkey --key slot:0").data == public
    assert os.stat("core.port").st_mode & 0o077 == 0


def test_a_board_without_entropy_needs_the_hosts_seed(cli, folder):
    with served_board(folder, KLEINIAN_ENTROPY="none") as address:
        assert "--host-seed" in cli("slot generate 0 --device", address, status=1).error
        cli("slot generate 0 --host-seed --device", address)
        assert cli("slot list --json --device", address).json[0]["origin"] == "seeded"
        facts = cli("info --json --device", address).json[0]
        assert (facts["key_slots"], facts["entropy"]) == (4, False)
        assert "exists" in cli("serve core.port --curve K-163", status=1).error


def test_a_core_that_lasts_one_command_points_to_serve(cli):
    made = cli(f"slot generate 0 {SIM}")
    assert made.text.startswith("-----BEGIN PUBLIC KEY") and "kleinian serve" in made.error
    for command in "pubkey --key slot:0", "slot lock 0":
        assert "kleinian serve" in cli(f"{command} {SIM}", status=1).error


def test_a_slot_needs_a_core_that_has_one_and_never_gives_its_key(cli):
    assert "--device" in cli("pubkey --key slot:0", status=2).error
    assert "--set keys=4" in cli("slot list --device sim", status=2).error
    assert "must be a number" in cli(f"slot erase one {SIM}", status=2).error
    for command in "convert", f"slot load 1 {SIM}":
        assert "never leaves slot:0" in cli(f"{command} --key slot:0", status=1).error


def test_a_file_with_the_name_of_a_slot_stays_a_file(cli):
    cli("keygen --curve K-163 -o slot:0")
    public = cli("pubkey --key slot:0").data
    assert cli("pubkey --key slot:0 --device sim").data == public
    assert "both a slot and a file" in cli(f"pubkey --key slot:0 {SIM}", status=2).error
    assert cli(f"pubkey --key ./slot:0 {SIM}").data == public


def test_every_option_is_in_the_manual():
    text = (ROOT / "docs/using/cli.md").read_text()
    slot = make_parser()._subparsers._group_actions[0].choices["slot"]
    for name, command in slot._subparsers._group_actions[0].choices.items():
        assert f"kleinian slot {name}" in text
        assert all(option in text for option in re.findall(r"--[a-z0-9-]+", command.format_usage()))
