"""A cocotb host for kln_stream_top: the register bus, and a source and a sink that pause."""

import cocotb
from cocotb.triggers import RisingEdge
from cocotbext.axi import AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource

from . import packets
from .bus_bench import Bus, pauses


class Streams(Bus):
    @classmethod
    async def start(cls, dut, idle=0.3, **options):
        dut.s_axis_tvalid.value = dut.m_axis_tready.value = 0
        self = await super().start(dut, idle=idle, **options)
        self.source, self.sink = (
            end(AxiStreamBus.from_prefix(dut, prefix), dut.clk_i, dut.rst_i, byte_size=32)
            for end, prefix in ((AxiStreamSource, "s_axis"), (AxiStreamSink, "m_axis"))
        )
        self.pace(idle, idle)
        cocotb.start_soon(self._watch())
        return self

    def pace(self, idle, back_pressure):
        """The share of cycles in which the source, and the sink, pause."""
        for end, share in ((self.source, idle), (self.sink, back_pressure)):
            end.set_pause_generator(pauses(share) if 0 < share < 1 else None)
            end.pause = share == 1

    def send(self, words):
        """One frame: TLAST comes with its last word."""
        self.source.send_nowait(AxiStreamFrame(list(words)))

    async def frame(self):
        return list((await self.sink.recv()).tdata)

    async def results(self):
        return packets.results(self.build, await self.frame())

    async def _watch(self):
        """A word on offer stays until it is taken, and nothing shows on the port in between."""
        dut, waiting = self.dut, None
        while True:
            await RisingEdge(dut.clk_i)
            offer = [int(s.value) for s in (dut.m_axis_tvalid, dut.m_axis_tlast, dut.m_axis_tdata)]
            assert waiting in (None, offer) and (offer[0] or offer == [0, 0, 0])
            waiting = (
                offer if offer[0] and not (dut.m_axis_tready.value or dut.rst_i.value) else None
            )
