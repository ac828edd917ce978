"""The Wishbone port, with the stub in the engine's place: wait states and aborted cycles."""

import itertools
import random
from pathlib import Path

import pytest
from cocotb.triggers import RisingEdge
from kleinian_model.commands import Command, Error
from kleinian_model.profiles import make_build
from kleinian_testing import bench, bus_bench, bus_stub
from kleinian_testing.bus_bench import Bus
from kleinian_testing.bus_host import AT, COLLECT

NOWHERE = 0xFFC


@bus_bench.test()
async def no_answer_to_an_aborted_cycle_reaches_the_next(dut):
    bus, aborted = await Bus.start(dut, idle=0), 0
    for address, patience, gap in itertools.product(
        (AT["id"], AT["x"], NOWHERE), range(1, 9), range(4)
    ):
        aborted += await bus.master.transfer(address, patience=patience) is None
        for _ in range(gap):
            await bus.master.rest()
        assert await bus.read("curve") == bus.build.curve.m
    assert aborted >= 24


@bus_bench.test()
async def an_aborted_write_takes_effect_once_and_whole(dut):
    bus = await Bus.start(dut, idle=0)
    for patience in range(1, 7):
        # Just after a collect, a write to the request window waits for the wipe.
        u, py = random.getrandbits(32), random.getrandbits(32)
        await bus.master.transfer(AT["u"], u, patience=patience)
        await bus.write("py", py)
        await bus.master.transfer(AT["command"], Command.LADDER, patience=patience)
        assert (await bus.until("done"))["pending"] == 1
        assert await bus.coordinates() == bus_stub.result(bus.build, u=u, py=py)
        await bus.master.transfer(AT["control"], COLLECT, patience=patience)
        assert await bus.refusal() == Error.NONE
        assert (await bus.status())["pending"] == 0


@bus_bench.test()
async def wait_states_start_no_access(dut):
    bus = await Bus.start(dut, idle=0)
    for _ in range(300):
        await bus.master.rest()
    assert await bus.refusal() == Error.NONE


@bus_bench.test()
async def a_restless_master_gets_its_results(dut):
    bus = await Bus.start(dut, idle=0.7)
    for _ in range(10):
        request = {name: random.getrandbits(bus.build.curve.m) for name in ("px", "py", "u")}
        await bus.submit(Command.LADDER, **request)
        assert await bus.collect() == bus_stub.result(bus.build, **request)


@bus_bench.test()
async def a_reset_in_a_cycle_leaves_no_answer_behind(dut):
    bus = await Bus.start(dut, idle=0)
    for patience in range(1, 6):
        await bus.master.transfer(AT["x"], patience=patience)
        dut.s_wb_cyc.value, dut.rst_i.value = 0, 1
        await RisingEdge(dut.clk_i)
        dut.rst_i.value = 0
        assert await bus.read("curve") == bus.build.curve.m


@pytest.mark.parametrize("module", ["test_wishbone.py", "test_front_end.py"])
def test_the_wishbone_port(module, tmp_path):
    build = make_build("K-163", "small")
    sources = bus_stub.sources(build, tmp_path)
    bench.run(
        Path(__file__).with_name(module), "kln_wishbone_top", sources, build=build, internals=True
    )
