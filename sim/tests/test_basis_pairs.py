"""A bilinear map is fixed by its values on pairs of basis vectors. These runs try all of them."""

from pathlib import Path

import cocotb
import pytest
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from kleinian_builder.packages import field_package
from kleinian_model.curves import CURVES, KOBLITZ_CURVES
from kleinian_model.datapath import from_basis, multiplier_timing, to_basis
from kleinian_model.profiles import make_build
from kleinian_testing import bench

ONE_CURVE_A_FIELD = {curve.m: curve for curve in reversed(CURVES)}.values()
BUILDS = [
    *(make_build(curve, profile) for curve in ONE_CURVE_A_FIELD for profile in ("fast", "small")),
    *(make_build(curve, "paper") for curve in KOBLITZ_CURVES),
]
QUICK = ("sect163k1-fast", "sect163k1-paper")


@pytest.mark.parametrize(
    "build",
    [pytest.param(b, id=b.name, marks=() if b.name in QUICK else pytest.mark.slow) for b in BUILDS],
)
def test_every_pair_of_basis_vectors_multiplies_correctly(build, tmp_path):
    timing = multiplier_timing(build)
    harness = Path(__file__).with_name("kln_basis_pairs.sv")
    bench.run(
        __file__,
        "kln_basis_pairs",
        [*field_package.sources(build, tmp_path), harness],
        build=build,
        parameters={"Latency": timing.latency, "Interval": timing.interval},
        optimize="-O1",
    )


@cocotb.test()
async def all_products_are_right(dut):
    build = bench.current_build()
    field = build.curve.field
    for k in range(field.m if build.normal_basis else 2 * field.m):
        if build.normal_basis:
            product = to_basis(build, field.mul(from_basis(build, 1), from_basis(build, 1 << k)))
        else:
            product = field.reduce(1 << k)
        dut.products_i[k].value = product
    dut.rst_i.value = 1
    Clock(dut.clk_i, 10, "ns", impl="gpi").start()
    await ClockCycles(dut.clk_i, 3)
    dut.rst_i.value = 0
    await RisingEdge(dut.done_o)
    await ClockCycles(dut.clk_i, 2)
    assert int(dut.right_o.value) == field.m**2
