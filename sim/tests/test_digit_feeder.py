"""kln_digit_feeder against the model's odd digits."""

import random

import cocotb
import pytest
from cocotb.clock import Clock
from cocotb.triggers import FallingEdge
from kleinian_builder.packages import config_package, converter_package
from kleinian_builder.toolchain import RTL
from kleinian_model.profiles import make_build
from kleinian_model.recoding.odd_digits import odd_digits
from kleinian_testing import bench

BUILD = make_build("toy11", "paper", {"max_b": 7})  # for the width of a term's b


async def pulse(dut, signal):
    signal.value = 1
    await FallingEdge(dut.clk_i)
    signal.value = 0


@cocotb.test()
async def the_terms_are_the_models_at_any_pace(dut):
    rng, bits = random.Random(cocotb.RANDOM_SEED), BUILD.scalar_bits
    a_bits = len(dut.term_o) - 6
    Clock(dut.clk_i, 10, "ns").start()
    await FallingEdge(dut.clk_i)
    await pulse(dut, dut.clear_i)
    for k in [0, 1, 2**bits - 2, 2**bits - 1, *(rng.getrandbits(bits) for _ in range(50))]:
        assert not dut.valid_o.value
        dut.scalar_i.value = k
        await pulse(dut, dut.start_i)
        for term in odd_digits(k, bits, int(dut.Width.value)):
            if rng.getrandbits(1):
                await FallingEdge(dut.clk_i)
            packed = term.last << 5 | term.empty << 4 | term.negative << 3 | term.b
            assert (dut.valid_o.value, dut.term_o.value) == (1, packed << a_bits)
            await pulse(dut, dut.ready_i)


@pytest.mark.parametrize("width", [4, pytest.param(3, marks=pytest.mark.slow)])
def test_digit_feeder(tmp_path, width):
    written = config_package.write(BUILD, tmp_path) + converter_package.write(BUILD, tmp_path)
    sources = [
        *(p for p in written if p.stem.endswith("_pkg")),
        RTL / "control/kln_digit_feeder.sv",
    ]
    bench.run(__file__, "kln_digit_feeder", sources, parameters={"Width": width})
