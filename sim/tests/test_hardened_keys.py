"""A core with hardened=1 and key slots: answers, shares on the bus, flips and leakage."""

import random
from ctypes import byref

import pytest
from kleinian_builder.model_cache import model_path
from kleinian_model.commands import Error
from kleinian_model.profiles import make_build
from kleinian_testing.bit_flips import SLOT_CALLS, Campaign
from kleinian_testing.bus_host import AT, Host, Move, Status, seeded_bytes
from kleinian_testing.hardened_keys import JudgedUnit
from kleinian_testing.key_bus import KeyBus
from kleinian_testing.key_requests import REQUEST_ERRORS
from kleinian_testing.leakage import THRESHOLD, assess
from kleinian_testing.open_model import OpenModel
from kleinian_testing.power_traces import Recorder, Signing
from kleinian_testing.slot_calls import SlotCalls

slow = pytest.mark.slow


def keyed(curve, profile, hardened=1):
    return make_build(curve, profile, {"hardened": hardened, "keys": 2})


TOY = keyed("toy19", "fast")


@pytest.fixture
def host():
    with OpenModel(TOY) as core:
        assert core.attach() == Status.OK
        core.blind_with(seeded_bytes(1))
        yield core


def answers(host, requests):
    return JudgedUnit(host.build, random.Random(1)).run_at_random(requests, KeyBus(host))


def test_good_and_bad_requests_get_the_answers_of_the_reference(host):
    assert answers(host, 600) == REQUEST_ERRORS


@slow
@pytest.mark.parametrize(
    ("build", "requests"),
    [(keyed("toy11", "small"), 600), (keyed("K-163", "fast"), 60), (keyed("B-163", "small"), 15)],
    ids=lambda value: getattr(value, "name", value),
)
def test_so_they_do_on_other_builds(build, requests):
    with Host(build, model_path(build)) as host:
        assert Error.NONE in answers(host, requests)


def test_a_key_crosses_the_bus_as_fresh_shares(host):
    rows, d, curve = [], 54321, TOY.curve

    def write(context, offset, words, count):
        if offset in (AT["px"], AT["u"]):
            rows.append(words[0])
        return host.link.write(context, offset, words, count)

    assert host.attach(write=Move(write)) == Status.OK
    host.blind_with(seeded_bytes(1))
    slot = SlotCalls(host, random.Random(1))
    for _ in range(5):
        assert slot.load(d) == curve.multiply(d, curve.generator)
    assert len(set(rows) - {d}) == 10
    assert {(u - v) % curve.order for v, u in zip(rows[::2], rows[1::2], strict=True)} == {d}
    assert [slot.load(bad) for bad in (0, curve.order, curve.order + 1)] == [Status.KEY] * 3


def test_a_driver_that_knows_no_shares_sends_no_key(host):
    assert host.lib.kln_device_init(host.device, byref(host.link)) == 0
    assert SlotCalls(host, random.Random(1)).load(5) == Status.NO_SLOTS


def test_a_signature_needs_the_entropy_port_and_is_never_deterministic(host):
    slot = SlotCalls(host, random.Random(1))
    slot.load(54321)
    assert slot.sign(7) == Status.NO_ENTROPY
    slot.fill_pool()
    assert slot.sign(7, randomized=False) == Status.DETERMINISTIC
    assert len(slot.sign(7)) == 2


@pytest.mark.parametrize("call", SLOT_CALLS)
@pytest.mark.parametrize("count", [4, pytest.param(300, marks=slow)])
def test_no_flip_releases_a_wrong_result_or_outlasts_an_abort(call, count):
    with Campaign(TOY) as campaign:
        outcomes = campaign.flips_of_every_kind(call, count)
    assert outcomes["refused"] > 0
    assert outcomes["wrong"] == outcomes["next wrong"] == outcomes["stuck"] == 0


@pytest.mark.parametrize("hardened", [1, pytest.param(0, marks=slow)])
def test_the_traces_of_signing_tell_a_fixed_key_only_on_a_plain_core(hardened):
    rng = random.Random(1)
    with OpenModel(keyed("toy19", "fast", hardened)) as core:
        found = assess(Recorder(core, Signing(core, rng), rng), 300, rng)
    assert (found.leaking_cycles == []) == bool(hardened)
    assert abs(found.control).max() < THRESHOLD
