"""kln_converter against the Python recoders, which microcode/tests holds to the group law."""

import random

import cocotb
import pytest
from cocotb.clock import Clock
from cocotb.handle import ArrayObject, HierarchyObject, LogicArrayObject, LogicObject
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge, with_timeout
from kleinian_builder.generate import converter_sources
from kleinian_model.converter import max_a, max_b, terms
from kleinian_model.datapath import bits_for
from kleinian_model.profiles import make_build
from kleinian_testing import bench

CORE_PERIOD = 10_000  # ps
CONVERTER_PERIODS = [1_306, 7_342, 10_000, 10_014, 23_170, 61_302]


class Converter:
    def __init__(self, dut):
        self.dut, self.build = dut, bench.current_build()
        self.random = random.Random(cocotb.RANDOM_SEED)
        self.modes = [False, True] if self.build.parameters.recoder == "window" else [False]
        self.a_bits = bits_for(max_a(self.build) + 1)
        self.b_bits = bits_for(max_b(self.build) + 1)
        self.times = []  # of each term received

    async def start(self, period=CORE_PERIOD):
        dut = self.dut
        dut.flush_i.value = dut.scalar_valid_i.value = dut.term_ready_i.value = 0
        Clock(dut.clk_i, CORE_PERIOD, "ps", impl="gpi").start()
        Clock(dut.conv_clk_i, period, "ps", impl="gpi").start()
        await self.pulse(dut.rst_i)
        return self

    async def pulse(self, signal):
        await FallingEdge(self.dut.clk_i)
        self.dut.scalar_valid_i.value = 0
        signal.value = 1
        await FallingEdge(self.dut.clk_i)
        signal.value = 0
        assert self.dut.busy_o.value and not self.dut.term_valid_o.value
        await with_timeout(FallingEdge(self.dut.busy_o), 1, "ms")
        await RisingEdge(self.dut.clk_i)

    async def send(self, requests, idle=0.0):
        dut = self.dut
        for k, regular in requests:
            for index in reversed(range(self.build.words)):
                if self.random.random() < idle:
                    dut.scalar_valid_i.value = 0
                    await ClockCycles(dut.clk_i, self.random.randrange(1, 60))
                dut.scalar_word_i.value = k >> 32 * index & 0xFFFFFFFF
                dut.scalar_regular_i.value = regular
                dut.scalar_valid_i.value = 1
                await self.edge_with(dut.scalar_ready_o)
        dut.scalar_valid_i.value = dut.scalar_word_i.value = 0

    async def edge_with(self, signal):
        await RisingEdge(self.dut.clk_i)
        while not signal.value:
            await RisingEdge(signal)
            await RisingEdge(self.dut.clk_i)

    async def receive(self, requests, stall=0.0):
        dut = self.dut
        for k, regular in requests:
            for term in terms(self.build, k, regular):
                if stall and self.random.random() < stall:
                    dut.term_ready_i.value = 0
                    await ClockCycles(dut.clk_i, self.random.choice([1, 1, 2, 7, 40]))
                dut.term_ready_i.value = 1
                await self.edge_with(dut.term_valid_o)
                self.times.append(get_sim_time("ps"))
                flags = term.last << 2 | term.empty << 1 | term.negative
                expected = (flags << self.b_bits | term.b) << self.a_bits | term.a
                assert int(dut.term_o.value) == expected, f"{k:#x} {regular=} {term}"
        dut.term_ready_i.value = 0

    async def convert(self, requests, idle=0.0, stall=0.0):
        cocotb.start_soon(self.send(requests, idle))
        await with_timeout(self.receive(requests, stall), len(requests), "ms")

    def requests(self, count):
        return [
            (self.random.getrandbits(self.build.scalar_bits), self.random.choice(self.modes))
            for _ in range(count)
        ]

    def edge_scalars(self):
        n, top = self.build.curve.order, 1 << self.build.scalar_bits
        powers = [1 << bit for bit in range(0, self.build.scalar_bits, 23)]
        return [0, 1, 2, 3, 6465, n - 1, n, n + 1, n // 2, 2 * n, top // 3, top - 1, *powers]


def state(scope):
    """The value of every signal and memory below a module."""
    values = {}
    for child in scope:
        if isinstance(child, HierarchyObject) and child._name != "u_rom":
            values |= state(child)
        elif isinstance(child, LogicObject | LogicArrayObject | ArrayObject):
            is_port = child._name.endswith("_i")
            if not is_port and not child.is_const:
                values[child._path] = str(child.value)
    return values


@cocotb.test()
async def matches_python(dut):
    converter = await Converter(dut).start(7_342)
    edges = [(k, mode) for k in converter.edge_scalars() for mode in converter.modes]
    await converter.convert(edges + converter.requests(bench.setting("scalars")))


@cocotb.test()
async def matches_python_on_every_residue(dut):
    converter = await Converter(dut).start()
    scalars = range(converter.build.curve.order + 1)
    await converter.convert([(k, mode) for k in scalars for mode in converter.modes])


@cocotb.test()
@cocotb.parametrize(period=CONVERTER_PERIODS)
async def any_clock_ratio(dut, period):
    converter = await Converter(dut).start(period)
    await converter.convert(converter.requests(8), idle=0.3, stall=0.3)


@cocotb.test()
async def runs_ahead_until_the_buffer_is_full(dut):
    converter = await Converter(dut).start(3_110)
    requests = converter.requests(40)
    sender = cocotb.start_soon(converter.send(requests))
    await ClockCycles(dut.clk_i, 6000)
    assert not sender.done()
    await with_timeout(converter.receive(requests), 10, "ms")
    two_scalars = sum(len(terms(converter.build, *r)) for r in requests[:2])
    assert converter.times[two_scalars - 1] - converter.times[0] == (two_scalars - 1) * CORE_PERIOD


@cocotb.test()
async def meets_its_cycle_budget(dut):
    """With equal clocks, from the first word offered to a term taken: both crossings included."""
    converter = await Converter(dut).start()
    first, last = [], []
    for k, _ in converter.requests(bench.setting("scalars")):
        start, converter.times = get_sim_time("ps"), []
        await converter.convert([(k, False)])
        first.append((converter.times[0] - start) // CORE_PERIOD)
        last.append((converter.times[-1] - start) // CORE_PERIOD)
    for name, cycles in ("first", first), ("last", last):
        cocotb.log.info("%s term: mean %.1f, most %d", name, sum(cycles) / len(cycles), max(cycles))
    assert max(first) <= bench.setting("first_term") and max(last) <= 335


@cocotb.test()
async def regular_mode_hides_the_scalar(dut):
    """Each scalar gives the same times, and leaves the same state behind."""
    converter = await Converter(dut).start()
    traces = []
    for k in converter.edge_scalars() + [k for k, _ in converter.requests(10)]:
        await converter.pulse(dut.flush_i)
        start, converter.times = get_sim_time("ps"), []
        await converter.convert([(k, True)])
        await ClockCycles(dut.clk_i, 12)
        traces.append(([time - start for time in converter.times], state(dut)))
    assert any(path.endswith("u_buffer.u_ram.words") for path in traces[0][1])
    assert all(trace == traces[0] for trace in traces)


@cocotb.test()
@cocotb.parametrize(period=[3_110, 23_170])
async def flush_and_reset_erase_everything(dut, period):
    converter = await Converter(dut).start(period)
    clean = state(dut)
    for _ in range(12):
        sender = cocotb.start_soon(converter.send(converter.requests(3)))
        await ClockCycles(dut.conv_clk_i, converter.random.randrange(1, 700))
        sender.cancel()
        dut.scalar_word_i.value = 0
        await converter.pulse(converter.random.choice([dut.flush_i, dut.rst_i]))
        assert state(dut) == clean
        await converter.convert(converter.requests(1))


@cocotb.test()
async def an_upset_while_idle_is_harmless(dut):
    converter = await Converter(dut).start()
    remainder, reducer = dut.u_expander.u_remainder, dut.u_expander.u_reducer
    for register in remainder.x_o, remainder.y_o, reducer.row_q, reducer.quotient_x_q:
        await ClockCycles(dut.conv_clk_i, 4, FallingEdge)
        register.value = int(register.value) ^ 1 << len(register) - 1
        await converter.convert(converter.requests(1))


def run(tmp_path, tests, curve, recoder, scalars=60, seed=1, first_term=335, **overrides):
    build = make_build(curve, "fast", {"recoder": recoder, **overrides})
    sources = converter_sources(build, tmp_path)
    bench.run(
        __file__,
        "kln_converter",
        sources,
        build=build,
        tests=tests,
        settings={"scalars": scalars, "first_term": first_term},
        internals=any("erase" in test for test in tests),
        optimize="-O1" if scalars > 1000 else "-O0",
        flags=["--x-initial", "unique"],
        plusargs=["+verilator+rand+reset+2", f"+verilator+seed+{seed}"],
    )


EVERY_RECODER = [
    "matches_python",
    "any_clock_ratio",
    "runs_ahead_until_the_buffer_is_full",
    "meets_its_cycle_budget",
    "flush_and_reset_erase_everything",
    "an_upset_while_idle_is_harmless",
]


def test_window_recoder(tmp_path):
    run(tmp_path, [*EVERY_RECODER, "regular_mode_hides_the_scalar"], "K-163", "window")


def test_fixed_recoder(tmp_path):
    """The engine's table is ready some 60 cycles after the request."""
    tests = [*EVERY_RECODER, "regular_mode_hides_the_scalar"]
    run(tmp_path, tests, "K-163", "fixed", first_term=50)


def test_block_recoder(tmp_path):
    run(tmp_path, EVERY_RECODER, "K-163", "block")


def slow(*arguments):
    return pytest.param(*arguments, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    "curve, width",
    [
        ("K-283", 5),
        ("toy19", 2),
        ("K-163", 4),
        slow("K-163", 2),
        slow("K-233", 3),
        slow("K-233", 5),
        slow("K-233", 6),
        slow("sect239k1", 5),
        slow("K-409", 5),
        slow("K-571", 5),
        slow("toy17", 6),
        slow("toy19", 5),
    ],
)
def test_other_windows(tmp_path, curve, width):
    run(tmp_path, ["matches_python"], curve, "window", width=width, seed=width)


@pytest.mark.parametrize(
    "curve, width",
    [
        ("toy19", 5),
        slow("toy17", 2),
        slow("K-163", 3),
        slow("K-163", 4),
        slow("K-233", 4),
        slow("K-233", 5),
        slow("sect239k1", 5),
        slow("K-283", 5),
        slow("K-409", 5),
        slow("K-571", 5),
    ],
)
def test_other_fixed_windows(tmp_path, curve, width):
    digit = make_build(curve, "dual").parameters.digit  # the table needs a product in each cycle
    run(tmp_path, ["matches_python"], curve, "fixed", width=width, seed=width, digit=digit)


@pytest.mark.parametrize(
    "curve, width, max_b",
    [("K-233", 2, 0), slow("K-163", 5, 6), slow("K-283", 12, 7), slow("K-571", 10, 3)],
)
def test_other_blocks(tmp_path, curve, width, max_b):
    run(tmp_path, ["matches_python"], curve, "block", width=width, max_b=max_b, seed=width)


@pytest.mark.parametrize(
    "curve, recoder, width",
    [
        ("toy11", "window", 3),
        ("toy11", "fixed", 3),
        slow("toy11", "fixed", 5),
        slow("toy11", "block", 4),
        slow("toy13", "window", 3),
        slow("toy13", "fixed", 3),
        slow("toy13", "fixed", 5),
        slow("toy13", "block", 4),
    ],
)
def test_every_scalar_of_a_toy_curve(tmp_path, curve, recoder, width):
    run(tmp_path, ["matches_python_on_every_residue"], curve, recoder, width=width)


@pytest.mark.slow
@pytest.mark.parametrize("recoder", ["window", "fixed", "block"])
def test_ten_thousand_scalars(tmp_path, recoder):
    run(tmp_path, ["matches_python"], "K-163", recoder, scalars=10_000)
