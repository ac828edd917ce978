"""A core with hardened=1 behind its driver: results, shares, seeds, seals, flips and leakage."""

import random
from ctypes import byref

import kleinian
import pytest
from kleinian_builder.model_cache import model_path
from kleinian_model.commands import Command, Error
from kleinian_model.profiles import make_build
from kleinian_testing.bit_flips import BUS, Campaign
from kleinian_testing.bus_host import AT, CLEAR, COLLECT, Host, Move, Status, c_point, seeded_bytes
from kleinian_testing.leakage import DATAPATH_CHOICES, THRESHOLD, assess
from kleinian_testing.open_model import OpenModel
from kleinian_testing.openssl_points import OpenSSL
from kleinian_testing.power_traces import Multiplication, Recorder
from kleinian_testing.requests_of import bad_points, edge_scalars, random_point

slow = pytest.mark.slow


def hardened(curve, profile):
    return make_build(curve, profile, {"hardened": 1})


TOY = hardened("toy19", "fast")
BUILDS = [
    TOY,
    hardened("toy11", "small"),
    *(
        pytest.param(hardened(*core), marks=slow)
        for core in [("toy17", "fast"), ("toy11r", "fast"), ("K-163", "fast"), ("B-163", "fast")]
    ),
]
every_build = pytest.mark.parametrize("build", BUILDS, ids=lambda build: build.name)


def seeded_host(build):
    host = Host(build, model_path(build))
    host.blind_with(seeded_bytes(1))
    return host


@every_build
def test_every_command_gives_the_reference_answer_in_one_time(build):
    curve, rng = build.curve, random.Random(1)
    p, q = random_point(curve, rng), random_point(curve, rng)
    with seeded_host(build) as host:
        for method in set(host.methods()) - {"double"}:
            times = set()
            for k in [3, *edge_scalars(build), rng.getrandbits(build.scalar_bits)]:
                assert host.submit(k, p, method) == Status.OK
                assert host.collect() == curve.multiply(k, p)
                times.add(host.timing[0])
            assert len(times) == 1
            for point, error in bad_points(curve):
                assert host.mul(5, point, method).name == error.name
        arguments = *host.scalar(77), c_point(p), *host.scalar(900), c_point(q)
        total = curve.add(curve.multiply(77, p), curve.multiply(900, q))
        assert host.call("kln_double_mul_vartime", *arguments) == total
        assert host.call("kln_add", c_point(p), c_point(q)) == curve.add(p, q)


@pytest.mark.parametrize(
    ("build", "method"),
    [
        (BUILDS[1], "ladder"),
        *(
            pytest.param(hardened(curve, "fast"), method, marks=slow)
            for curve in ("toy11", "toy13", "toy17", "toy19")
            for method in ("regular", "ladder")
        ),
        pytest.param(hardened("toy11r", "fast"), "ladder", marks=slow),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_every_scalar(build, method):
    curve, multiple = build.curve, None
    with seeded_host(build) as host:
        for k in range(curve.order + 2):
            assert host.mul(k, curve.generator, method) == multiple, k
            multiple = curve.add(multiple, curve.generator)


@slow
def test_k163_agrees_with_openssl_from_python_within_its_cycles():
    cases = list(OpenSSL(make_build("K-163", "fast").curve).random_cases(random.Random(2), 50))
    with kleinian.simulator("K-163", "fast", {"hardened": 1}) as core:
        products = list(core.mul_many("K-163", [case[:2] for case in cases], queue=1))
    assert [product.point for product in products] == [case[2] for case in cases]
    assert max(product.timing.latency_cycles for product in products[1:]) <= 1400


def test_a_secret_crosses_the_bus_as_fresh_shares():
    rows, k, n = [], 54321, TOY.curve.order

    def write(context, offset, words, count):
        if offset in (AT["u"], AT["v"]):
            rows.append(words[0])
        return host.link.write(context, offset, words, count)

    with seeded_host(TOY) as host:
        assert host.attach(write=Move(write)) == Status.OK
        host.blind_with(seeded_bytes(1))
        for _ in range(10):
            host.mul(k, TOY.curve.generator)
    assert len(set(rows) - {k}) == 20
    assert {(u - v) % n for u, v in zip(rows[::2], rows[1::2], strict=True)} == {k}


def test_a_driver_that_knows_no_shares_sends_no_secret():
    with seeded_host(TOY) as host:
        assert host.lib.kln_device_init(host.device, byref(host.link)) == Status.OK
        assert host.mul(5, TOY.curve.generator) == Status.METHOD


def test_a_secret_request_needs_a_seed_from_the_port_or_the_host():
    g = TOY.curve.generator
    answer = TOY.curve.multiply(5, g)
    with Host(TOY, model_path(TOY)) as host:

        def offer(*words):
            for word in words:
                host.model.kln_model_hold_entropy(host.context, True, word)
                host.run(20)

        host.without_entropy()
        assert [host.mul(5, g, m) for m in ("regular", "ladder")] == [Status.NO_ENTROPY] * 2
        assert host.mul(5, g, "kleinian") == answer
        offer(7)  # for twenty cycles, as a source that is stuck
        assert host.mul(5, g) == Status.NO_ENTROPY
        offer(*range(8, 15))
        assert host.mul(5, g) == answer

        host.without_entropy()
        assert host.mul(5, g) == Status.NO_ENTROPY
        host.blind_with(seeded_bytes(1))
        assert host.mul(5, g) == answer


@pytest.mark.parametrize("command", [Command.REGULAR, Command.LADDER])
@pytest.mark.parametrize("error", [0, 1])
def test_the_seals_are_as_the_manual_says(command, error):
    (x, y), u, v = TOY.curve.generator, 0xABCDEF, 0x123456
    seal = ((command << 48 | u << 24 | v) - 1) % (2**19 - 1) + 1
    with Host(TOY, model_path(TOY)) as host:
        host.write(AT["control"], CLEAR)
        rows = {"px": x, "py": y, "qx": 1, "u": u, "v": v, "blind": seal ^ error}
        for row, value in (rows | {"command": command}).items():
            host.write(AT[row], value)
        host.run(2000)
        assert host.status()["error"] == (Error.FAULT if error else Error.NONE)
        result = host.read(AT["x"]), host.read(AT["y"])
        assert result == ((0, 0) if error else TOY.curve.multiply(u - v, (x, y)))
        low, high = ((value ^ value >> 16) & 0xFFFF for value in result)
        assert host.read(AT["seal"]) == (0 if error else (high << 16 | low) ^ 0x55555555)
        host.write(AT["control"], COLLECT)
        assert host.read(AT["seal"]) == 0


@pytest.mark.parametrize("method", ["regular", "ladder"])
@pytest.mark.parametrize("count", [60, pytest.param(2000, marks=slow)])
def test_no_flip_releases_a_wrong_result_or_outlasts_an_abort(method, count):
    with Campaign(TOY) as campaign:
        outcomes = campaign.flips_of_every_kind(method, count)
    assert outcomes["refused"] > count
    assert outcomes["wrong"] == outcomes["next wrong"] == outcomes["stuck"] == 0


def test_a_flip_in_a_stored_window_is_noticed_even_after_the_tally_has_seen_it():
    """The tally alone would notice about a fifth of these."""
    with Campaign(TOY) as campaign:
        outcomes = campaign.flips("regular", "stored windows", 200)
    assert outcomes["wrong"] == 0 and outcomes["refused"] > 100


@pytest.mark.parametrize("count", [600, pytest.param(20_000, marks=slow)])
def test_the_bus_works_on_after_a_flip_in_its_handshake(count):
    with Campaign(TOY) as campaign:
        outcomes = campaign.flips("regular", BUS, count, lambda place: place == 0)
    assert outcomes["refused"] > 0
    assert outcomes["wrong"] == outcomes["next wrong"] == outcomes["stuck"] == 0


def test_the_traces_of_a_fixed_secret_are_like_those_of_random_ones():
    """test_leakage.py has the control: there a plain core fails with as many traces."""
    rng = random.Random(1)
    with OpenModel(TOY) as core:
        found = assess(Recorder(core, Multiplication(core, rng, "regular"), rng), 600, rng)
    assert found.leaking_cycles == [] and abs(found.control).max() < THRESHOLD
    advantages = [g.advantage for choice, g in found.guesses.items() if choice in DATAPATH_CHOICES]
    assert len(advantages) == 3 and max(advantages) < 0.03


def test_the_generator_of_masks_is_trivium():
    def step(s):
        """As its authors write it, with the bits numbered from 1."""
        t1, t2, t3 = s[66] ^ s[93], s[162] ^ s[177], s[243] ^ s[288]
        z = t1 ^ t2 ^ t3
        t1 ^= s[91] & s[92] ^ s[171]
        t2 ^= s[175] & s[176] ^ s[264]
        t3 ^= s[286] & s[287] ^ s[69]
        s[1:] = [t3, *s[1:93], t1, *s[94:177], t2, *s[178:288]]
        return z

    with OpenModel(TOY) as core:
        state, gathered = (
            next(register for register in core.bits if register.name.endswith(f"u_masks.{name}"))
            for name in ("u_generator.s", "gathered_q")
        )
        core.run(100)
        s = [None, *(core.value(state) >> i & 1 for i in range(288))]
        for _ in range(20):
            word = sum(step(s) << 31 - i for i in range(32))
            core.run(1)
            assert core.value(gathered) == word % 2**TOY.curve.m != 0
