"""kleinian/slots.h on a simulated core, against the affine model and the standards' formulas."""

import hashlib
import re
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_uint32
from random import Random
from threading import Barrier

import pytest
from kleinian_builder.model_cache import model_path
from kleinian_model.key_commands import KeyCommand
from kleinian_model.profiles import make_build
from kleinian_testing.bus_host import AT, Host, Move, Status
from kleinian_testing.zigbee_cases import both_roles, case

from . import reference
from . import zigbee_api as zigbee
from .c_api import COFACTOR, WHOLE_POINT, Api, Buffer, Refused, call, random_from
from .programs import ROOT, build, output
from .slot_api import (
    ECDH,
    ECMQV,
    EMPTY,
    EPHEMERAL,
    GENERATED,
    LOADED,
    LOCK,
    LONG_TERM,
    SEEDED,
    SIGN,
    Slots,
)

CORE = "K-163 fast keys=4"
BUILD = make_build("K-163", "fast", {"keys": 4})
SOFT = Api("K-163")
CURVE, N = SOFT.model, SOFT.n
D, E, F = (Random(seed).randrange(1, N) for seed in range(3))
P, Q, R = (CURVE.multiply(k, CURVE.generator) for k in (D, E, F))
DIGEST = hashlib.sha256(b"sample").digest()
NOTHING = (EMPTY, 0, False)


def signature_by(d, digest=DIGEST):
    nonce = next(reference.nonces(CURVE, d, digest, "sha256"))
    return SOFT.signature(*reference.sign(CURVE, d, digest, nonce))


def refused(status):
    return pytest.raises(Refused, match=f"^{status}$")


@pytest.fixture
def slots(open_api):
    return Slots(open_api(CORE))


@pytest.fixture
def without_entropy(open_api, monkeypatch):
    monkeypatch.setenv("KLEINIAN_ENTROPY", "none")
    return Slots(open_api(CORE))


@pytest.fixture
def host():
    """The same core with its test hooks. `commands` lists the codes that were submitted."""
    with Host(BUILD, model_path(BUILD)) as host:
        host.commands, host.before_command = [], lambda: None

        def write(context, offset, words, count):
            if offset == AT["command"]:
                host.commands.append(words[0] & 0xFF)
                host.before_command()
            return host.link.write(context, offset, words, count)

        assert host.attach(write=Move(write)) == Status.OK
        host.slots = Slots(Api("K-163", host.device))
        yield host


def test_a_generated_key_signs_and_agrees_as_its_public_half_says(slots):
    key, other = slots.generate(3), slots.generate(0, SIGN)
    assert key.point == slots.open(3).point != other.point
    assert slots.states() == [(GENERATED, SIGN, 0), NOTHING, NOTHING, (GENERATED, LONG_TERM, 0)]
    SOFT.verify(slots.sign(key, DIGEST), key.point, DIGEST)
    x, y = CURVE.multiply(E, key.point)
    assert slots.ecdh(key, Q, WHOLE_POINT) == SOFT.key(x) + SOFT.key(y)
    assert slots.ecdh(key, Q, COFACTOR) == SOFT.key(CURVE.multiply(2 * E, key.point)[0])


def test_two_simulated_cores_draw_different_keys(slots, open_api):
    assert slots.generate(0).point != Slots(open_api(CORE)).generate(0).point


@pytest.mark.parametrize("digest", [b"\1", b"\xff" * 20, b"\xff" * 21, bytes(32), bytes(range(64))])
def test_a_digest_of_any_length_gets_the_nonce_of_rfc_6979_over_sha_256(slots, digest):
    signature = slots.sign(slots.load(0, D), digest)
    assert signature == signature_by(D, digest)
    slots.api.verify(signature, P, digest)


def test_a_randomized_signature_takes_either_source(slots, without_entropy):
    key, bare = slots.load(0, D), without_entropy.load(0, D)
    signatures = [slots.sign_randomized(key, DIGEST, None) for _ in range(2)]
    for byte in b"\1", b"\2":
        source = random_from(lambda length, byte=byte: byte * length)
        signatures.append(without_entropy.sign_randomized(bare, DIGEST, source))
    assert len({*signatures, signature_by(D)}) == 5
    assert all(SOFT.verifies(signature, P, DIGEST) for signature in signatures)
    with refused("NO_ENTROPY"):
        without_entropy.sign_randomized(bare, DIGEST, None)


def test_without_entropy_a_key_is_generated_only_from_a_seed_of_the_host(slots, without_entropy):
    assert slots.describe().has_entropy and not without_entropy.describe().has_entropy
    kept = without_entropy.load(0, D)
    for seed, status in (
        (None, "NO_ENTROPY"),
        (random_from(bytes), "NO_ENTROPY"),
        (random_from(lambda _: None), "RANDOM"),
    ):
        with refused(status):
            without_entropy.generate(0, seed=seed)
    without_entropy.check(kept)

    seed = random_from(lambda length: b"\x5a" * length)
    points = [core.generate(1, seed=seed).point for core in (without_entropy, slots) * 2]
    assert points[0] == points[2] and len(set(points)) == 3  # the seed alone gives the key away
    assert (without_entropy.states()[1][0], slots.states()[1][0]) == (SEEDED, GENERATED)


def test_each_bad_input_has_its_own_status_and_changes_no_slot(slots):
    key, signer = slots.load(0, D), slots.load(1, E, SIGN | LOCK)
    agreer = slots.load(2, F, ECDH)
    before, sound = slots.states(), signature_by(D)
    assert before == [(LOADED, LONG_TERM, 0), (LOADED, SIGN, 1), (LOADED, ECDH, 0), NOTHING]
    off_curve, even = (Q[0], Q[1] ^ 1), reference.outside_subgroup(CURVE)
    attempts = {
        "SLOT_NUMBER": [(slots.generate, 4), (slots.open, 16), (slots.erase, 2**32 - 16)],
        "SLOT_EMPTY": [(slots.open, 3), (slots.lock, 3)],
        "SLOT_LOCKED": [(slots.generate, 1), (slots.load, 1, D), (slots.erase, 1)],
        "SLOT_USE": [
            (slots.sign, agreer, DIGEST),
            (slots.ecdh, signer, Q),
            (slots.ecmqv, agreer, F, Q, R),
            (slots.ecmqv, key, agreer, Q, R),
        ],
        "KEY": [
            *((slots.load, 0, d) for d in (0, N, 2**168 - 1, b"", b"\1" + bytes(21), bytes(73))),
            (slots.ecmqv, key, N, Q, R),
        ],
        "SIGNATURE_FORMAT": [
            (slots.api.verify, signature, P, DIGEST)
            for bad in map(SOFT.key, (0, N, 2**163))
            for signature in (bad + sound[21:], sound[:21] + bad, sound[1:])
        ],
        "SIGNATURE": [(slots.api.verify, sound, Q, DIGEST)],
        "RANGE": [(slots.ecdh, key, (Q[0] | 1 << 163, Q[1])), (slots.ecdh, key, (1 << 500, 1))],
        "OFF_CURVE": [(slots.ecdh, key, off_curve), (slots.ecmqv, key, F, off_curve, R)],
        "SUBGROUP": [(slots.api.verify, sound, even, DIGEST), (slots.ecmqv, key, F, Q, even)],
        "INFINITY": [(slots.ecdh, key, ()), (slots.ecmqv, key, F, Q, ())],
        "ARGUMENT": [
            (slots.generate, 0, 0),
            (slots.load, 0, D, LOCK),
            (slots.load, 0, D, SIGN | 32),
            (slots.sign, None, DIGEST),
            (slots.sign, key, b""),
            (slots.ecdh, key, Q, 4),
        ],
    }
    for status, calls in attempts.items():
        for function, *arguments in calls:
            with refused(status):
                function(*arguments)
            assert slots.states() == before
        assert slots.api.public_key(E) == Q  # nothing of the refused command is left in the engine
    assert [slots.open(slot).point for slot in range(3)] == [P, Q, R]
    assert slots.sign(key, DIGEST) == sound and slots.sign(signer, DIGEST) == signature_by(E)


def test_a_key_is_read_at_any_length_and_a_short_buffer_is_told_the_size(slots):
    key = slots.load(0, D.to_bytes(72))
    assert (key.point, slots.load(1, b"\1").point) == (P, CURVE.generator)
    with refused("BUFFER"):
        call("slot_sign", *slots.on, out := Buffer(41), key, DIGEST)
    assert out.length.value == 42


@pytest.mark.parametrize("target", ["K-163", "K-163 fast"])
def test_an_engine_without_slots_says_so(api):
    assert Slots(api).states() == []
    with refused("NO_SLOTS"):
        Slots(api).generate(0)


def test_a_core_refuses_another_curve(slots):
    with refused("CURVE_MISMATCH"):
        Slots(Api("B-163", slots.api.engine)).load(0, D)


def test_a_handle_works_only_while_its_own_key_is_in_the_slot(host):
    slots = host.slots
    key = slots.load(0, D)

    def assert_all(status):
        uses = [(slots.check,), (slots.sign, DIGEST), (slots.ecdh, Q), (slots.ecmqv, F, Q, R)]
        for function, *arguments in uses:
            with refused(status):
                function(key, *arguments)

    slots.load(0, N - D)  # it has the same x
    assert_all("SLOT_CHANGED")
    slots.erase(0)
    assert_all("SLOT_EMPTY")
    slots.load(0, D)
    slots.lock(0)
    assert host.attach() == Status.OK  # another program connects
    assert slots.sign(key, DIGEST) == signature_by(D)
    host.reset_after(0)
    host.run(1)
    assert_all("SLOT_EMPTY")
    slots.load(0, E)
    assert_all("SLOT_CHANGED")


def test_a_reset_at_any_time_gives_the_right_result_or_an_error(host):
    slots, outcomes = host.slots, set()
    wanted = signature_by(D), SOFT.ecmqv(D, E, Q, R, P)
    uses = (lambda key: slots.sign(key, DIGEST)), (lambda key: slots.ecmqv(key, E, R, P))
    for use, result in zip(uses, wanted, strict=True):
        key, start = slots.load(0, D), host.cycles()
        assert use(key) == result
        length = host.cycles() - start
        ends = [*range(0, 160, 20), *range(length - 60, length, 20)]
        for delay in [*ends, *range(200, length, length // 5), length + 1]:
            key = slots.load(0, D)
            host.reset_after(delay)
            try:
                assert use(key) == result
                outcomes.add("right")
            except Refused as refusal:
                outcomes.add(str(refusal))
            host.run(200)
            assert slots.states() == [NOTHING] * 4
    assert {"right", "ABORTED"} <= outcomes <= {"right", "ABORTED", "SLOT_EMPTY"}


def test_threads_that_fight_over_a_slot_each_get_their_own_signature_or_an_error(slots):
    all_loaded = Barrier(3)

    def work(d):
        key = slots.load(0, d)
        all_loaded.wait()
        try:
            return "right" if slots.sign(key, DIGEST) == signature_by(d) else "wrong"
        except Refused as refusal:
            return str(refusal)

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(work, (D, E, F))) == ["SLOT_CHANGED", "SLOT_CHANGED", "right"]


def test_ecmqv_erases_its_ephemeral_key_and_borrows_only_an_empty_slot(slots):
    key, ephemeral = slots.load(0, D, ECMQV), slots.generate(1, EPHEMERAL)
    assert slots.ecmqv(key, ephemeral, Q, R) == SOFT.ecmqv(E, F, R, P, ephemeral.point)
    with refused("SLOT_EMPTY"):
        slots.ecmqv(key, ephemeral, Q, R)

    others = [slots.load(slot, E) for slot in (1, 3)]
    before = slots.states()
    assert slots.ecmqv(key, F, Q, P) == SOFT.ecmqv(D, F, R, Q, P)
    assert slots.states() == before
    others.append(slots.load(2, E))
    with refused("SLOTS_FULL"):
        slots.ecmqv(key, F, Q, P)
    for other in others:
        slots.check(other)


@both_roles
def test_a_zigbee_exchange_takes_its_private_key_from_a_slot(slots, role):
    known = case(1, role)
    identity = zigbee.identity(known.ca_public, known.own.certificate, None)
    key = slots.load(2, known.own.private, ECMQV)
    call("zigbee_use_slot", byref(identity), key)
    side = zigbee.Side(slots.api, role, identity, known.own.ephemeral_private)
    assert side.receive(known.peer.certificate, known.peer.ephemeral_public) == known.own.mac
    assert side.confirm(known.peer.mac) == known.KeyData


def test_the_example_of_the_manual(tmp_path):
    source = tmp_path / "example.c"
    source.write_text(
        re.search(r"```c\n(.*?)```", (ROOT / "docs/using/keys.md").read_text(), re.S)[1]
    )
    program = build("cc", tmp_path / "example", source)
    assert output(program, f"sim:{model_path(BUILD)}") == "the signature is right\n"


# Verification.


def mixed_requests():
    """With the status of each."""
    sound = signature_by(D)
    return [
        ((sound, P, DIGEST), "OK"),
        ((sound, Q, DIGEST), "SIGNATURE"),
        ((b"\xff" * 42, P, DIGEST), "SIGNATURE_FORMAT"),
        ((signature_by(E), Q, DIGEST), "OK"),
        ((sound, (P[0], P[1] ^ 1), DIGEST), "OFF_CURVE"),
        ((bytes(42), P, DIGEST), "SIGNATURE_FORMAT"),
        ((signature_by(F), R, DIGEST), "OK"),
    ]


def test_a_verification_is_one_command_of_the_core(host):
    host.slots.api.verify(signature_by(D), P, DIGEST)
    assert host.commands == [KeyCommand.VERIFY]


def test_a_batch_of_verifications_keeps_the_queue_full(host):
    requests, statuses = zip(*mixed_requests(), strict=True)
    in_core = []
    host.before_command = lambda: in_core.append(host.status()["pending"])
    assert host.slots.verify_batch(requests) == list(statuses)
    assert set(host.commands) == {KeyCommand.VERIFY} and in_core == [0, 1, 0, 1, 1, 1]


@pytest.mark.parametrize("target", ["K-163 fast", CORE])
def test_verdicts_are_collected_in_the_order_of_their_requests(api):
    slots, (right, wrong, _, second, bad_key, *_) = Slots(api), (r for r, _ in mixed_requests())
    slots.submit(*right)
    slots.submit(*wrong)
    with refused("QUEUE_FULL"):
        slots.submit(*second)
    slots.collect(right[0], timing := (c_uint32 * 3)())
    assert 0 < timing[0] <= timing[1]
    slots.submit(*bad_key)
    with refused("SIGNATURE"):
        slots.collect(wrong[0])
    with refused("OFF_CURVE"):
        slots.collect(bad_key[0])
    with refused("ARGUMENT"):
        slots.collect(right[0])


@pytest.mark.parametrize("target", ["K-163 fast", CORE])
def test_the_result_of_another_request_is_no_verdict(api):
    slots, forged = Slots(api), signature_by(E)
    slots.submit(signature_by(D), P, DIGEST)
    call("device_submit_mul", api.engine, api.curve, api.key(D), P, zigbee.bare(b"secret"))
    with refused("BUSY"):
        api.verify(forged, Q, DIGEST)
    for _ in range(2):
        with refused("SIGNATURE"):
            slots.collect(forged)
