"""A cocotb master for kln_wishbone_top, with the calls of cocotbext-axi's masters."""

import random
from types import SimpleNamespace

import cocotb
from cocotb.triggers import Lock, RisingEdge
from cocotbext.axi import AxiResp

from .bus_host import AT

_READABLE = [AT["id"], AT["curve"], AT["status"], AT["x"]]


class WishboneMaster:
    """With the chance `unrest`, it waits before a transfer, or begins a read and gives it up."""

    def __init__(self, dut, unrest):
        self.dut, self.unrest, self.lock = dut, unrest, Lock()
        self.dut.s_wb_cyc.value = self.dut.s_wb_stb.value = 0
        cocotb.start_soon(self._watch())

    async def _watch(self):
        while True:
            await RisingEdge(self.dut.clk_i)
            answers = int(self.dut.s_wb_ack.value) + int(self.dut.s_wb_err.value)
            assert answers <= int(self.dut.s_wb_cyc.value) & int(self.dut.s_wb_stb.value)

    async def read(self, address, size):
        data, response = await self._block(address, bytes(size), write=False)
        return SimpleNamespace(data=data, resp=response)

    async def write(self, address, data):
        return SimpleNamespace(resp=(await self._block(address, data, write=True))[1])

    async def _block(self, address, data, write):
        lead = address % 4
        value, chosen = int.from_bytes(data, "little") << 8 * lead, 2 ** len(data) - 1 << lead
        answer, response = b"", AxiResp.OKAY
        async with self.lock:
            for at in range(0, lead + len(data), 4):
                while random.random() < self.unrest / 2:
                    await self.transfer(random.choice(_READABLE), patience=random.randrange(1, 8))
                while random.random() < self.unrest:
                    await self.rest()
                word = value >> 8 * at & 0xFFFFFFFF if write else None
                failed = await self.transfer(address - lead + at, word, chosen >> at & 15)
                response = AxiResp.SLVERR if failed else response
                answer += int(self.dut.s_wb_dat_r.value).to_bytes(4, "little")
            self.dut.s_wb_cyc.value = self.dut.s_wb_stb.value = 0
        return answer[lead : lead + len(data)], response

    async def transfer(self, address, word=None, select=15, patience=1_000_000):
        """Whether it ended with ERR; None if it was given up after `patience` cycles."""
        self._drive(1, 1, word is not None, address // 4, word or 0, select)
        for _ in range(patience):
            await RisingEdge(self.dut.clk_i)
            if self.dut.s_wb_ack.value or self.dut.s_wb_err.value:
                return bool(self.dut.s_wb_err.value)
        await self.rest()
        return None

    async def rest(self):
        """One cycle of a wait state, of a free bus, or of a strobe that is for another slave."""
        cyc, stb = random.choice([(1, 0), (0, 0), (0, 1)])
        self._drive(cyc, stb, *map(random.getrandbits, (1, 10, 32, 4)))
        await RisingEdge(self.dut.clk_i)

    def _drive(self, *values):
        for name, value in zip(("cyc", "stb", "we", "adr", "dat_w", "sel"), values, strict=True):
            getattr(self.dut, f"s_wb_{name}").value = int(value)
