"""Drives kln_stream_engines from cocotb, as the front end does. kln_stream_pkg has the layouts."""

from collections import deque

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import FallingEdge
from kleinian_model.commands import Error, Operand
from kleinian_model.datapath import bits_for

READ_LATENCY = 6
_FIELDS = {Operand.PX: 0, Operand.PY: 1, Operand.QX: 2, Operand.BLIND: 2, Operand.QY: 3}
_FIRST_SCALAR_FIELD = 4


class StreamPort:
    """Submits what is in `waiting`, and collects (error, point) into `results`, cycle by cycle."""

    def __init__(self, dut, build, converter_period=10):
        self.dut, self.build = dut, build
        self.index_bits = bits_for(build.words)
        self.waiting, self.results, self.finished_at = deque(), [], []
        self.collects, self.cycle = True, 0
        self.idle = self.room = False
        self._restart()
        cocotb.start_soon(Clock(dut.clk_i, 10, "ns", impl="gpi").start())
        cocotb.start_soon(Clock(dut.conv_clk_i, converter_period, "ns", impl="gpi").start())

    def _restart(self):
        self._writer, self._reader = self._write(), self._read()

    async def flush(self, reset=False):
        """One cycle of reset or of cancel."""
        self.waiting.clear()
        self._restart()
        self.dut.rst_i.value = reset
        self.dut.front_i.value = int(not reset) << len(self.dut.front_i) - 1
        await FallingEdge(self.dut.clk_i)
        self.dut.rst_i.value = 0
        self._sample()

    async def reset(self):
        await FallingEdge(self.dut.clk_i)
        await self.flush(reset=True)
        await self.until(lambda: self.idle)

    async def until(self, condition, limit=200_000):
        for _ in range(limit):
            if condition():
                return
            await self.tick()
        raise TimeoutError(f"still waiting after {limit} cycles")

    async def run(self, requests):
        start = len(self.results)
        self.waiting.extend(requests)
        await self.until(lambda: len(self.results) == start + len(requests))
        return self.results[start:]

    async def tick(self):
        (write, commit), (read, pop) = next(self._writer), next(self._reader)
        order = (write << 6 | commit) << self.index_bits + 1 | read
        self.dut.front_i.value = order << 1 | pop
        await FallingEdge(self.dut.clk_i)
        self.cycle += 1
        self._sample()

    def _sample(self):
        answer = int(self.dut.front_o.value)
        self.word, self.outcome = answer & 0xFFFF_FFFF, answer >> 32 & 0x1F
        self.room, self.idle = bool(answer >> 38 & 1), bool(answer >> 39)

    def _write(self):
        while True:
            while not (self.waiting and self.room):
                yield 0, 0
            command, operands, scalars = self.waiting.popleft()
            rows = {_FIELDS[operand]: operands[operand] for operand in command.row.operands}
            coordinates = (operands[o] for o in command.row.operands if o is not Operand.BLIND)
            refused = max(coordinates) >> self.build.curve.m != 0
            for field, number in [*rows.items(), *enumerate(scalars, _FIRST_SCALAR_FIELD)]:
                for index in range(self.build.words):
                    address = (0b1000 | field) << self.index_bits | index
                    yield address << 32 | number >> 32 * index & 0xFFFF_FFFF, 0
            yield 0, 0b10_0000 | command << 1 | refused
            yield 0, 0

    def _read(self):
        words = self.build.words
        reads = [element << self.index_bits | i for element in (0, 1) for i in range(words)]
        while True:
            while not (self.collects and self.outcome >> 4):
                yield 0, 0
            error, infinity = Error(self.outcome >> 1 & 7), self.outcome & 1
            self.finished_at.append(self.cycle)
            seen = []
            for n, read in enumerate(reads + [0] * (READ_LATENCY - 1)):
                yield read, n == len(reads) - 1
                seen.append(self.word)
            both = sum(word << 32 * n for n, word in enumerate(seen[READ_LATENCY - 1 :]))
            point = divmod(both, 1 << 32 * words)[::-1]
            if error or infinity:
                assert point == (0, 0), "the words of a result that is not a point came out"
                point = None
            self.results.append((error, point))
