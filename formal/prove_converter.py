"""The converter: its clock crossing and term buffer, its reduction, its step, and its erasure."""

from pathlib import Path

import pytest
from kleinian_builder.generate import converter_sources
from kleinian_builder.packages import systemverilog as sv
from kleinian_builder.packages.converter_roms import pack
from kleinian_builder.toolchain import RTL
from kleinian_model import converter
from kleinian_model.datapath import bits_for
from kleinian_model.profiles import Build, make_build
from kleinian_model.recoding.automaton import automaton
from kleinian_model.recoding.term import Term
from kleinian_model.tau import Kleinian
from kleinian_testing.state import registers

from . import exemptions
from .generated import erased
from .sby import ABC_BMC, FORMAL, INDUCTION, ROMS_AS_LOGIC, prove

HERE = FORMAL / "converter"


@pytest.mark.parametrize("slots", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_clock_crossing_and_term_buffer(tmp_path: Path, slots: int) -> None:
    files = [
        sv.write_package(tmp_path, "kln_proof_pkg", [sv.integer("WordSlots", slots)]),
        *sorted(HERE.glob("abstract/*.sv")),
        *sorted(RTL.glob("prim/*.sv")),
        RTL / "converter/kln_term_buffer.sv",
        RTL / "converter/kln_converter.sv",
        HERE / "kln_crossing_proof.sv",
    ]
    script = ["memory_map", "opt_dff -nosdff -nodffe -keepdc", "dffunmap"]
    script += [f'techmap -map "{HERE}/ticks.v"', "select -assert-none t:*dff*"]
    name, top = f"crossing-{slots}", "kln_crossing_proof"
    prove(name, top, files, multiclock=True, cover_depth=100, script=script)


@pytest.mark.parametrize(
    "recoder, deadline", [("window", 30), pytest.param("fixed", 20, marks=pytest.mark.slow)]
)
def test_reduction(tmp_path: Path, recoder: str, deadline: int) -> None:
    build = make_build("toy11", "fast", {"recoder": recoder})
    curve, n = build.curve, build.curve.order
    image = curve.frobenius(curve.generator)
    eigenvalue = next(t for t in range(n) if curve.multiply(t, curve.generator) == image)
    twist = converter.twist(build) if recoder == "fixed" else 0
    constants = [
        sv.integer("ScalarBits", build.scalar_bits),
        sv.integer("Order", n),
        sv.integer("Eigenvalue", eigenvalue),
        sv.integer("Twist", pow(eigenvalue, twist, n)),
        sv.integer("Deadline", deadline),
    ]
    top = "kln_reduction_proof"
    files = sources(tmp_path, build, constants, top)
    prove(f"reduction-{recoder}", top, files, engine=ABC_BMC, bounded=True, depth=deadline + 1)


@pytest.mark.parametrize("width", [2, 3, 4, 5])
def test_window_step(tmp_path: Path, width: int) -> None:
    build = make_build("toy11", "fast", {"recoder": "window", "width": width})
    bits = converter.remainder_bits(build)
    digits = [
        Term(0, b, negative).value
        for negative in (False, True)
        for b in range(1 << bits_for(build.parameters.max_b + 1))
    ]
    size = 2 << bits
    constants = [
        sv.integer("Limit", 1 << bits - 2),
        sv.array("DigitValues", 2 * bits + 2, [d.y % size * size + d.x % size for d in digits]),
    ]
    top = "kln_step_proof"
    files = sources(tmp_path, build, constants, top)
    prove(f"step-{width}", top, files, engine=INDUCTION, depth=width + 3, cover_depth=20)


@pytest.mark.parametrize("curve", ["toy11", "toy13"])
def test_regular_gaps(tmp_path: Path, curve: str) -> None:
    build, top = make_build(curve, "fast", {"recoder": "window"}), "kln_gap_proof"
    files = sources(tmp_path, build, [], top)
    prove(f"gaps-{curve}", top, files, cover_depth=40)


@pytest.mark.parametrize("curve, width", [("toy11", 3), ("toy13", 5)])
def test_fixed_windows(tmp_path: Path, curve: str, width: int) -> None:
    build, top = make_build(curve, "fast", {"recoder": "fixed", "width": width}), "kln_fixed_proof"
    count, frobenius = converter.fixed_terms(build), Kleinian(0, build.curve.mu)
    values = [
        Kleinian(sign) * frobenius ** (width * j + a) * (frobenius - Kleinian(build.curve.mu)) ** b
        for j in range(count + 1)
        for sign in (1, -1)
        for a, b in converter.entries(build)
    ]
    # No sum of terms can wrap.
    bits = (count * max(abs(part) for v in values for part in (v.x, v.y))).bit_length() + 2
    deadline = count * width // automaton(width).places + 6
    constants = [
        sv.integer("MaxNorm", converter.reducer(build).max_norm),
        sv.integer("Deadline", deadline),
        sv.integer("ValueBits", bits),
        sv.array("TermValues", 2 * bits, [pack((v.y, bits), (v.x, bits)) for v in values]),
    ]
    files = sources(tmp_path, build, constants, top)
    prove(f"fixed-{curve}", top, files, engine=ABC_BMC, bounded=True, depth=deadline + 1)


def test_two_places_a_cycle(tmp_path: Path) -> None:
    build, top = make_build("K-163", "fast", {"recoder": "fixed"}), "kln_division_proof"
    prove("division", top, sources(tmp_path, build, [], top), engine=INDUCTION, depth=2)


@pytest.mark.parametrize("recoder, width", [("window", 3), ("fixed", 5), ("block", 4)])
def test_expander_erasure(tmp_path: Path, recoder: str, width: int) -> None:
    build = make_build("toy11", "fast", {"recoder": recoder, "width": width})
    top = "kln_expander_erasure_proof"
    files = sources(tmp_path, build, [], top)
    state = registers("kln_expander", files[:-1])
    files.append(erased(tmp_path, "dut", state, exemptions.kept_by_the_expander(build)))
    prove(
        f"expander-erasure-{recoder}", top, files, engine=INDUCTION, depth=9, script=ROMS_AS_LOGIC
    )


def sources(directory: Path, build: Build, constants: list[str], top: str) -> list[Path]:
    return [
        *converter_sources(build, directory),
        sv.write_package(directory, "kln_proof_pkg", constants),
        HERE / f"{top}.sv",
    ]
