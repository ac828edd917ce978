"""The converter: its clock crossing and term buffer, its reduction, its step, and its erasure."""

from pathlib import Path

import pytest
from kleinian_builder.generate import converter_sources
from kleinian_builder.packages import systemverilog as sv
from kleinian_builder.toolchain import RTL
from kleinian_model import converter
from kleinian_model.datapath import bits_for
from kleinian_model.profiles import Build, make_build
from kleinian_model.recoding.term import Term
from kleinian_testing.state import registers

from . import exemptions
from .generated import erased
from .sby import ABC_BMC, FORMAL, INDUCTION, ROMS_AS_LOGIC, prove

HERE = FORMAL / "converter"


def test_clock_crossing_and_term_buffer() -> None:
    files = [
        *sorted(HERE.glob("abstract/*.sv")),
        *sorted(RTL.glob("prim/*.sv")),
        RTL / "converter/kln_term_buffer.sv",
        RTL / "converter/kln_converter.sv",
        HERE / "kln_crossing_proof.sv",
    ]
    script = ["memory_map", "opt_dff -nosdff -nodffe -keepdc", "dffunmap"]
    script += [f'techmap -map "{HERE}/ticks.v"', "select -assert-none t:*dff*"]
    prove("crossing", "kln_crossing_proof", files, multiclock=True, cover_depth=100, script=script)


def test_reduction(tmp_path: Path) -> None:
    build, deadline = make_build("toy11", "fast"), 30
    curve, n = build.curve, build.curve.order
    image = curve.frobenius(curve.generator)
    eigenvalue = next(t for t in range(n) if curve.multiply(t, curve.generator) == image)
    constants = [
        sv.integer("ScalarBits", build.scalar_bits),
        sv.integer("Order", n),
        sv.integer("Eigenvalue", eigenvalue),
        sv.integer("Deadline", deadline),
    ]
    top = "kln_reduction_proof"
    files = sources(tmp_path, build, constants, top)
    prove("reduction", top, files, engine=ABC_BMC, bounded=True, depth=deadline + 1)


@pytest.mark.parametrize("width", [2, 3, 4, 5])
def test_window_step(tmp_path: Path, width: int) -> None:
    build = make_build("toy11", "fast", {"width": width})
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
    build, top = make_build(curve, "fast"), "kln_gap_proof"
    files = sources(tmp_path, build, [], top)
    prove(f"gaps-{curve}", top, files, cover_depth=40)


@pytest.mark.parametrize("profile", ["fast", "paper"])
def test_expander_erasure(tmp_path: Path, profile: str) -> None:
    build, top = make_build("toy11", profile), "kln_expander_erasure_proof"
    files = sources(tmp_path, build, [], top)
    state = registers("kln_expander", files[:-1])
    files.append(erased(tmp_path, "dut", state, exemptions.kept_by_the_expander(build)))
    prove(
        f"expander-erasure-{profile}", top, files, engine=INDUCTION, depth=9, script=ROMS_AS_LOGIC
    )


def sources(directory: Path, build: Build, constants: list[str], top: str) -> list[Path]:
    return [
        *converter_sources(build, directory),
        sv.write_package(directory, "kln_proof_pkg", constants),
        HERE / f"{top}.sv",
    ]
