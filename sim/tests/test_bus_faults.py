"""Mishaps around the whole core, on toy curves. None may hang it or yield a wrong result, and the
next request is right. Every model starts from random registers and memories."""

import functools
import random

import pytest
from kleinian_builder.model_cache import model_path
from kleinian_model.profiles import make_build
from kleinian_testing.bus_host import ABORT, AT, CLEAR, Host, Status
from kleinian_testing.requests_of import random_point

BUILDS = [
    make_build("toy11", "fast"),
    make_build("toy11", "paper"),
    make_build("toy11", "small"),
    make_build("toy11", "fast", {"cores": 3}),
    pytest.param(make_build("toy13", "fast"), marks=pytest.mark.slow),
    pytest.param(make_build("toy13", "paper"), marks=pytest.mark.slow),
]
CLOCK_RATIOS = [(1, 1), (100, 317), (100, 29)]


@pytest.fixture(params=BUILDS, ids=lambda build: build.name)
def build(request):
    return request.param


@pytest.fixture
def host(build):
    with Host(build, model_path(build)) as host:
        assert host.attach(max_polls=20) == Status.OK
        yield host


@functools.cache
def jobs(build):
    rng = random.Random(1)
    pairs = [(rng.getrandbits(16), random_point(build.curve, rng)) for _ in range(50)]
    return [(job, build.curve.multiply(*job)) for job in pairs]


def submit(host, rng, count, method=None):
    chosen = rng.sample(jobs(host.build), count)
    for job, _ in chosen:
        assert host.submit(*job, method or rng.choice(["secret", "public"])) == Status.OK
    return [expected for _, expected in chosen]


def assert_works(host, rng):
    owed = submit(host, rng, host.build.parameters.queue)
    assert [host.collect() for _ in owed] == owed


@pytest.mark.parametrize("mishap", ["reset", "abort"])
def test_a_reset_or_an_abort_at_every_cycle(host, mishap):
    """The cycles are those of the first request, with the next one converting beside it."""
    rng, depth = random.Random(2), host.build.parameters.queue
    for method in set(host.methods()) - {"double", "table"}:
        job, expected = jobs(host.build)[0]
        assert (host.submit(*job, method), host.collect()) == (Status.OK, expected)
        for delay in range(host.timing[1] + 8):
            host.set_clocks(*CLOCK_RATIOS[delay % 3])
            assert host.submit(*job, method) == Status.OK
            # At first the mishap comes before a second request could be written.
            if mishap == "reset":
                host.reset_after(delay)
            start = host.cycles()
            if depth > 1 and delay > 40:
                submit(host, rng, 1)
            host.run(max(0, start + delay + 1 - host.cycles()))
            if mishap == "abort":
                host.write(AT["control"], ABORT)
            while host.pending():
                assert host.collect() == Status.ABORTED
            (following,) = submit(host, rng, 1, "public")
            assert host.collect() == following


def test_random_bus_traffic(host):
    rng = random.Random(3)
    places = [*AT.values(), *[AT["command"]] * 4]
    for _ in range(300):
        for _ in range(rng.randrange(60)):
            offset = rng.choice(places) if rng.random() < 0.95 else 4 * rng.randrange(1024)
            if rng.random() < 0.1:
                host.read(offset)
            else:
                host.write(offset, rng.getrandbits(rng.choice([3, 3, 11, 11, 32])))
            if rng.random() < 0.5:
                host.write(AT["control"], CLEAR)
            host.run(rng.choice([0, 0, 0, 30, 300]))
        # Whatever was taken for a request comes to an end.
        for _ in range(host.status()["pending"]):
            assert any(host.run(500) or host.status()["done"] for _ in range(100))
            host.write(AT["control"], 1)
        assert host.status()["pending"] == 0
        assert host.lib.kln_device_abort(host.device) == Status.OK
        assert_works(host, rng)


@pytest.mark.parametrize("stopped", ["core", "converter"])
def test_a_clock_that_stops_for_a_while(host, stopped):
    rng = random.Random(4)
    for delay in range(150):
        owed = submit(host, rng, host.build.parameters.queue)
        host.run(delay)
        if stopped == "core":
            host.run_converter(rng.randrange(500))
        else:
            host.set_clocks(1, 0)
            host.run(rng.randrange(500))
        host.set_clocks(*rng.choice(CLOCK_RATIOS))
        assert [host.collect() for _ in owed] == owed


@pytest.mark.parametrize("build", BUILDS[:2], ids=lambda build: build.name)
def test_a_dead_converter_clock_is_a_time_out(host):
    rng = random.Random(5)
    assert_works(host, rng)
    host.set_clocks(1, 0)
    for _ in range(2):
        submit(host, rng, 1, "public")
        assert host.collect() == Status.TIMEOUT
    host.set_clocks(1, 1)
    assert_works(host, rng)


def test_any_state_at_power_up(build):
    rng, model = random.Random(6), model_path(build)
    for seed in range(200):
        with Host(build, model, seed) as host:
            host.set_clocks(*rng.choice(CLOCK_RATIOS))
            assert (host.read(AT["x"]), host.status()["pending"]) == (0, 0)
            assert_works(host, rng)
