"""The engines of the `stream` profile, against the simulator and against affine arithmetic."""

import random
from itertools import pairwise
from types import SimpleNamespace

import cocotb
import pytest
from kleinian_builder.generate import stream_engine_sources
from kleinian_microcode.stream.compiler import ROUND_GAP, compile_stream
from kleinian_microcode.stream.isa import REGISTERS, TURNS, latency
from kleinian_microcode.stream.simulator import Request, Round
from kleinian_model.commands import Command
from kleinian_model.profiles import STREAM_PLACES, make_build
from kleinian_testing import bench
from kleinian_testing.requests_of import (
    bad_points,
    edge_scalars,
    expected,
    make_request,
    random_request,
)
from kleinian_testing.state import registers
from kleinian_testing.stream_port import StreamPort

TOP = "kln_stream_engines"
FREE_RUNNING = ("operand_address_o", "where_q")  # addresses that count on between transfers


async def start(dut, converter_period=10):
    build = bench.current_build()
    port = StreamPort(dut, build, converter_period)
    await port.reset()
    return port, build, random.Random(1)


async def check(port, requests):
    assert await port.run(requests) == [expected(port.build.curve, r) for r in requests]


def awkward_requests(build, command, rng):
    g, count = build.curve.generator, len(build.commands[command])
    if command == Command.DECOMPRESS:
        xs = 0, 1, 2**build.curve.m, *(rng.getrandbits(build.curve.m) for _ in range(5))
        return [make_request(command, [], (x, rng.getrandbits(1))) for x in xs]
    return [
        *(make_request(command, [k] * count, g, g) for k in edge_scalars(build)[: 8 * count + 1]),
        *(make_request(command, [7] * count, point, g) for point, _ in bad_points(build.curve)),
        make_request(command, [7] * count, g, build.curve.negate(g)),
    ]


def below(dut, scope, names):
    """Signals of engine 0, by their whole paths: cocotb mistakes that scope for an array."""
    paths = {name: f"gen_engine[0].u_engine.{scope}.{name}" for name in names.split()}
    return SimpleNamespace(**{name: dut[path] for name, path in paths.items()})


@cocotb.test()
async def every_cycle_is_the_simulators(dut):
    """In engine 0: each address that is issued, and each register that is written."""
    port, build, rng = await start(dut)
    rom = compile_stream(build)
    sequencer = below(dut, "u_sequencer", "start_i round_i fetch_address_q")
    datapath = below(dut, "u_processor.u_datapath", "writes_i write_address_i written_q")
    # From the ROM's address to the registers' is the ROM, the term, and a wait for a long operand.
    delay = 2 + 4 + max(0, build.words - build.parameters.depth - 4) + latency(build) - 1

    for command in build.commands:
        count = bench.setting("requests") * build.parameters.cores
        requests = [random_request(build, command, rng) for _ in range(count)]
        requests[-build.parameters.cores] = awkward_requests(build, command, rng)[-2]
        port.waiting.extend(requests)
        port.results.clear()
        issued, written, rounds = [], [], []
        patience = 4 * rom.round_cycles(command) + 1500
        while len(port.results) < count or not port.idle:
            assert len(issued) < patience
            await port.tick()
            if sequencer.start_i.value:
                rounds.append(
                    (len(issued), (int(sequencer.round_i.value) >> TURNS & 255).bit_count())
                )
            issued.append(int(sequencer.fetch_address_q.value))
            address = divmod(int(datapath.write_address_i.value), REGISTERS)
            written.append(
                (*address, int(datapath.written_q.value)) if datapath.writes_i.value else None
            )
        assert port.results == [expected(build.curve, request) for request in requests]

        mine = [Request(r.operands, r.scalars) for r in requests[:: build.parameters.cores]]
        addresses, writes = [0] * len(issued), [None] * len(written)
        for started, size in rounds:
            trace, mine = Round(rom, command, mine[:size]).trace, mine[size:]
            for now, (address, turn, write) in enumerate(trace, started + ROUND_GAP):
                addresses[now] = address
                writes[now + delay] = write and (turn, *write)
        assert not mine
        for now in range(len(issued)):
            assert (issued[now], written[now]) == (addresses[now], writes[now]), (command, now)


@cocotb.test()
async def mixed_requests_come_back_in_order(dut):
    """Bad points and other commands stand among good requests, and the reader pauses."""
    port, build, rng = await start(dut, converter_period=13)
    requests = []
    for command in [*build.commands, Command.REGULAR]:
        run = awkward_requests(build, command, rng)
        run += [random_request(build, command, rng) for _ in range(12)]
        requests += rng.sample(run, len(run))
    requests += [random_request(build, rng.choice([*build.commands]), rng) for _ in range(12)]

    port.collects = False
    port.waiting.extend(requests)
    room = STREAM_PLACES * build.parameters.cores
    await port.until(lambda: len(port.waiting) == len(requests) - room)
    for _ in range(3000):
        await port.tick()
    assert not port.room and not port.idle and len(port.waiting) == len(requests) - room
    port.collects = True
    await port.until(lambda: len(port.results) == len(requests))
    assert port.results == [expected(build.curve, request) for request in requests]


@cocotb.test()
async def a_lone_request_takes_one_and_the_same_time(dut):
    port, build, rng = await start(dut)
    await check(port, [random_request(build, Command.CHECK, rng)])  # room comes later than idle
    times = set()
    for request in rng.sample(awkward_requests(build, Command.REGULAR, rng), 8):
        await port.until(lambda: port.idle)
        began = port.cycle
        await check(port, [request])
        times.add(port.finished_at[-1] - began)
    assert len(times) == 1


@cocotb.test()
async def full_rounds_follow_each_other_at_once(dut):
    port, build, rng = await start(dut)
    in_a_round = TURNS * build.parameters.cores
    await check(port, [random_request(build, Command.REGULAR, rng) for _ in range(5 * in_a_round)])
    # The first round holds one request.
    firsts = port.finished_at[build.parameters.cores :: in_a_round]
    cycles = compile_stream(build).round_cycles(Command.REGULAR) + ROUND_GAP
    assert {later - earlier for earlier, later in pairwise(firsts)} == {cycles}


def read_state(dut):
    return {path: str(dut[path].value) for path in bench.setting("state")}


@cocotb.test()
async def nothing_is_left_of_a_request(dut):
    """After a result, an error, a cancel or a reset, no bit depends on what was sent."""
    port, build, rng = await start(dut)
    g, cores = build.curve.generator, build.parameters.cores
    off_curve = g[0], g[1] ^ 2

    async def left_by(command, point, stop, cycles):
        await port.reset()
        requests = [random_request(build, command, rng) for _ in range(3 * cores)]
        requests[0] = make_request(command, requests[0].scalars, point, g)
        if stop:
            port.waiting.extend(requests)
            for _ in range(cycles):
                await port.tick()
            await port.flush(reset=stop == "reset")
        else:
            await check(port, requests)
        await port.until(lambda: port.idle)
        # The last zeros are still on their way through the registers behind the stores.
        for _ in range(build.words + 8):
            await port.tick()
        return read_state(dut)

    round_cycles = compile_stream(build).round_cycles(Command.REGULAR)
    for case in [
        (Command.REGULAR, g, None, 0),
        (Command.DOUBLE_MUL, off_curve, None, 0),
        (Command.REGULAR, g, "cancel", 3),
        (Command.REGULAR, g, "cancel", round_cycles // 2),
        (Command.REGULAR, g, "reset", round_cycles + 80),
    ]:
        await left_by(*case)  # so that both runs find the same counters and outcomes
        first, second = await left_by(*case), await left_by(*case)
        assert [path for path in first if first[path] != second[path]] == [], case
    await check(port, [random_request(build, Command.REGULAR, rng)])


def run_bench(build, directory, tests, requests=TURNS + 1):
    sources = stream_engine_sources(build, directory)
    settings = {"requests": requests}
    if "nothing_is_left_of_a_request" in tests:
        whole = {(r.scope, r.variable): r for r in registers(TOP, sources)}
        settings["state"] = [
            word
            for (scope, variable), register in whole.items()
            if variable not in FREE_RUNNING
            for word in (register.words if register.depth else [f"{scope}.{variable}".lstrip(".")])
        ]
    bench.run(
        __file__,
        TOP,
        sources,
        build=build,
        tests=tests,
        settings=settings,
        internals=True,
        flags=["-DKLN_CONTRACTS"],
        plusargs=["+verilator+rand+reset+2", "+verilator+seed+1"],
    )


ALL = [
    "every_cycle_is_the_simulators",
    "mixed_requests_come_back_in_order",
    "a_lone_request_takes_one_and_the_same_time",
    "full_rounds_follow_each_other_at_once",
    "nothing_is_left_of_a_request",
]


@pytest.mark.parametrize(
    ("curve", "overrides"),
    [
        ("toy19", {}),
        pytest.param("toy17", {"cores": 1, "width": 5}, marks=pytest.mark.slow),
        pytest.param("toy13", {"cores": 3, "width": 6, "depth": 4}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_the_engines_on_a_toy_curve(curve, overrides, tmp_path):
    run_bench(make_build(curve, "stream", overrides), tmp_path, ALL)


@pytest.mark.slow
@pytest.mark.parametrize("curve", ["K-163", "K-233", "sect239k1", "K-283", "K-409", "K-571"])
def test_one_engine_matches_the_simulator_at_full_size(curve, tmp_path):
    run_bench(make_build(curve, "stream", {"cores": 1}), tmp_path, ALL[:1], requests=3)
