"""`kleinian zigbee`."""

import os
import re

import pytest
from kleinian.cli.arguments import make_parser
from kleinian_builder.toolchain import ROOT
from kleinian_testing import zigbee_reference as reference
from kleinian_testing.zigbee_cases import (
    ISSUER_AT,
    both_roles,
    both_suites,
    case,
    every_source,
    flipped,
)

# A certificate and its authority's key, as a user has them, and the key that follows.
CERTIFICATE = "0302473a4c45aa326f677fc02865808fcafb517a2ddb"
CERTIFICATE += "00000000000000074f574e544553544301090000000000000000"
CA = "030763c152f2d00be663077532327a24df5329eeb7c6"
PUBLIC = "02003099f50612fdc919b92e0c80ef18fd1a035bb318"
PUBKEY = "zigbee pubkey cert --ca ca --compressed --format hex"
ISSUE = "zigbee issue --key ca.pem --subject 00:22:A3:00:00:17:31:F3 --issuer 4f574e5445535443"

FORMS = {
    "hex": lambda data: f"{data.hex()}\n".encode(),
    "raw": lambda data: data,
    "upper case with spaces": lambda data: data.hex(" ").upper().encode(),
    "wrapped, in UTF-16": lambda data: data.hex("\n", -30).replace("\n", "\r\n").encode("utf-16"),
    "a C array": lambda data: f"uint8_t x[] = {{{', '.join(map(hex, data))}}};".encode(),
}


def write(folder, form="hex", **files):
    for name, data in files.items():
        (folder / name).write_bytes(FORMS[form](data))


@pytest.mark.parametrize("form", FORMS)
def test_a_smart_energy_certificate_gives_its_public_key(cli, folder, form):
    write(folder, form, cert=bytes.fromhex(CERTIFICATE), ca=bytes.fromhex(CA))
    assert cli(PUBKEY).text == PUBLIC


def test_the_public_key_comes_from_a_core_too_and_as_pem_for_openssl(cli, folder, openssl):
    write(folder, cert=bytes.fromhex(CERTIFICATE), ca=bytes.fromhex(CA))
    assert cli(f"{PUBKEY} --device sim").text == PUBLIC
    cli("zigbee pubkey - --ca ca -o key.pub", stdin=CERTIFICATE.encode())
    assert (
        openssl("ec -pubin -in key.pub -conv_form compressed -outform DER").hex().endswith(PUBLIC)
    )
    for name in "cert", "ca":
        assert "is an input" in cli(f"{PUBKEY} -o {name}", status=1).error


def test_show_prints_every_field(cli, folder):
    write(folder, first=bytes.fromhex(CERTIFICATE), second=case(2).own.certificate)
    assert cli("zigbee show first --json").json == [
        {
            "suite": 1,
            "curve": "sect163k1",
            "subject": "0000000000000007",
            "issuer": b"OWNTESTC".hex(),
            "attributes": "01090000000000000000",
            "reconstruction": CERTIFICATE[:44],
            "digest": reference.mmo(bytes.fromhex(CERTIFICATE)).hex(),
        }
    ]
    rows = dict(re.split("  +", line) for line in cli("zigbee show second").text.splitlines())
    assert rows["valid from"] == "1700000000 (2023-11-14 22:13:20 UTC)"
    assert (rows["valid for"], rows["key agreement"]) == ("86400 seconds", "yes")
    assert rows["serial"] == b"SERIALNO".hex()


@pytest.mark.parametrize(
    ("certificate", "ca", "message"),
    [
        (CERTIFICATE[:-2].encode(), CA, "cert: a certificate must have 48 or 74 bytes; it has 47"),
        (bytes.fromhex(CERTIFICATE)[:-1], CA, "it has 47"),
        (b"", CA, "cert: the certificate is empty"),
        (b"no certificate", CA, "cert: the certificate is not hex"),
        (CERTIFICATE.encode(), "no key!", "ca: the CA key is not hex"),
        (CERTIFICATE.encode(), CA[:-2], "the CA key has 21 bytes"),
        (CERTIFICATE.encode(), "02" + "ff" * 36, "the CA key is on sect283k1"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(cli, folder, certificate, ca, message):
    (folder / "cert").write_bytes(certificate)
    (folder / "ca").write_text(ca)
    assert message in cli(PUBKEY, status=1).error


@both_suites
def test_an_issued_certificate_passes_the_check_with_its_own_key_alone(cli, folder, suite):
    cli(f"keygen --curve {reference.CURVES[suite]} -o ca.pem")
    cli("pubkey --key ca.pem -o ca.pub")
    issued = cli(f"{ISSUE} --key-output a.pem")
    (folder / "a").write_bytes(issued.data)
    cli(f"{ISSUE} --key-output b.pem -o b --format raw")
    assert (
        len(bytes.fromhex(issued.text)) == len((folder / "b").read_bytes()) == {1: 48, 2: 74}[suite]
    )
    assert os.stat("a.pem").st_mode & 0o077 == 0
    assert cli("zigbee show b --json").json[0]["subject"] == "0022a300001731f3"
    for name in "ab":
        assert "belongs" in cli(f"zigbee check {name} --ca ca.pub --key {name}.pem").text
    assert "does not belong" in cli("zigbee check a --ca ca.pub --key b.pem", status=1).error


def test_the_fields_of_suite_2_can_be_chosen(cli):
    cli("keygen --curve K-283 -o ca.pem")
    fields = "--serial 0102030405060708 --valid-from 1099511627775 --valid-for 9 --usage signature"
    cli(f"{ISSUE} {fields} --key-output key.pem -o cert")
    (shown,) = cli("zigbee show cert --json").json
    names = "serial", "valid_from", "valid_for", "key_agreement", "digital_signature"
    assert [shown[name] for name in names] == ["0102030405060708", 2**40 - 1, 9, False, True]
    assert "1099511627775" in cli("zigbee show cert").text


def test_issuing_replaces_no_file_and_leaves_no_half(cli, folder):
    cli("keygen --curve K-163 -o ca.pem")
    before = (folder / "ca.pem").read_bytes()
    assert "exists" in cli(f"{ISSUE} --key-output ca.pem -o cert", status=1).error
    assert "exists" in cli(f"{ISSUE} --key-output key -o ca.pem", status=1).error
    assert "a file each" in cli(f"{ISSUE} --key-output x -o ./x --force", status=2).error
    assert "suite 1 has no" in cli(f"{ISSUE} --key-output key --valid-for 5", status=1).error
    assert "No such file" in cli(f"{ISSUE} --key-output key -o absent/cert", status=1).error
    assert "No such file" in cli(f"{ISSUE} --key-output absent/key -o cert", status=1).error
    assert os.listdir() == ["ca.pem"] and (folder / "ca.pem").read_bytes() == before


def trace_command(folder, known):
    own, peer = known.own, known.peer
    write(folder, cert=own.certificate, ca=known.ca_public, peer=peer.certificate)
    write(folder, key=own.private, ephemeral=own.ephemeral_private)
    return (
        f"zigbee trace cert --role {known.role} --ca ca --key key --ephemeral-key ephemeral "
        f"--key-format hex --peer peer --peer-data {peer.ephemeral_public.hex()} --reduce-key"
    )


@every_source
@both_roles
@both_suites
def test_a_trace_gives_every_value(cli, folder, suite, role, source):
    known = case(suite, role, source)
    options = f"--peer-mac {known.peer.mac.hex()} --show-secrets --json"
    steps = cli(f"{trace_command(folder, known)} {options}").json
    expected = {name: getattr(known, name) for name in ("Z", "MacKey", "MACU", "MACV", "KeyData")}
    for letter, party in ("U", known.initiator), ("V", known.responder):
        expected |= {f"ID{letter}": party.subject, f"e{letter}": reference.mmo(party.certificate)}
        expected |= {f"Q{letter}": party.public, f"QE{letter}": party.ephemeral_public}
    assert {step["name"]: bytes.fromhex(step["value"]) for step in steps} == expected


@pytest.mark.parametrize("options", ["", "--json", "--device sim"])
def test_a_trace_shows_no_secret_unless_asked(cli, folder, options):
    known = case(1)
    run = cli(f"{trace_command(folder, known)} {options}")
    assert known.MACU.hex() in run.text
    for secret in (
        known.Z,
        known.MacKey,
        known.KeyData,
        known.own.private,
        known.own.ephemeral_private,
    ):
        assert secret.hex()[4:20] not in run.text + run.error


def test_a_trace_stops_at_the_step_that_fails(cli, folder):
    known = case(1)
    command = f"{trace_command(folder, known)} --show-secrets"
    run = cli(f"{command} --peer-mac {known.own.mac.hex()}", status=1)
    assert "MAC is wrong" in run.error and run.text.endswith(known.MACV.hex())
    write(folder, peer=flipped(known.peer.certificate, ISSUER_AT[1]))
    run = cli(command, status=1)
    assert "another issuer" in run.error and run.text.splitlines()[-1].startswith("QEV")


def test_a_key_above_n_is_refused_with_the_option_that_takes_it(cli, folder):
    command = trace_command(folder, case(2)).removesuffix(" --reduce-key")
    write(folder, ephemeral=b"\3" + b"\x55" * 35)
    assert re.search("ephemeral: .*--reduce-key", cli(command, status=1).error)


def test_every_command_and_option_is_in_the_manual():
    def commands(parser):
        return parser._subparsers._group_actions[0].choices

    text = "".join((ROOT / "docs/using" / page).read_text() for page in ("zigbee.md", "cli.md"))
    for name, command in commands(commands(make_parser())["zigbee"]).items():
        assert f"kleinian zigbee {name}" in text
        assert set(re.findall(r"--[a-z0-9-]+", command.format_usage())) <= set(
            re.findall(r"--[a-z0-9-]+", text)
        )
