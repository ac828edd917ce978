"""The bench of a `stream` build's tops without stream ports, around the stub of the engines."""

import random
from itertools import cycle, islice

import pytest
from cocotbext.axi import AxiResp
from kleinian_model.commands import Command, Error
from kleinian_model.profiles import make_build
from kleinian_testing import bench, bus_bench, bus_stub
from kleinian_testing.bus_bench import Bus
from kleinian_testing.bus_host import ABORT, CLEAR, from_words, to_words


def xorshift32(state):
    while True:
        yield state
        for shifted in (lambda x: x << 13, lambda x: x >> 17, lambda x: x << 5):
            state = (state ^ shifted(state)) % 2**32


def checksum(build, seed, points, count):
    """As docs/integrating/stream.md has it. The stub's result shows the blinding factor too."""
    words, total = xorshift32(seed), 0
    for point in islice(cycle(points), count):
        blind, u = (from_words(islice(words, build.words)) % 2**build.curve.m for _ in range(2))
        x, y = bus_stub.result(build, *point, blind=blind, u=u)
        for word in (*to_words(x, build.words), *to_words(y, build.words), ord("R") << 16):
            total = (total << 1 ^ 0x104C11DB7 * (total >> 31)) ^ word
    return total


async def begin(bus, count, length):
    seed, m = random.randrange(1, 2**32), bus.build.curve.m
    points = [(random.getrandbits(m), random.getrandbits(m)) for _ in range(length)]
    await bus.write("bench_seed", seed)
    for word in (w for point in points for c in point for w in to_words(c, bus.build.words)):
        await bus.write("bench_points", word)
    await bus.write("bench_count", count)
    return checksum(bus.build, seed, points, count)


async def finish(bus, count):
    while await bus.read("bench_count") != count:
        pass
    return await bus.read("bench_checksum")


@bus_bench.test()
async def a_run_sums_up_its_results_at_the_rate_of_the_ports(dut):
    bus = await Bus.start(dut, idle=0)
    await bus.until("busy", 0)
    cycles = {}
    for count, length in (1, 1), (24, 3), (0, 1), (44, 512 // (2 * bus.build.words)):
        expected = await begin(bus, count, length)
        assert await finish(bus, count) == expected
        await bus.until("busy", 0)
        cycles[count] = await bus.read("bench_cycles")
        assert await bus.read("bench_count") == count
    # The stub adds 7 cycles to every fourth request.
    assert abs((cycles[44] - cycles[24]) / 20 - (4 * bus.build.words + 12)) < 3
    assert await bus.refusal() == Error.NONE


@bus_bench.test()
async def a_run_ignores_writes_and_lets_other_requests_pass(dut):
    bus = await Bus.start(dut)
    expected = await begin(bus, 30, 2)
    for name in "bench_seed", "bench_points", "bench_count":
        await bus.write(name, 1)
    await bus.submit(Command.CHECK, px=5, py=6)
    assert await bus.collect() == (5, 6)
    assert await finish(bus, 30) == expected


@bus_bench.test()
async def an_abort_ends_a_run_and_the_next_one_works(dut):
    bus = await Bus.start(dut)
    for results in range(1, 6):
        await begin(bus, 1000, 1)
        while await bus.read("bench_count") < results:
            pass
        await bus.write("control", ABORT | CLEAR)
        await bus.until("busy", 0)
        assert await bus.read("bench_count") == 0
        expected = await begin(bus, 3, 1)
        assert await finish(bus, 3) == expected


@bus_bench.test()
async def an_access_of_the_wrong_direction_is_refused(dut):
    bus = await Bus.start(dut)
    for name in "bench_seed", "bench_points":
        assert await bus.read(name, response=AxiResp.SLVERR) == 0
        assert await bus.refusal() == Error.ADDRESS
    for name in "bench_checksum", "bench_cycles":
        await bus.write(name, 1, response=AxiResp.SLVERR)
        assert await bus.refusal() == Error.ADDRESS


@pytest.mark.slow
@pytest.mark.parametrize(("top", "curve"), [("kln_top", "K-163"), ("kln_apb_top", "K-283")])
def test_the_bench_keeps_its_rules(top, curve, tmp_path):
    build = make_build(curve, "stream", {"cores": 1, "queue": 8})
    bench.run(__file__, top, bus_stub.sources(build, tmp_path), build=build)
