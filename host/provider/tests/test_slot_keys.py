"""Keys by URI, which never leave the simulated core."""

import kleinian
import pytest
from cryptography.hazmat.primitives import hashes
from kleinian import ec, serialization
from kleinian_testing.served_board import served_board

from .command import MODULE, simulated
from .scenarios import connect

KEY, NEW_KEY = "kleinian:slot=1", "kleinian:slot=1;generate"
REQUEST = "req -x509 -new -subj /CN=localhost -out server.crt -key"
CHECK = "verify -check_ss_sig -CAfile server.crt server.crt"


@pytest.fixture
def board(tmp_path):
    with served_board(tmp_path) as address:
        yield address


def test_a_request_and_a_server_use_a_key_that_was_generated_in_the_core(plain, board):
    ours = plain.with_provider(board)
    ours(f"{REQUEST} {NEW_KEY}")
    plain(CHECK)
    assert ours.work(board) == ["keygen sect163k1", "sign sect163k1"]
    # TLS refuses a key of 163 bits at OpenSSL's usual level of security.
    options = "-tls1_2 -groups sect163k1 -cipher ECDHE-ECDSA-AES128-GCM-SHA256:@SECLEVEL=0"
    assert "ECDHE-ECDSA" in connect(ours, plain, NEW_KEY, options)
    assert {"open sect163k1", "sign sect163k1"} <= set(ours.work(board))

    with kleinian.open_device(board) as core:
        assert core.slots()[1].origin == "generated"
        certified = serialization.load_public_key(plain.read("server.crt"))
        assert core.open_key(1).public_key() == certified


def test_a_loaded_key_signs_agrees_and_is_checked_as_its_file_is(plain, board):
    ours = plain.with_provider(board)
    for name in "ab":
        plain.keygen(name, "K-163")
    key = serialization.load_private_key(plain.read("a.key"))
    with kleinian.open_device(board) as core:
        core.import_key(key, slot=1)
    assert ours(f"pkey -in {KEY} -pubout").encode() == plain.read("a.pub")
    assert "valid" in ours(f"pkey -in {KEY} -check -noout")
    ours(f"dgst -sha256 -sign {KEY} -sigopt nonce-type:1 -out sig message")
    assert plain.read("sig") == key.sign(plain.read("message"), ec.ECDSA(hashes.SHA256(), True))
    ours(f"dgst -sha256 -verify {KEY} -signature sig message")
    cofactor = "-pkeyopt ecdh_cofactor_mode:1"
    ours(f"pkeyutl -derive -inkey {KEY} -peerkey b.pub {cofactor} -out ours")
    assert plain.read("ours") == plain.derive("b", "a", cofactor)


def test_a_uri_works_where_the_provider_is_loaded_but_not_preferred(plain):
    plain.variables |= {"KLEINIAN_DEVICE": simulated("K-163", keys=4)}
    (plain.directory / "modules").symlink_to(MODULE.parent)
    loaded = "-provider-path modules -provider default -provider kleinian"
    plain.write("req.cnf", b"[req]\ndistinguished_name = req\n")
    plain(f"req {loaded} -config req.cnf {REQUEST.removeprefix('req ')} {NEW_KEY}")
    plain(CHECK)


def test_the_private_key_cannot_be_written(plain):
    ours = plain.with_provider(simulated("K-163", keys=4))
    for command in "pkey", "pkey -text -noout", "ec":
        said = ours.fails(f"{command} -in {NEW_KEY}")
        assert "never leaves its slot" in said and "PRIVATE KEY" not in said


def test_each_refusal_has_its_reason(plain):
    core = simulated("K-163", keys=4)
    for device, uri, reason in (
        (core, KEY, "kleinian serve"),
        (core, "kleinian:slot=4", "no slot with this number"),
        (core, "kleinian:slot=4294967296", "malformed"),
        (core, "kleinian:slot=1;host-seed", "malformed"),
        (core, "kleinian:slot=", "malformed"),
        (simulated("K-163"), KEY, "no key slots"),
        ("soft", NEW_KEY, "no key slots"),
    ):
        assert reason in plain.with_provider(device).fails(f"dgst -sign {uri} message")


def test_a_core_without_entropy_generates_only_from_the_hosts_seed(plain):
    ours = plain.with_provider(simulated("K-163", keys=4), KLEINIAN_ENTROPY="none")
    assert ";host-seed" in ours.fails(f"{REQUEST} {NEW_KEY}")
    ours(f"{REQUEST} {NEW_KEY};host-seed")
    plain(CHECK)
