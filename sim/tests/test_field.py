"""The modules of rtl/field against the Python reference and every x86 back end."""

import random
from functools import cache, partial
from pathlib import Path

import cocotb
import kleinian
import pytest
from cocotb.clock import Clock
from cocotb.triggers import FallingEdge, Timer
from kleinian_builder.packages import field_package
from kleinian_model import datapath
from kleinian_model.curves import CURVES, KOBLITZ_CURVES
from kleinian_model.datapath import from_basis, multiplier_timing, to_basis
from kleinian_model.profiles import make_build
from kleinian_testing import bench

SQUARINGS = (0, 1, 2, 13)  # as in the harness

QUICK = [
    make_build("K-163", "fast"),
    make_build("K-163", "paper"),
    make_build("K-163", "small"),
    make_build("K-409", "fast"),
    make_build("sect239k1", "small", {"digit": 1}),
    make_build("toy13", "fast", {"digit": 5, "depth": 7}),
    make_build("toy19", "paper"),
]
ONE_CURVE_A_FIELD = {curve.m: curve for curve in reversed(CURVES)}.values()
ALL = [
    *(make_build(curve, profile) for curve in ONE_CURVE_A_FIELD for profile in ("fast", "small")),
    *(make_build(curve, "paper") for curve in KOBLITZ_CURVES),
    make_build("K-163", "fast", {"depth": 5}),
    make_build("K-163", "fast", {"depth": 6, "digit": 82}),
    make_build("K-163", "fast", {"datapath": "serial"}),
    make_build("toy11", "fast", {"digit": 1, "depth": 6}),
    make_build("toy11", "small", {"digit": 11}),
    make_build("toy11", "paper", {"digit": 11}),
    make_build("toy17", "paper", {"digit": 1}),
]
SLOW = [pytest.param(build, marks=pytest.mark.slow) for build in ALL if build not in QUICK]


@pytest.mark.parametrize("build", QUICK + SLOW, ids=lambda build: build.name)
def test_field_modules_agree_with_the_references(build, tmp_path):
    tests = ["multiplies", "clear_erases_the_product", "adds_and_squares"]
    if build.normal_basis:
        tests += ["rotates", "converts_between_bases"]
    harness = Path(__file__).with_name("kln_field_harness.sv")
    sources = [*field_package.sources(build, tmp_path), harness]
    bench.run(__file__, "kln_field_harness", sources, build=build, tests=tests)


def test_the_papers_multiplier_has_a_latency_of_nine():
    assert multiplier_timing(make_build("K-163", "paper")).latency == 9


class Backend:
    def __init__(self, name, curve):
        engine = kleinian.software(name)
        self.mul = partial(engine.field_mul, curve.name)
        self.square = partial(engine.field_square, curve.name)


@cache
def references(build):
    """The C library leaves the toy curves out."""
    backends = kleinian.backends() if build.curve in CURVES else []
    return [build.curve.field, *(Backend(name, build.curve) for name in backends)]


def elements(m, count):
    return [0, 1, 2**m - 1, 2 ** (m - 1), *(random.getrandbits(m) for _ in range(count))]


async def cycle(dut, **inputs):
    """One clock cycle. The data inputs carry noise unless they are given."""
    m = len(dut.a_i)
    idle = {"clear_i": 0, "load_a_i": 0, "start_i": 0, "to_normal_i": random.getrandbits(1)}
    noise = {"a_i": random.getrandbits(m), "b_i": random.getrandbits(m)}
    for name, value in (idle | noise | inputs).items():
        dut[name].value = value
    await FallingEdge(dut.clk_i)


async def start_clock(dut):
    Clock(dut.clk_i, 10, "ns").start()
    await FallingEdge(dut.clk_i)
    return bench.current_build()


@cocotb.test()
async def multiplies(dut):
    """Back to back and with gaps, with a loaded early wherever the multiplier allows it."""
    build = await start_clock(dut)
    timing, m = multiplier_timing(build), build.curve.m
    edges = elements(m, 0)
    pairs = [(a, b) for a in edges for b in edges]
    pairs += [
        (random.getrandbits(m), random.getrandbits(m)) for _ in range(8 + 300 // timing.interval)
    ]

    inputs, due, now = {}, {}, 0
    for a, b in pairs:
        now += random.choice((0, 0, 0, 2))
        inputs[now] = {"load_a_i": 1, "a_i": to_basis(build, a)}
        if not datapath.operands_stream(build):
            now += random.choice((0, 0, 1, 3))
        inputs.setdefault(now, {}).update(start_i=1, b_i=to_basis(build, b))
        due[now + timing.latency] = a, b
        now += timing.interval

    for now in range(max(due)):
        await cycle(dut, **inputs.get(now, {}))
        if now + 1 in due:
            product = from_basis(build, int(dut.product_o.value))
            for reference in references(build):
                assert product == reference.mul(*due[now + 1])


@cocotb.test()
async def clear_erases_the_product(dut):
    """Whatever is left in any register would reach the product in the cycles that follow."""
    build = await start_clock(dut)
    latency = multiplier_timing(build).latency
    quiet = {"a_i": 0, "b_i": 0} if datapath.operands_stream(build) else {}
    for delay in (0, 1, latency - 1):
        await cycle(dut, load_a_i=1, start_i=1)
        for _ in range(delay):
            await cycle(dut)
        for _ in range(latency):
            await cycle(dut, clear_i=1, **quiet)
        assert dut.product_o.value == 0
        await cycle(dut, start_i=1, **quiet)
        for _ in range(latency):
            assert dut.product_o.value == 0
            await cycle(dut, **quiet)


@cocotb.test()
async def adds_and_squares(dut):
    build = bench.current_build()
    field = build.curve.field
    for a in elements(field.m, 20) + [1 << i for i in range(field.m)]:
        b = random.getrandbits(field.m)
        dut.a_i.value, dut.b_i.value = to_basis(build, a), to_basis(build, b)
        await Timer(1, "ns")
        assert from_basis(build, int(dut.one_o.value)) == 1
        assert from_basis(build, int(dut.sum_o.value)) == a ^ b
        assert dut.trace_o.value == field.trace(a)
        for i, times in enumerate(SQUARINGS):
            square = from_basis(build, int(dut.squares_o[i].value))
            for reference in references(build):
                assert square == reference.square(a, times)


@cocotb.test()
async def rotates(dut):
    build = bench.current_build()
    field = build.curve.field
    for amount in range(64):
        a = random.getrandbits(field.m)
        dut.a_i.value, dut.amount_i.value = to_basis(build, a), amount
        await Timer(1, "ns")
        assert from_basis(build, int(dut.rotated_o.value)) == field.square(a, amount)


@cocotb.test()
async def converts_between_bases(dut):
    build = await start_clock(dut)
    m = build.curve.m
    for value in (2**m - 1, 1, random.getrandbits(m)):
        for to_normal, convert in ((1, to_basis), (0, from_basis)):
            await cycle(dut, start_i=1, to_normal_i=to_normal, a_i=value)
            for _ in range(m + 2):
                await cycle(dut)
            assert int(dut.value_o.value) == convert(build, value)
    for _ in range(2 * m):
        await cycle(dut)
        assert int(dut.value_o.value) == from_basis(build, value)

    await cycle(dut, start_i=1, a_i=2**m - 1)
    await cycle(dut)
    await cycle(dut)
    await cycle(dut, clear_i=1)
    for _ in range(3):
        assert dut.value_o.value == 0
        await cycle(dut)
