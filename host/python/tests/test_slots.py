"""Keys in a core's slots, from Python."""

import copy
import pickle

import kleinian
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from kleinian import Slot, ec, serialization, zigbee
from kleinian_testing.forks import in_child
from kleinian_testing.zigbee_cases import both_roles, case, every_source

RANDOMIZED = ec.ECDSA(hashes.SHA256())
DETERMINISTIC = ec.ECDSA(hashes.SHA256(), deterministic_signing=True)
OWN, PEER, THIRD = (ec.derive_private_key(3**100 + i, "K-163") for i in range(3))
LONG_TERM = ("sign", "ecdh", "ecmqv")


@pytest.fixture
def core():
    with kleinian.simulator("K-163", overrides={"keys": 4}) as core:
        yield core


def test_generated_and_imported_keys_sign_and_exchange(core):
    made, kept = core.generate_key(slot=0), core.import_key(OWN, slot=1)
    assert kept.public_key() == OWN.public_key() != made.public_key()
    assert kept.sign(b"reading", DETERMINISTIC) == OWN.sign(b"reading", DETERMINISTIC)
    for key in made, kept:
        public = key.public_key().on(kleinian.software())
        signatures = {key.sign(b"reading", RANDOMIZED) for _ in range(2)}
        assert (
            list(ec.verify_many([(public, s, b"reading") for s in signatures], RANDOMIZED))
            == [True] * 2
        )
        for options in {}, {"cofactor": True, "whole_point": True}:
            secret = PEER.exchange(ec.ECDH(), public, **options)
            assert key.exchange(ec.ECDH(), PEER.public_key(), **options) == secret
    assert core.slots() == [
        Slot(0, "generated", LONG_TERM, False),
        Slot(1, "loaded", LONG_TERM, False),
        Slot(2, None, (), False),
        Slot(3, None, (), False),
    ]
    assert core.open_key(0).public_key() == made.public_key()
    assert {"sign", "verify"} <= set(core.commands)


def test_the_private_number_is_refused_wherever_it_is_asked_for(core):
    key = core.import_key(OWN, slot=2)
    pem = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    for attempt in (
        key.private_numbers,
        key.private_bytes_raw,
        lambda: key.private_bytes(*pem, serialization.NoEncryption()),
        lambda: key.on(kleinian.software()),
        lambda: core.import_key(key, slot=3),
        lambda: ec.ecqv_private_key(key, 1, b"digest"),
        lambda: OWN.exchange_mqv(key, PEER.public_key(), PEER.public_key()),
        lambda: zigbee.issue(key, bytes(8), bytes(8)),
    ):
        with pytest.raises(kleinian.KeyStaysInCore, match="never leaves slot 2"):
            attempt()
    with pytest.raises((ValueError, TypeError)):
        pickle.dumps(key)
    assert copy.copy(key) is key is key.on(core)
    assert repr(key) == "<SlotKey on sect163k1 in slot 2>"


def test_each_refusal_has_its_own_exception_and_names_the_slot(core):
    stale, erased = core.import_key(OWN, slot=0), core.import_key(OWN, slot=1)
    signer = core.import_key(PEER, slot=0, uses="sign", lock=True)
    core.erase_key(1)
    before, peer = core.slots(), PEER.public_key()
    for kind, message, attempt in (
        (kleinian.SlotChanged, "slot 0: .* another key", lambda: stale.sign(b"", RANDOMIZED)),
        (kleinian.SlotEmpty, "slot 1: .* empty", lambda: erased.exchange(ec.ECDH(), peer)),
        (kleinian.SlotLocked, "slot 0: .* locked", lambda: core.generate_key(slot=0)),
        (kleinian.SlotLocked, "slot 0: .* locked", lambda: core.erase_key(0)),
        (kleinian.WrongUse, "slot 0: .* use", lambda: signer.exchange(ec.ECDH(), peer)),
        (kleinian.SlotError, "slot 4: .* no slot", lambda: core.generate_key(slot=4)),
        (kleinian.SlotError, "no slot", lambda: core.generate_key(slot=2**32 + 1)),
        (kleinian.SlotError, "no slot", lambda: core.erase_key(-(2**32))),
        (TypeError, "type int", lambda: core.open_key("1")),
        (TypeError, "EllipticCurvePrivateKey", lambda: core.import_key(peer, slot=1)),
        (kleinian.Unsupported, "unknown use 'x'", lambda: core.generate_key(1, uses=["x"])),
        (kleinian.InputError, "one use", lambda: core.generate_key(1, uses=[])),
        (
            kleinian.Unsupported,
            "built for sect163k1",
            lambda: core.import_key(ec.derive_private_key(5, "B-163"), slot=1),
        ),
    ):
        with pytest.raises(kind, match=message):
            attempt()
    assert core.slots() == before and before[0] == Slot(0, "loaded", ("sign",), True)
    assert stale.public_key() == OWN.public_key()


def test_a_core_without_slots_says_so():
    with kleinian.simulator("K-163") as core:
        assert core.slots() == [] and not core.has_entropy()
        with pytest.raises(kleinian.Unsupported, match="no key slots"):
            core.generate_key(slot=0)


def test_a_core_without_entropy_generates_a_key_only_if_the_host_may_seed_it(core, monkeypatch):
    monkeypatch.setenv("KLEINIAN_ENTROPY", "none")
    with kleinian.simulator("K-163", overrides={"keys": 4}) as board:
        assert core.has_entropy() and not board.has_entropy()
        with pytest.raises(kleinian.NoEntropy, match="host_seed=True"):
            board.generate_key(slot=0)
        keys = [board.generate_key(slot, host_seed=True) for slot in range(2)]
        assert keys[0].public_key() != keys[1].public_key()
        assert [slot.origin for slot in board.slots()] == ["seeded", "seeded", None, None]
        keys[0].public_key().verify(keys[0].sign(b"", RANDOMIZED), b"", RANDOMIZED)


def test_a_key_is_of_no_use_in_a_forked_child_or_after_closing(core):
    key = core.import_key(OWN, slot=0)

    def sign_after_a_refill():
        core.import_key(PEER, slot=0)
        return key.sign(b"", DETERMINISTIC)

    assert "empty" in in_child(lambda: key.sign(b"", DETERMINISTIC))()
    assert "another key" in in_child(sign_after_a_refill)()
    assert key.sign(b"", DETERMINISTIC) == OWN.sign(b"", DETERMINISTIC)
    core.close()
    with pytest.raises(kleinian.DeviceError, match="closed"):
        key.sign(b"", DETERMINISTIC)
    assert key.public_key() == OWN.public_key()


def test_ecmqv_takes_an_ephemeral_key_from_a_slot_or_from_the_host(core):
    key, theirs = core.import_key(OWN, slot=0), (PEER.public_key(), THIRD.public_key())
    for ephemeral in core.generate_key(slot=1, uses="ephemeral"), ec.derive_private_key(7, "K-163"):
        secret = PEER.exchange_mqv(THIRD, key.public_key(), ephemeral.public_key())
        assert key.exchange_mqv(ephemeral, *theirs) == secret
    assert [slot.origin for slot in core.slots()] == ["loaded", None, None, None]


def test_many_exchanges_and_verifications_run_on_the_core(core):
    key = core.import_key(OWN, slot=0)
    secret, refusal = ec.exchange_many(key, [PEER.public_key(), b"\4" + bytes(42)])
    assert secret == PEER.exchange(ec.ECDH(), OWN.public_key())
    assert isinstance(refusal, kleinian.PointNotOnCurve)
    requests = [(key.public_key(), OWN.sign(b"a", RANDOMIZED), data) for data in (b"a", b"b", b"a")]
    assert list(ec.verify_many(requests, RANDOMIZED)) == [True, False, True]


def test_pycas_builder_signs_a_request_with_a_slot_key(core, openssl, folder):
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "meter")])
    builder = x509.CertificateSigningRequestBuilder().subject_name(name)
    request = builder.sign(core.generate_key(slot=0), hashes.SHA256())
    (folder / "csr").write_bytes(request.public_bytes(serialization.Encoding.PEM))
    assert b"meter" in openssl("req -in csr -verify -noout -subject")


@every_source
@both_roles
def test_a_zigbee_side_keeps_its_private_key_in_a_slot(core, role, source):
    known = case(1, role, source)
    own, peer = known.own, known.peer
    private, ephemeral = (
        ec.derive_private_key(d, "K-163", reduce=True) for d in (own.private, own.ephemeral_private)
    )
    key = core.import_key(private, slot=0, uses="ecmqv")
    side = zigbee.KeyEstablishment(role, known.ca_public, own.certificate, key, ephemeral)
    side.receive(peer.certificate, peer.ephemeral_public)
    assert (side.mac, side.confirm(peer.mac)) == (own.mac, known.KeyData)

    side = zigbee.KeyEstablishment(role, known.ca_public, own.certificate, key)
    core.import_key(OWN, slot=0)
    with pytest.raises(kleinian.SlotChanged):
        side.receive(peer.certificate, peer.ephemeral_public)
