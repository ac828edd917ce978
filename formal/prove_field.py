"""Each multiplier, the adder, the squarer and the rotator equal their definitions."""

from dataclasses import replace

import pytest
from kleinian_builder.packages import field_package
from kleinian_builder.packages import systemverilog as sv
from kleinian_model import datapath
from kleinian_model.curves import curve_by_name
from kleinian_model.field import Field
from kleinian_model.profiles import make_build

from . import sby

TRINOMIAL = (5, 2, 0)  # its normal basis has type 2
PENTANOMIAL = (7, 3, 2, 1, 0)  # type 4
HIGH_TAP = (5, 3, 0)  # needs three folds, like the polynomial of sect239k1

JOBS = {
    "karatsuba": (PENTANOMIAL, "fast", {}),
    "karatsuba_depth_5": (HIGH_TAP, "fast", {"depth": 5, "datapath": "serial"}),
    "karatsuba_two_digits": (TRINOMIAL, "fast", {"digit": 3, "depth": 6}),
    "bit_serial": (TRINOMIAL, "small", {"digit": 1}),
    "digit_serial": (PENTANOMIAL, "small", {"digit": 3}),
    "massey_omura_type_2": (TRINOMIAL, "paper", {"digit": 2}),
    "massey_omura_type_4": (PENTANOMIAL, "paper", {"digit": 4}),
}


@pytest.mark.parametrize("name", JOBS)
def test_field_arithmetic_equals_its_definition(name, tmp_path):
    exponents, profile, overrides = JOBS[name]
    # The field modules never look at the rest of the curve.
    curve = replace(curve_by_name("toy11"), field=Field(exponents))
    build = make_build(curve, profile, overrides)
    timing = datapath.multiplier_timing(build)
    basis = [datapath.from_basis(build, 1 << i) for i in range(curve.m)]
    sources = field_package.sources(build, tmp_path)
    sources.append(sv.write_package(tmp_path, "kln_proof_pkg", [sv.array("Basis", curve.m, basis)]))
    sby.prove(
        f"field_{name}",
        "kln_field_properties",
        [*sources, sby.FORMAL / "field/kln_field_properties.sv"],
        parameters={
            "Latency": timing.latency,
            "Interval": timing.interval,
            "Modulus": curve.field.modulus,
        },
        engine=sby.INDUCTION,
        depth=timing.latency + 4,
        cover_depth=timing.latency + timing.interval + 4,
        script=["techmap", "opt -fast", "abc -g AND,XOR", "opt_clean"],
    )
