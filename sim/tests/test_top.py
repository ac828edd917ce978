"""The whole core through its bus, against the software library, at unrelated clock ratios."""

import os
import random

import cocotb
import kleinian
import pytest
from cocotb.triggers import ClockCycles
from kleinian_builder.generate import generate
from kleinian_builder.toolchain import ROOT
from kleinian_model.commands import Command, Error
from kleinian_model.profiles import make_build
from kleinian_testing import bench, bus_bench
from kleinian_testing.bus_bench import CORE_PERIOD_PS, Bus
from kleinian_testing.bus_host import ABORT, CLEAR
from kleinian_testing.requests_of import bad_points, edge_scalars

MULTIPLICATIONS = (Command.KLEINIAN, Command.REGULAR, Command.LADDER, Command.ROWS)


class Core:
    """Submits requests, and checks each result when the queue needs its slot."""

    def __init__(self, bus):
        self.bus, self.build, self.owed = bus, bus.build, []
        self.curve, self.software = bus.build.curve.name, kleinian.software()
        self.methods = [command for command in MULTIPLICATIONS if command in self.build.commands]

    @classmethod
    async def start(cls, dut, period=CORE_PERIOD_PS, **options):
        return cls(await Bus.start(dut, None if bench.setting("single") else period, **options))

    def scalar(self):
        return random.getrandbits(self.build.scalar_bits)

    def point(self):
        return self.software.mul(self.curve, random.randrange(1, self.build.curve.order))

    async def request(self, expected, command, **numbers):
        await self.drain(keep=self.build.parameters.queue - 1)
        await self.bus.submit(command, **numbers)
        self.owed.append(expected)

    async def mul(self, command, k):
        x, y = point = self.point()
        blind = random.getrandbits(self.build.curve.m)
        expected = self.software.mul(self.curve, k, point)
        await self.request(expected, command, px=x, py=y, u=k, blind=blind)

    async def drain(self, keep=0):
        while len(self.owed) > keep:
            assert await self.bus.collect() == self.owed.pop(0)


@bus_bench.test()
async def one_product(dut):
    core = await Core.start(dut, idle=0)
    await core.mul(core.methods[0], core.scalar())
    await core.drain()


@bus_bench.test()
@cocotb.parametrize(period=[3_142, 9_974, 10_000, 16_180, 52_358])
async def every_command_is_right(dut, period):
    core = await Core.start(dut, period)
    for command in core.methods:
        await core.mul(command, core.scalar())
    u, v, p, q = core.scalar(), core.scalar(), core.point(), core.point()
    points = {"px": p[0], "py": p[1], "qx": q[0], "qy": q[1]}
    both = core.software.double_mul(core.curve, u, p, v, q)
    await core.request(both, Command.DOUBLE_MUL, u=u, v=v, **points)
    await core.request(core.software.add(core.curve, p, q), Command.ADD, **points)
    await core.request(p, Command.CHECK, **points)
    y_bit = core.build.curve.field.div(p[1], p[0]) & 1
    await core.request(p, Command.DECOMPRESS, px=p[0], py=y_bit)
    await core.drain()


@bus_bench.test()
async def edge_scalars_are_right(dut):
    core = await Core.start(dut, 7_778)
    for k in edge_scalars(core.build):
        await core.mul(core.methods[0], k)
    await core.drain()


@bus_bench.test()
async def a_bad_point_gets_its_error_and_spares_its_neighbours(dut):
    core = await Core.start(dut, 12_346)
    for (x, y), error in bad_points(core.build.curve):
        await core.request(error, core.methods[0], px=x, py=y, u=core.scalar())
        await core.mul(core.methods[0], core.scalar())
    await core.drain()


@bus_bench.test()
async def refusals_disturb_no_running_request(dut):
    core = await Core.start(dut, idle=0)
    await core.mul(Command.LADDER, core.scalar())
    if core.build.parameters.queue > 1:
        await core.bus.submit(15, u=core.scalar())
        assert await core.bus.refusal() == Error.COMMAND
    while len(core.owed) < core.build.parameters.queue:
        await core.mul(core.methods[0], core.scalar())
    await core.bus.submit(Command.LADDER, u=core.scalar(), px=1)
    assert await core.bus.refusal() == Error.QUEUE_FULL
    assert not (await core.bus.status())["done"]
    await core.drain()


@bus_bench.test()
async def the_request_after_an_abort_is_right(dut):
    core = await Core.start(dut, 27_182)
    for _ in range(3):
        await core.mul(core.methods[0], core.scalar())
        await ClockCycles(dut.clk_i, random.randrange(200))
        await core.bus.write("control", ABORT | CLEAR)
        core.owed.clear()
        await core.mul(core.methods[0], core.scalar())
        await core.drain()


def run(directory, top, build, single=False, **options):
    sources = generate(build, directory)
    options |= {"parameters": {"SingleClock": f"1'b{single:d}"}, "settings": {"single": single}}
    bench.run(__file__, top, sources, build=build, **options)


def test_the_fast_core_through_axi(tmp_path):
    run(tmp_path, "kln_top", make_build("K-163", "fast"))


def test_one_clock_through_apb(tmp_path, monkeypatch):
    monkeypatch.setenv("KLEINIAN_LIBRARY", str(ROOT / "build/host/toy/libkleinian.so"))
    run(tmp_path, "kln_apb_top", make_build("toy19", "paper"), single=True)


@pytest.mark.slow
def test_the_paper_core_through_axi(tmp_path):
    tests = ["one_product", "refusals_disturb_no_running_request"]
    run(tmp_path, "kln_top", make_build("K-163", "paper"), tests=tests)


@pytest.mark.slow
def test_waves(tmp_path):
    """`make waves` runs this, and says where the trace goes."""
    curve, profile, path = os.environ.get("KLEINIAN_WAVES", "K-163 fast -").split(maxsplit=2)
    trace = tmp_path / "kp.fst" if path == "-" else ROOT / path
    run(tmp_path, "kln_top", make_build(curve, profile), tests=["one_product"], waves=trace)
    assert trace.stat().st_size > 10_000
