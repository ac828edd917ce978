"""kln_fap runs compiled field formulas, against each back end of the software library."""

import random
from pathlib import Path

import cocotb
import kleinian
import pytest
from cocotb.clock import Clock
from cocotb.triggers import FallingEdge
from kleinian_builder.generate import engine_sources
from kleinian_microcode import isa
from kleinian_microcode.compiler import compile_build, compile_code
from kleinian_microcode.formula import Code
from kleinian_microcode.machine import Machine
from kleinian_microcode.programs import WIPE
from kleinian_microcode.programs.arithmetic import inverse
from kleinian_model import datapath
from kleinian_model.commands import Operand
from kleinian_model.profiles import make_build
from kleinian_testing import bench


async def evaluate(dut, build, formula, a, b):
    machine = Machine(build)
    code = Code(machine)
    with code.block(WIPE, "test") as block:
        block.result(*formula(machine, block.operand(Operand.PX), block.operand(Operand.PY)))
        block.go(isa.Flow.DONE)
    words = [
        w for word in compile_code(code).words for w in [word] + [isa.Instruction()] * word.pause
    ]
    sizes, arrivals, results = compile_build(build).sizes, {}, {}
    for cycle, word in enumerate(words):
        dut.word_i.value = isa.encode(word, sizes)
        await FallingEdge(dut.clk_i)
        if word.transfer is isa.Transfer.FETCH:
            arrivals[cycle + machine.transfer_latency] = (a, b)[word.slot]
        if word.transfer is isa.Transfer.STORE:
            results[word.slot] = datapath.from_basis(build, int(dut.tap_o.value))
        dut.operand_i.value = datapath.to_basis(build, arrivals.get(cycle, 0))
    return results[0], results[1]


@cocotb.test()
async def formulas_agree_with_every_back_end(dut):
    build, rng = bench.current_build(), random.Random(cocotb.RANDOM_SEED)
    name, m = build.curve.name, build.curve.m
    Clock(dut.clk_i, 10, "ns", impl="gpi").start()
    dut.word_i.value, dut.clear_i.value = 0, 1
    await FallingEdge(dut.clk_i)
    await FallingEdge(dut.clk_i)
    dut.clear_i.value = 0

    for backend in kleinian.backends():
        library = kleinian.software(backend)
        for a, b in [(rng.getrandbits(m), rng.getrandbits(m)), (2**m - 1, 1), (0, 2 ** (m - 1))]:
            times = rng.randrange(1, 64)
            found = await evaluate(dut, build, lambda _, x, y: (x * y + y * y, x + y), a, b)
            assert found == (library.field_mul(name, a ^ b, b), a ^ b)
            found = await evaluate(
                dut, build, lambda on, x, y, n=times: (inverse(on, x), y.frobenius(n)), a, b
            )
            assert found == (library.field_invert(name, a), library.field_square(name, b, times))


@pytest.mark.parametrize(
    "profile", ["small", *(pytest.param(p, marks=pytest.mark.slow) for p in ("fast", "paper"))]
)
def test_fap(tmp_path, profile):
    build = make_build("K-163", profile)
    sources = [*engine_sources(build, tmp_path), Path(__file__).with_name("kln_fap_harness.sv")]
    bench.run(__file__, "kln_fap_harness", sources, build=build)
