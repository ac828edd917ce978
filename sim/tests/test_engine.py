"""kln_engine against the microcode simulator, word by word, and against the affine reference."""

import random

import cocotb
import pytest
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, with_timeout
from kleinian_builder.generate import engine_sources
from kleinian_microcode.compiler import compile_build
from kleinian_microcode.machine import TABLE_BANKS
from kleinian_microcode.programs.table_first import HORNER
from kleinian_microcode.simulator import Simulator
from kleinian_model import datapath
from kleinian_model.commands import Command, Error, Operand
from kleinian_model.profiles import make_build
from kleinian_testing import bench
from kleinian_testing.engine_port import KIND_INFINITY, EnginePort
from kleinian_testing.requests_of import (
    bad_points,
    edge_scalars,
    expected,
    make_request,
    random_request,
)


class Fap:
    """The storage of one multiplier's datapath."""

    def __init__(self, fap, rom):
        self.fap, self.rom, machine = fap, rom, rom.machine
        shape = "gen_distributed" if machine.parallel else "gen_block"
        self.banks = [fap.gen_bank[bank].u_bank for bank in range(len(machine.bank_sizes))]
        self.halves = [fap.gen_table.u_table.gen_half[i] for i in (0, 1) if machine.table_depth]
        rams = [getattr(bank, shape) for bank in self.banks] + self.halves
        self.memories = [ram.u_ram.words for ram in rams]

    def file_writes(self):
        """Of the word that was issued a cycle ago."""
        found, address_bits = {}, self.rom.sizes["AddressBits"]
        for number, bank in enumerate(self.banks):
            control = int(bank.write_i.value)
            if control >> len(bank.write_i) - 1:
                found[number, control % 2**address_bits, False] = int(bank.data.value)
        return found

    def table_writes(self):
        """Of the word that was issued two cycles ago."""
        return {
            (number, int(half.address_q.value), False): int(half.data_q.value)
            for number, half in zip(TABLE_BANKS, self.halves, strict=False)
            if half.write_q.value
        }

    def check_wiped(self):
        fap, machine = self.fap, self.rom.machine
        for (bank, address, _), value in self.rom.rest.items():
            held = int(self.memories[bank][address].value)
            assert held == datapath.to_basis(machine.build, value)
        units = [fap.gen_frobenius[i].u_unit for i in range(len(machine.strides))]
        held = [fap.plain_product, fap.tap_o, fap.image, fap.entry, fap.link_o]
        held += [unit.value_o for unit in units]
        if machine.parallel:
            held.append(fap.gen_parallel.accumulator_q)
        assert not any(int(signal.value) for signal in held)


class Engine:
    def __init__(self, dut):
        self.dut, self.build = dut, bench.current_build()
        self.rom = compile_build(self.build)
        self.simulator = Simulator(self.rom)
        self.random = random.Random(cocotb.RANDOM_SEED)
        faps = [dut.u_fap] + ([dut.gen_second.u_fap] if self.rom.machine.multipliers > 1 else [])
        self.faps = [Fap(fap, self.rom) for fap in faps]
        self.port = EnginePort(dut, self.build)

    async def start(self, converter_period=7_342):
        Clock(self.dut.clk_i, 10_000, "ps", impl="gpi").start()
        Clock(self.dut.conv_clk_i, converter_period, "ps", impl="gpi").start()
        await self.interrupt(reset=True)
        return self

    async def interrupt(self, reset):
        """A reset or an abort, for one cycle."""
        await FallingEdge(self.dut.clk_i)
        self.dut.rst_i.value = reset
        self.port.drive(scalar={}, request={}, cancel=not reset)
        await FallingEdge(self.dut.clk_i)
        self.dut.rst_i.value = 0
        self.port.drive(cancel=0)
        await self.until_idle()

    async def until_idle(self):
        async def wait():
            while not (said := self.port.sample()).idle:
                assert not said.result.valid and not said.element.valid
                await FallingEdge(self.dut.clk_i)

        await with_timeout(wait(), 1, "ms")

    async def send_scalars(self, request):
        dut = self.dut
        for k, mode in zip(request.scalars, self.build.commands[request.command], strict=True):
            for index in reversed(range(self.build.words)):
                word = k >> 32 * index & 0xFFFFFFFF
                self.port.drive(scalar={"valid": 1, "mode": mode, "word": word})
                await dut.clk_i.rising_edge
                while not self.port.sample().scalar_ready:
                    await dut.clk_i.rising_edge
                await FallingEdge(dut.clk_i)
        self.port.drive(scalar={})

    async def run(self, request, head_start=0, stop_after=None):
        """Returns the error, the point, the engine cycles, and (cycle, pc, writes) of each word."""
        dut, m = self.dut, self.build.curve.m
        await FallingEdge(dut.clk_i)
        sender = cocotb.start_soon(self.send_scalars(request))
        if head_start and self.build.has_converter:
            await ClockCycles(dut.clk_i, head_start, FallingEdge)
        assert self.port.sample().request_ready
        tag = self.random.getrandbits(1)
        self.port.drive(request={"valid": 1, "tag": tag, "command": request.command})
        arrivals, results, words = {}, {}, []
        sequencer, fetched, current = dut.u_sequencer, None, None
        for cycle in range(stop_after or 10**7):
            await FallingEdge(dut.clk_i)
            if cycle == 0:
                self.port.drive(request={})
            for issued, _, writes in words[-2:]:
                for fap, found in zip(self.faps, writes, strict=True):
                    found.update(fap.file_writes() if issued == cycle - 1 else {})
                    found.update(fap.table_writes() if issued == cycle - 2 else {})
            if sequencer.issue_o.value:
                words.append((cycle, current, [{} for _ in self.faps]))
            if sequencer.advance.value:
                current = fetched = int(sequencer.pc_q.value)
            said = self.port.sample()
            assert all(s.tag == tag for s in (said.fetch, said.element, said.result) if s.valid)
            if said.fetch.valid:
                value = request.operands.get(Operand(said.fetch.index), 0)
                arrivals[cycle + self.build.operand_latency] = value
            if cycle in arrivals or cycle - 1 in arrivals:
                # Outside its one cycle an operand is noise.
                value = arrivals.get(cycle, self.random.getrandbits(m + 1))
                self.port.drive(operand={"value": value % 2**m, "too_wide": value >> m != 0})
            if said.element.valid:
                results[said.element.index] = said.element.value
            if said.result.valid:
                break
        else:
            assert stop_after, "the request never ended"
            sender.cancel()
            return None
        assert sender.done() and fetched is not None
        error = Error(said.result.error)
        point = None if error or said.result.kind == KIND_INFINITY else (results[0], results[1])
        return error, point, said.result.cycles, words

    async def check(self, request):
        """With the terms waiting, the simulator has to foresee every word, cycle and write."""
        head_start = 3 * self.build.curve.m * len(request.scalars) + 100
        error, point, cycles, words = await self.run(request, head_start)
        assert (error, point) == expected(self.build.curve, request)
        model = self.simulator.run(request.command, request.operands, request.scalars)
        assert (model.error, model.point, model.engine_cycles) == (error, point, cycles)
        assert [pc for _, pc, _ in words] == [step.pc for step in model.trace]
        # Collecting a scalar into rows takes a cycle for each term, before the count starts.
        timed = [
            i for i, s in enumerate(model.trace) if s.counted or request.command != Command.ROWS
        ]
        assert len({words[i][0] - model.trace[i].cycle for i in timed}) == 1
        for (_, pc, all_writes), step in zip(words, model.trace, strict=True):
            for writes, foreseen in zip(all_writes, step.all_writes, strict=True):
                assert writes.keys() == foreseen.keys(), pc
                for register, value in foreseen.items():
                    if value is not None:
                        assert writes[register] == datapath.to_basis(self.build, value), pc
        await self.check_wiped()

    async def check_wiped(self):
        await FallingEdge(self.dut.clk_i)
        await self.until_idle()
        await ClockCycles(self.dut.clk_i, self.rom.machine.product_latency + 2, FallingEdge)
        for fap in self.faps:
            fap.check_wiped()
        scalars, issue = self.dut.u_scalars, self.dut.u_scalars.u_issue
        held = [self.dut.flag, issue.head_q, issue.position_q, issue.stages_o, issue.last_bit_o]
        if self.build.table_first:
            held.append(scalars.gen_converter.gen_windows.u_windows.windows_q)
        assert not any(int(signal.value) for signal in held)


@cocotb.test()
async def every_command_runs_as_the_simulator_says(dut):
    engine = await Engine(dut).start()
    for command in engine.build.commands:
        if command.name in bench.setting("skip"):
            continue
        for _ in range(bench.setting("runs")):
            await engine.check(random_request(engine.build, command, engine.random))


@cocotb.test()
async def edge_scalars_and_bad_points_run_as_the_simulator_says(dut):
    engine = await Engine(dut).start()
    build = engine.build
    for command, scalars in build.commands.items():
        if len(scalars) == 1:
            for k in edge_scalars(build):
                await engine.check(make_request(command, [k], build.curve.generator))
        for point, _ in bad_points(build.curve) if command != Command.DECOMPRESS else []:
            ks = [engine.random.getrandbits(build.scalar_bits) for _ in scalars]
            await engine.check(make_request(command, ks, point, build.curve.generator))


@cocotb.test()
async def a_gap_too_long_for_one_pass_is_swept_in_several(dut):
    engine = await Engine(dut).start()
    build = engine.build
    # tau divides 2, so the second term of 2^i + 1 lies at least i places on.
    if Command.KLEINIAN in build.commands and build.curve.m > 100:
        for k in (2**13 + 1, 2**24 + 1, 2**70 + 1):
            await engine.check(make_request(Command.KLEINIAN, [k], build.curve.generator))


@cocotb.test()
async def rows_runs_again_after_an_exceptional_addition(dut):
    engine = await Engine(dut).start()
    build = engine.build
    if Command.ROWS in build.commands and build.curve.m <= 13:  # beyond that they are too rare
        requests = (make_request(Command.ROWS, [k], build.curve.generator) for k in range(1, 2**16))
        again = engine.rom.labels["rows.again"]
        await engine.check(
            next(r for r in requests if again in (s.pc for s in engine.simulator.run(*r).trace))
        )


@cocotb.test()
@cocotb.parametrize(period=[1_306, 10_014, 61_302])
async def late_terms_only_cost_time(dut, period):
    engine = await Engine(dut).start(period)
    for command in engine.build.commands:
        request = random_request(engine.build, command, engine.random)
        error, point, _, _ = await engine.run(request)
        assert (error, point) == expected(engine.build.curve, request)


@cocotb.test()
async def a_late_window_makes_the_additions_run_again_and_once_only(dut):
    engine = await Engine(dut).start(converter_period=61_302)
    if engine.build.table_first:
        build, paths = engine.build, set()
        for _ in range(3):
            request = random_request(build, Command.REGULAR, engine.random)
            error, point, _, words = await engine.run(request)
            assert (error, point) == expected(build.curve, request)
            paths.add(tuple(pc for _, pc, _ in words))
            await engine.check_wiped()
        (path,) = paths
        assert path.count(engine.rom.labels[HORNER]) == 2


@cocotb.test()
async def constant_time_programs_take_one_path(dut):
    engine = await Engine(dut).start()
    build = engine.build
    for command in (command for command in build.commands if command.row.secret):
        requests = [make_request(command, [k], build.curve.generator) for k in edge_scalars(build)]
        requests += [random_request(build, command, engine.random) for _ in range(3)]
        paths = set()
        for request in requests:
            *_, words = await engine.run(request, 3 * build.curve.m + 100)
            paths.add(tuple((cycle, pc) for cycle, pc, _ in words))
        assert len(paths) == 1


@cocotb.test()
async def an_abort_or_a_reset_wipes_everything(dut):
    engine = await Engine(dut).start()
    for command in engine.build.commands:
        for reset in (False, True):
            request = random_request(engine.build, command, engine.random)
            length = engine.simulator.run(command, request.operands, request.scalars).cycles
            await engine.run(request, stop_after=engine.random.randrange(1, length))
            await engine.interrupt(reset)
            await engine.check_wiped()
        await engine.check(request)


def run(tmp_path, build, tests=None, runs=2, skip=()):
    bench.run(
        __file__,
        "kln_engine",
        engine_sources(build, tmp_path),
        build=build,
        tests=tests,
        settings={"runs": runs, "skip": skip},
        internals=True,
    )


@pytest.mark.parametrize(
    ("curve", "profile", "overrides"),
    [
        ("toy17", "fast", {}),
        ("toy19", "dual", {}),
        ("toy11r", "fast", {}),
        pytest.param("toy17", "fast", {"recoder": "window"}, marks=pytest.mark.slow),
        ("toy13", "paper", {}),
        ("toy11", "small", {}),
        pytest.param("toy11", "small", {"base_window": 5}, marks=pytest.mark.slow),
        pytest.param("toy13", "paper", {"base_window": 4}, marks=pytest.mark.slow),
        pytest.param("toy19", "small", {"recoder": "window"}, marks=pytest.mark.slow),
        pytest.param("toy19", "fast", {"recoder": "block", "digit": 7}, marks=pytest.mark.slow),
        pytest.param("toy17", "paper", {"datapath": "parallel"}, marks=pytest.mark.slow),
        pytest.param("toy11", "paper", {"recoder": "window"}, marks=pytest.mark.slow),
        pytest.param("toy13", "fast", {"depth": 6}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_engine_on_a_toy_curve(tmp_path, curve, profile, overrides):
    run(tmp_path, make_build(curve, profile, overrides))


@pytest.mark.parametrize(
    ("curve", "profile", "skip"),
    [
        pytest.param("K-163", "fast", (), marks=pytest.mark.slow),
        pytest.param("K-163", "paper", ("LADDER",), marks=pytest.mark.slow),
        pytest.param("K-163", "dual", (), marks=pytest.mark.slow),
        pytest.param("B-163", "fast", (), marks=pytest.mark.slow),
        pytest.param("K-283", "fast", (), marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_engine_follows_the_simulator_at_full_size(tmp_path, curve, profile, skip):
    tests = [
        "every_command_runs_as_the_simulator_says",
        "a_gap_too_long_for_one_pass_is_swept_in_several",
    ]
    run(tmp_path, make_build(curve, profile), tests, runs=1, skip=skip)
