"""A cocotb host for the top level of any bus, which idles and holds responses back at random."""

import logging
import random

import cocotb
from cocotb.clock import Clock
from cocotb.handle import (
    ArrayObject,
    HierarchyArrayObject,
    HierarchyObject,
    LogicArrayObject,
    PackedObject,
)
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import ApbBus, ApbMaster, AxiLiteBus, AxiLiteMaster, AxiResp
from kleinian_model.commands import Command, Error

from . import bench
from .bus_host import AT, CLEAR, COLLECT, unpack
from .wishbone_master import WishboneMaster

CORE_PERIOD_PS = 10_000


def pauses(share):
    while True:
        yield random.random() < share


def signals(scope, skipping):
    """Those of a word or more, outside the scopes and signals with these names."""
    for child in scope:
        if child._name.partition("[")[0] in skipping:
            continue
        if isinstance(child, HierarchyObject | HierarchyArrayObject | ArrayObject):
            yield from signals(child, skipping)
        elif isinstance(child, LogicArrayObject | PackedObject) and len(child) >= 32:
            yield child


class Bus:
    def __init__(self, dut):
        self.dut = dut
        self.build = bench.current_build()
        self.size = 4 * self.build.words
        self.product = Command.LADDER if Command.LADDER in self.build.commands else Command.REGULAR
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.WARNING)

    @classmethod
    async def start(cls, dut, converter_period_ps=CORE_PERIOD_PS, idle=0.3):
        """Without a period, the converter's clock stands still."""
        bus = cls(dut)
        dut.rst_i.value = 1
        Clock(dut.clk_i, CORE_PERIOD_PS, "ps", impl="gpi").start()
        if converter_period_ps:
            Clock(dut.conv_clk_i, converter_period_ps, "ps", impl="gpi").start()
        await ClockCycles(dut.clk_i, 2)
        if dut._name == "kln_apb_top":
            bus.master = ApbMaster(ApbBus.from_prefix(dut, "s_apb"), dut.clk_i, dut.rst_i)
            channels = [bus.master]
        elif dut._name == "kln_wishbone_top":
            bus.master, channels = WishboneMaster(dut, idle), []
        else:
            bus.master = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk_i, dut.rst_i)
            write, read = bus.master.write_if, bus.master.read_if
            channels = [write.aw_channel, write.w_channel, write.b_channel]
            channels += [read.ar_channel, read.r_channel]
        for channel in channels if idle else ():
            channel.set_pause_generator(pauses(idle))
        await bus.reset()
        await bus.write("control", CLEAR)
        return bus

    async def reset(self):
        self.dut.rst_i.value = 1
        await ClockCycles(self.dut.clk_i, 2)
        self.dut.rst_i.value = 0
        await RisingEdge(self.dut.clk_i)

    async def read(self, where, size=4, response=AxiResp.OKAY):
        answer = await self.master.read(AT.get(where, where), size)
        assert answer.resp == response
        return int.from_bytes(answer.data, "little")

    async def write(self, where, value, size=4, response=AxiResp.OKAY):
        answer = await self.master.write(AT.get(where, where), value.to_bytes(size, "little"))
        assert answer.resp == response

    async def status(self):
        return unpack("status", await self.read("status"))

    async def refusal(self):
        """Reads and clears it."""
        refusal = (await self.status())["refusal"]
        await self.write("control", CLEAR)
        return Error(refusal)

    async def fill(self, **numbers):
        for name, value in numbers.items():
            await self.write(name, value, self.size)

    async def submit(self, command, **numbers):
        await self.fill(**numbers)
        await self.write("command", command)

    async def until(self, field, value=1):
        while (status := await self.status())[field] != value:
            await ClockCycles(self.dut.clk_i, 20)
        return status

    async def coordinates(self):
        return await self.read("x", self.size), await self.read("y", self.size)

    async def collect(self):
        """A point, None for infinity, or an Error."""
        status = await self.until("done")
        point = await self.coordinates()
        await self.write("control", COLLECT)
        if status["error"] or status["infinity"]:
            assert point == (0, 0)
            return Error(status["error"]) or None
        return point


def test(**options):
    return cocotb.test(timeout_time=20, timeout_unit="ms", **options)


test.__test__ = False
