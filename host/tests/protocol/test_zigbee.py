"""Zigbee Smart Energy in C, in software and on simulated cores."""

import os
import re
from ctypes import addressof, byref, c_size_t, c_void_p, string_at
from itertools import count
from random import Random

import pytest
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

from . import zigbee_api as zigbee
from .c_api import STATUS, Api, Hash, Refused, library, pointer, system_hash
from .programs import ROOT, build, output
from .reference import nonces, sign

both_engines = pytest.mark.parametrize("profile", ["", "fast"], ids=["software", "core"])


@pytest.fixture
def on(open_api, suite, profile):
    return open_api(f"{reference.CURVES[suite]} {profile}")


def started(api, known, certificate=None, ca=None, **members):
    """The side of a known exchange. One of the standard's ephemeral keys is above n."""
    key = None if "mqv" in members else known.own.private
    who = zigbee.identity(
        ca or known.ca_public, certificate or known.own.certificate, key, **members
    )
    ephemeral = int.from_bytes(known.own.ephemeral_private) % api.n
    return zigbee.Side(api, known.role, who, api.key(ephemeral))


def assert_ended(side, known):
    assert not any(side.state.raw)
    with pytest.raises(Refused, match="^STEP$"):
        side.receive(known.peer.certificate, known.peer.ephemeral_public)
    with pytest.raises(Refused, match="^STEP$"):
        side.confirm(known.peer.mac)


@every_source
@both_engines
@both_roles
@both_suites
def test_an_exchange_matches_in_every_value(on, suite, role, source):
    known = case(suite, role, source)
    own, peer = known.own, known.peer
    public = [zigbee.public_key(on, party.certificate, known.ca_public) for party in (own, peer)]
    assert [on.encode(point, True) for point in public] == [own.public, peer.public]
    on.check_pair(own.private, public[0])

    side = started(on, known)
    assert side.ephemeral_data == own.ephemeral_public
    assert side.receive(peer.certificate, peer.ephemeral_public, peer.subject) == own.mac
    assert side.confirm(peer.mac) == known.KeyData
    assert_ended(side, known)

    keys = zigbee.derive(on, known.Z, known.initiator, known.responder)
    assert keys == [known.MacKey, known.KeyData, known.MACU, known.MACV]


@every_source
@both_engines
@both_roles
@both_suites
def test_a_key_held_elsewhere_is_asked_once_and_gives_the_known_secret(on, suite, role, source):
    known, secrets = case(suite, role, source), []

    def step(context, engine, curve, secret, ephemeral, length, *points):
        """The library is not given the private key: only this function has it."""
        key = known.own.private
        arguments = *map(c_void_p, (engine, curve, secret)), byref(c_size_t(on.field_bytes))
        keys = key, c_size_t(len(key)), c_void_p(ephemeral), c_size_t(length)
        status = library().kln_ecmqv(*arguments, *keys, *map(c_void_p, points), 0)
        secrets.append((context, string_at(secret, on.field_bytes)))
        return status

    side = started(on, known, mqv=zigbee.MQV(step), mqv_context=7)
    assert side.receive(known.peer.certificate, known.peer.ephemeral_public) == known.own.mac
    assert side.confirm(known.peer.mac) == known.KeyData
    assert secrets == [(7, known.Z)]


@pytest.mark.slow
@pytest.mark.parametrize(("suite", "profile"), [(1, "small"), (1, "paper")])
def test_an_exchange_runs_on_the_other_profiles(on, suite):
    known = case(suite)
    side = started(on, known)
    assert side.receive(known.peer.certificate, known.peer.ephemeral_public) == known.own.mac
    assert side.confirm(known.peer.mac) == known.KeyData


def test_a_failure_of_the_keys_holder_ends_the_exchange():
    known, (number,) = case(1), (n for n, name in STATUS.items() if name == "TIMEOUT")
    side = started(Api("K-163"), known, mqv=zigbee.MQV(lambda *_: number))
    with pytest.raises(Refused, match="TIMEOUT"):
        side.receive(known.peer.certificate, known.peer.ephemeral_public)
    assert_ended(side, known)


@pytest.mark.parametrize("both", [True, False])
def test_there_must_be_a_private_key_or_a_step_but_not_both(both):
    known = case(1)
    members = {"mqv": zigbee.MQV(lambda *_: 0)} if both else {}
    key = known.own.private if both else None
    with pytest.raises(Refused, match="ARGUMENT"):
        zigbee.Side(
            Api("K-163"),
            "initiator",
            zigbee.identity(known.ca_public, known.own.certificate, key, **members),
        )


@both_engines
@both_suites
def test_two_sides_with_fresh_certificates_agree(on, suite):
    system = pointer("system_random")
    ca_key, ca = on.keygen(system)
    ca, sides = on.encode(ca, True), []
    for role in reference.ROLES:
        fields = zigbee.parse(template := case(suite, role).own.certificate)
        request_key, request = on.keygen(system)
        certificate, contribution = zigbee.issue(on, fields, request, ca_key)
        assert (
            changed(certificate, POINT_AT[suite], template[POINT_AT[suite] :][: len(ca)])
            == template
        )
        key = on.ecqv_private_key(request_key, contribution, reference.mmo(certificate))
        on.check_pair(key, zigbee.public_key(on, certificate, ca))
        sides.append((zigbee.Side(on, role, zigbee.identity(ca, certificate, key)), certificate))
    (u, u_certificate), (v, v_certificate) = sides
    mac_u, mac_v = (
        u.receive(v_certificate, v.ephemeral_data),
        v.receive(u_certificate, u.ephemeral_data),
    )
    assert u.confirm(mac_v) == v.confirm(mac_u)


def bad_messages(suite):
    """A certificate, ephemeral data and a sender, of which one is bad, and the status for it."""
    peer = case(suite).peer
    certificate, data = peer.certificate, peer.ephemeral_public
    for wrong in b"", certificate[:-1], certificate + b"\0":
        yield wrong, data, None, "CERTIFICATE_LENGTH"
    yield case(3 - suite).peer.certificate, data, None, "SUITE"
    yield flipped(certificate, ISSUER_AT[suite] + 7), data, None, "ISSUER"
    yield certificate, data, flipped(peer.subject, 7), "SUBJECT"
    if suite == 2:
        yield changed(certificate, KEY_USAGE_AT, b"\xf7"), data, None, "KEY_USAGE"
        for at in 0, 9, 10:
            yield flipped(certificate, at), data, None, "CERTIFICATE_FORMAT"
    for status, point in bad_points(suite).items():
        yield changed(certificate, POINT_AT[suite], point), data, None, status
        yield certificate, point, None, status
    for wrong in b"", b"\0", data[:-1], case(3 - suite).peer.ephemeral_public:
        yield certificate, wrong, None, "POINT_LENGTH"


@both_engines
@both_suites
def test_each_bad_message_has_its_own_error_and_ends_the_exchange(on, suite):
    known = case(suite)
    for *message, status in bad_messages(suite):
        side = started(on, known)
        with pytest.raises(Refused, match=f"^{status}$"):
            side.receive(*message)
        assert_ended(side, known)


@both_suites
def test_a_wrong_mac_gives_no_key_and_no_second_try(suite):
    api, known = Api(reference.CURVES[suite]), case(suite)
    mac = known.peer.mac
    for wrong in [
        *(flipped(mac, at) for at in range(16)),
        b"",
        mac[:15],
        mac + b"\0",
        known.own.mac,
    ]:
        side = started(api, known)
        side.receive(known.peer.certificate, known.peer.ephemeral_public)
        with pytest.raises(Refused, match="^MAC$"):
            side.confirm(wrong)
        assert_ended(side, known)


@both_suites
def test_no_changed_byte_of_a_certificate_and_no_other_authority_leads_to_a_key(suite):
    api, known = Api(reference.CURVES[suite]), case(suite)
    certificate = known.peer.certificate
    trials = [(flipped(certificate, at), None) for at in range(len(certificate))]
    for wrong, ca in [*trials, (certificate, known.own.public)]:
        side = started(api, known, ca=ca)
        with pytest.raises(Refused):
            side.receive(wrong, known.peer.ephemeral_public)
            side.confirm(known.peer.mac)


def test_the_peers_issuer_can_differ_from_our_own():
    api, known = Api("K-163"), case(1)
    elsewhere = flipped(known.own.certificate, ISSUER_AT[1])
    side = started(api, known, elsewhere, issuer=reference.ISSUER)
    assert side.receive(known.peer.certificate, known.peer.ephemeral_public) == known.own.mac


def test_our_own_certificate_is_checked_at_the_start():
    known = case(2)
    for curve, certificate, status in [
        ("K-283", changed(known.own.certificate, KEY_USAGE_AT, b"\x80"), "KEY_USAGE"),
        ("K-283", case(1).own.certificate, "SUITE"),
        ("B-283", known.own.certificate, "SUITE"),
    ]:
        with pytest.raises(Refused, match=status):
            started(Api(curve), known, certificate)


def test_steps_out_of_order_end_the_exchange():
    api, known = Api("K-163"), case(1)
    early, twice = started(api, known), started(api, known)
    with pytest.raises(Refused, match="STEP"):
        early.confirm(bytes(16))  # as the expected MAC stands before there is one
    twice.receive(known.peer.certificate, known.peer.ephemeral_public)
    with pytest.raises(Refused, match="STEP"):
        twice.receive(known.peer.certificate, known.peer.ephemeral_public)
    assert_ended(early, known)
    assert_ended(twice, known)


def test_an_exchange_keeps_only_the_secrets_that_it_still_needs():
    known = case(1)
    side = started(Api("K-163"), known)
    assert known.own.ephemeral_private in side.state.raw
    side.receive(known.peer.certificate, known.peer.ephemeral_public)
    for secret in known.own.private, known.own.ephemeral_private, known.Z, known.MacKey:
        assert secret not in side.state.raw


def test_any_failed_aes_block_ends_the_exchange():
    known = case(1)
    for failing in count():
        blocks = iter(range(-failing, 100))
        aes = zigbee.aes_from(blocks.__next__)
        side = started(Api("K-163"), known, aes=addressof(aes))
        try:
            assert (
                side.receive(known.peer.certificate, known.peer.ephemeral_public) == known.own.mac
            )
            break
        except Refused as refusal:
            assert str(refusal) == "AES"
            assert_ended(side, known)
    assert failing == 4 + 2 * 2 + 2 * 8  # blocks of the certificate, two keys and two MACs


def test_the_fields_of_suite_2_are_read():
    peer = case(2).peer
    fields = zigbee.parse(peer.certificate)
    assert (fields.suite, fields.valid_from, fields.valid_for) == (2, 1_700_000_000, 86_400)
    names = [fields.serial, fields.issuer, fields.subject]
    assert list(map(bytes, names)) == [b"SERIALNO", reference.ISSUER, peer.subject]
    api, signing = Api("K-283"), changed(peer.certificate, KEY_USAGE_AT, b"\x80")
    zigbee.public_key(api, signing, case(2).ca_public, zigbee.DIGITAL_SIGNATURE)
    with pytest.raises(Refused, match="KEY_USAGE"):
        zigbee.public_key(api, signing, case(2).ca_public, zigbee.KEY_AGREEMENT)


def test_a_time_that_does_not_fit_is_not_issued():
    api, fields = Api("K-283"), zigbee.Fields(valid_from=1 << 40)
    with pytest.raises(Refused, match="ARGUMENT"):
        zigbee.issue(api, fields, api.model.generator, api.key(5))


def test_aes_mmo_is_the_references_at_every_padding_and_in_any_pieces():
    rng = Random(1)
    for length in [*range(50), *range(8188, 8210)]:
        message, cut = rng.randbytes(length), rng.randint(0, length)
        assert zigbee.mmo(message[:cut], b"", message[cut:]) == reference.mmo(message)


@pytest.mark.parametrize(
    ("length", "start"),
    [(8191, "24ec2fe7"), (8192, "dc6b0687"), (8201, "72c9b15e"), (8202, "bc9828d5")],
)
def test_long_messages_are_padded_as_in_annex_c5_of_the_zigbee_specification(length, start):
    assert zigbee.mmo(bytes(i % 256 for i in range(length))).hex().startswith(start)


def test_a_message_past_the_limit_is_refused_before_it_is_read():
    with pytest.raises(Refused, match="TOO_LONG"):
        zigbee.mmo(b"x", claimed=2**29)


@both_engines
@both_suites
def test_ecdsa_takes_the_16_bytes_of_aes_mmo(on, suite):
    d, digest = int.from_bytes(case(suite).own.private), reference.mmo(b"image")
    k = next(nonces(on.model, d, digest, "sha256"))
    signature = on.sign(d, digest, system_hash("sha256"))
    assert signature == on.signature(*sign(on.model, d, digest, k))

    library().kln_aes_mmo.restype = Hash
    mmo, public = library().kln_aes_mmo(pointer("system_aes")), on.public_key(d)
    with_mmo_alone = on.sign(d, digest, byref(mmo))
    assert on.verifies(with_mmo_alone, public, digest) and with_mmo_alone != signature
    assert not on.verifies(with_mmo_alone, public, reference.mmo(b"other"))


def test_the_manuals_example_prints_what_the_page_says(tmp_path):
    page = (ROOT / "docs/using/zigbee.md").read_text()
    source, expected = re.search(r"```c\n(.*?)```\n\n```text\n(.*?)```", page, re.S).groups()
    (tmp_path / "example.c").write_text(source)
    program = build("cc", tmp_path / "example", tmp_path / "example.c")
    libcrypto = {"LD_LIBRARY_PATH": str(ROOT / ".tools/hdl/lib")}
    assert output(program, env=os.environ | libcrypto) == expected
