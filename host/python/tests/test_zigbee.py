"""`kleinian.zigbee`, in software and on simulated cores."""

import ctypes
import subprocess
from concurrent.futures import ThreadPoolExecutor

import kleinian
import pytest
from kleinian import ec, serialization, signatures, zigbee
from kleinian._native import lib
from kleinian.zigbee import _binding
from kleinian_builder.toolchain import ROOT
from kleinian_testing import zigbee_reference as reference
from kleinian_testing.zigbee_cases import (
    ISSUER_AT,
    KEY_USAGE_AT,
    POINT_AT,
    bad_points,
    both_roles,
    both_suites,
    case,
    changed,
    every_source,
    flipped,
)

SUBJECT, ISSUER = bytes.fromhex("0022a300001731f3"), reference.ISSUER


@pytest.fixture(params=["software", "core"])
def engine(request, suite):
    software = request.param == "software"
    with kleinian.software() if software else kleinian.simulator(reference.CURVES[suite]) as opened:
        yield opened


def key(known, number, engine=None):
    return ec.EllipticCurvePrivateKey(known.curve, number, engine, reduce=True)


def started(known, engine=None, **options):
    keys = (key(known, d, engine) for d in (known.own.private, known.own.ephemeral_private))
    return zigbee.KeyEstablishment(
        known.role, known.ca_public, known.own.certificate, *keys, **options
    )


def compressed(public):
    return public.curve.encode_point(public.point, compressed=True)


@every_source
@both_roles
@both_suites
def test_an_exchange_matches_in_every_value(engine, suite, role, source):
    known = case(suite, role, source)
    own, peer = known.own, known.peer
    public = zigbee.Certificate(peer.certificate).public_key(known.ca_public, engine=engine)
    assert isinstance(public, ec.EllipticCurvePublicKey) and compressed(public) == peer.public

    side = started(known, engine)
    assert side.ephemeral_data == own.ephemeral_public
    side.receive(peer.certificate, peer.ephemeral_public, sender=peer.subject)
    assert side.mac == own.mac
    assert side.confirm(peer.mac) == known.KeyData
    assert side.mac == own.mac  # a responder sends it only now

    static, ephemeral = (key(known, d, engine) for d in (own.private, own.ephemeral_private))
    peer_ephemeral = ec.EllipticCurvePublicKey(known.curve, peer.ephemeral_public)
    assert static.exchange_mqv(ephemeral, public, peer_ephemeral) == known.Z
    parties = [
        (zigbee.Certificate(p.certificate), p.ephemeral_public)
        for p in (known.initiator, known.responder)
    ]
    keys = zigbee.derive_keys(known.Z, *parties)
    assert keys == (known.MacKey, known.KeyData, known.MACU, known.MACV)
    assert repr(known.KeyData) not in repr(keys)


@both_suites
def test_two_sides_with_fresh_certificates_agree(engine, suite):
    authority = ec.generate_private_key(reference.CURVES[suite]).on(engine)
    ca = authority.public_key()
    meter, meter_key = zigbee.issue(authority, SUBJECT, ISSUER)
    request = ec.generate_private_key(authority.curve).on(engine)
    hub, contribution = zigbee.certify(authority, request.public_key(), bytes(8), ISSUER)
    keys = set()
    for _ in range(2):
        u = zigbee.KeyEstablishment("initiator", ca, meter, meter_key)
        v = zigbee.KeyEstablishment(
            "responder", compressed(ca), bytearray(hub.data), hub.private_key(request, contribution)
        )
        u.receive(bytes(hub), v.ephemeral_data)
        v.receive(meter, memoryview(u.ephemeral_data))
        keys.add(link_key := v.confirm(u.mac))
        assert u.confirm(v.mac) == link_key
    assert len(keys) == 2


def test_an_exchange_runs_on_the_engine_of_its_private_key():
    known = case(1)
    with kleinian.simulator("K-163") as core:
        side = started(known, core)
    with pytest.raises(kleinian.DeviceError, match="closed"):
        side.receive(known.peer.certificate, known.peer.ephemeral_public)


def test_issued_fields_are_read_back():
    first, _ = zigbee.issue(ec.generate_private_key("K-163"), SUBJECT, ISSUER)
    assert first.data[22:] == SUBJECT + ISSUER + bytes.fromhex("0109") + bytes(8)
    assert (first.suite, first.subject, first.issuer, first.serial) == (1, SUBJECT, ISSUER, None)
    fields = {
        "serial": b"12345678",
        "valid_from": 2**40 - 2,
        "valid_for": 5,
        "key_agreement": False,
    }
    second, _ = zigbee.issue(ec.generate_private_key("K-283"), SUBJECT, ISSUER, **fields)
    validity = bytes.fromhex("fffffffffe00000005")
    assert second.data[:37] == b"\x0012345678\x0d\x08" + ISSUER + validity + SUBJECT + b"\x80"
    assert {name: getattr(second, name) for name in fields} == fields
    assert (second.suite, second.attributes, second.digital_signature) == (2, None, True)


@pytest.mark.parametrize(
    ("curve", "fields", "message"),
    [
        ("B-283", {}, "the suites use"),
        ("K-163", {"valid_for": 5}, "suite 1 has no"),
        ("K-163", {"key_agreement": False}, "suite 1 has no"),
        ("K-163", {"attributes": bytes(9)}, "must have 10 bytes"),
        ("K-283", {"attributes": bytes(10)}, "suite 2 has no"),
        ("K-283", {"serial": bytes(9)}, "must have 8 bytes"),
        ("K-283", {"valid_from": 2**40}, "start of validity"),
        ("K-283", {"valid_for": -1}, "validity must be"),
    ],
)
def test_a_field_that_does_not_fit_is_refused(curve, fields, message):
    with pytest.raises(kleinian.InputError, match=message):
        zigbee.issue(ec.generate_private_key(curve), SUBJECT, ISSUER, **fields)


def assert_ended(side, known):
    assert not any(bytes(side._exchange))
    with pytest.raises(kleinian.Error, match="has ended"):
        side.confirm(known.peer.mac)


def test_each_bad_message_has_its_own_error_and_ends_the_exchange():
    known, points = case(2), bad_points(2)
    good, data = known.peer.certificate, known.peer.ephemeral_public
    for certificate, ephemeral, kind, message in [
        (good[:-1], data, zigbee.WrongCertificateLength, "48 or 74 bytes; it has 73"),
        (flipped(good, 9), data, zigbee.InvalidCertificate, "type, curve or hash"),
        (case(1).peer.certificate, data, zigbee.WrongSuite, "another suite"),
        (flipped(good, ISSUER_AT[2]), data, zigbee.WrongIssuer, "another issuer"),
        (known.own.certificate, data, zigbee.WrongSubject, "not its sender"),
        (changed(good, KEY_USAGE_AT, b"\x80"), data, zigbee.WrongKeyUsage, "key usage"),
        (
            changed(good, POINT_AT[2], points["OFF_CURVE"]),
            data,
            kleinian.PointNotOnCurve,
            "^the certificate's point: ",
        ),
        (good, points["SUBGROUP"], kleinian.PointNotInSubgroup, "^the ephemeral data: "),
        (good, b"\4" + data[1:], kleinian.InvalidPoint, "^the ephemeral data must begin with 02"),
        (good, data[1:], kleinian.InvalidPoint, "^the ephemeral data has 36 bytes"),
    ]:
        side = started(known)
        with pytest.raises(kleinian.Error, match=message) as raised:
            side.receive(certificate, ephemeral, sender=known.peer.subject)
        assert type(raised.value) is kind
        with pytest.raises(kleinian.Error, match="no MAC"):
            _ = side.mac
        assert_ended(side, known)


@pytest.mark.parametrize("suite", [1, 2])
def test_an_echo_of_our_own_messages_is_refused(suite):
    known = case(suite)
    side = started(known)
    with pytest.raises(zigbee.OwnCertificate, match="own certificate"):
        side.receive(known.own.certificate, side.ephemeral_data)
    assert_ended(side, known)


def test_a_wrong_mac_gives_no_key_and_no_second_try():
    known = case(1)
    for wrong in flipped(known.peer.mac, 15), known.own.mac, b"":
        side = started(known)
        side.receive(known.peer.certificate, known.peer.ephemeral_public)
        with pytest.raises(zigbee.WrongMac):
            side.confirm(wrong)
        assert_ended(side, known)


def test_a_mistake_in_our_own_credentials_is_named_at_the_start():
    known, other = case(1), case(2)
    ca, certificate, private = known.ca_public, known.own.certificate, key(known, known.own.private)
    for *arguments, message in [
        ("client", ca, certificate, private, "role"),
        ("initiator", ca, known.peer.certificate, private, "does not belong"),
        ("initiator", known.own.public, certificate, private, "not that of its issuer"),
        ("initiator", other.ca_public, certificate, private, "CA key is on sect283k1"),
        ("initiator", ca[:-1], certificate, private, "the CA key has 21 bytes"),
        ("initiator", ca, certificate, key(other, 5), "private key is on sect283k1"),
        ("initiator", ca, certificate, private, key(other, 5), "ephemeral key is on sect283k1"),
    ]:
        with pytest.raises(kleinian.InputError, match=message):
            zigbee.KeyEstablishment(*arguments)


def test_another_issuer_can_be_expected():
    known = case(1)
    with pytest.raises(zigbee.WrongIssuer):
        started(known, issuer=bytes(8)).receive(known.peer.certificate, known.peer.ephemeral_public)
    side = started(known, issuer=bytes(8))
    side.receive(
        changed(known.peer.certificate, ISSUER_AT[1], bytes(8)), known.peer.ephemeral_public
    )
    assert len(side.mac) == 16


def test_an_exchange_that_is_closed_or_dropped_is_wiped():
    known = case(1)
    with started(known) as side:
        assert known.own.ephemeral_private in bytes(side._exchange)
    assert_ended(side, known)
    dropped = started(known)._exchange
    assert not any(bytes(dropped))


def test_of_threads_that_confirm_at_once_one_gets_the_key():
    known = case(1)
    side = started(known)
    side.receive(known.peer.certificate, known.peer.ephemeral_public)
    with ThreadPoolExecutor(4) as pool:
        tries = [pool.submit(side.confirm, known.peer.mac) for _ in range(8)]
    assert [done.result() for done in tries if not done.exception()] == [known.KeyData]


@both_suites
def test_a_signature_is_ecdsa_over_aes_mmo_as_openssl_sees_it(openssl, folder, suite):
    known, message = case(suite), bytes(range(256)) * 40
    private, certificate = key(known, known.own.private), zigbee.Certificate(known.own.certificate)
    signature = zigbee.sign(private, message)
    assert len(signature) == 2 * private.curve.order_bytes
    certificate.verify(known.ca_public, signature, message)
    for wrong in (
        (signature, message[1:]),
        (flipped(signature, 9), message),
        (signature[1:], message),
    ):
        with pytest.raises(ec.InvalidSignature):
            zigbee.verify(private.public_key(), *wrong)

    formats = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    (folder / "key.pub").write_bytes(private.public_key().public_bytes(*formats))
    (folder / "digest").write_bytes(reference.mmo(message))
    (folder / "sig").write_bytes(signatures.signature_from_raw(private.curve, signature))
    openssl("pkeyutl -verify -pubin -inkey key.pub -in digest -sigfile sig")


def test_a_certificate_for_key_agreement_alone_verifies_no_signature():
    authority = ec.generate_private_key("K-283")
    certificate, private = zigbee.issue(authority, SUBJECT, ISSUER, digital_signature=False)
    with pytest.raises(zigbee.WrongKeyUsage):
        certificate.verify(authority.public_key(), zigbee.sign(private, b"x"), b"x")


def test_without_libcrypto_the_aes_of_pyca_serves(monkeypatch, request):
    request.addfinalizer(_binding.aes.cache_clear)
    _binding.aes.cache_clear()
    monkeypatch.setattr(lib, "system_aes", lambda: None)
    assert zigbee.aes_mmo(bytes(40)) == reference.mmo(bytes(40))
    monkeypatch.setattr(_binding, "Cipher", None)
    with pytest.raises(kleinian.Error, match="AES"):
        zigbee.aes_mmo(b"")


def test_the_structs_have_the_sizes_of_the_header():
    structs = {"aes": "CAes", "mmo": "CMmo"}
    structs |= {
        f"zigbee_{name.lower()}": f"C{name}"
        for name in ("Fields", "Identity", "Keys", "Party", "Exchange")
    }
    source = "#include <kleinian.h>\n" + "".join(
        f'_Static_assert(sizeof(kln_{name}) == {ctypes.sizeof(getattr(_binding, ours))}, "");'
        for name, ours in structs.items()
    )
    command = ["cc", "-fsyntax-only", f"-I{ROOT}/host/include", "-xc", "-"]
    subprocess.run(command, input=source, text=True, check=True)
