"""The engine: its sequencer, constant time and the wipe."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pytest
from kleinian_builder.generate import engine_sources, generate
from kleinian_builder.packages import converter_package
from kleinian_builder.packages import systemverilog as sv
from kleinian_builder.toolchain import RTL
from kleinian_microcode.compiler import compile_build
from kleinian_model import datapath
from kleinian_model.commands import ScalarMode
from kleinian_model.profiles import PROFILES, Build, make_build
from kleinian_testing.state import Register, registers

from .control_graph import ControlGraph
from .sby import FORMAL, INDUCTION, prove
from .witness import reach_covers

HERE = FORMAL / "engine"
# A ROM has to become logic, or the induction step would start from any contents.
ROMS_AS_LOGIC = ["memory_map", "setundef -zero -undriven", "opt -fast"]


# Registers, by the ends of their paths. Any that is not listed has to agree, or to be erased.
SECRET_IN_CORE = (
    *("axil_wdata", "s_axil_rdata", "data_q", "flaw_q", "write_data_q", "scalar_word_o"),
    *("u_ram.*", "u_operands.*", "u_results.*", "rows", "operand_o", "operand_wide_o"),
    *("shift_q", "result_q", "chosen_q*", "read_data_o"),
    # The outcome, and what decides whether the result may be read and is kept.
    *("error_q*", "infinity_q", "good_o", "error_o", "choice_q", "read_q", "result_write_q"),
    *("flag_o", "range_q", "off_curve_q", "subgroup_q", "fault_q", "any_q", "parity_q"),
    *("previous_q", "last_bit_o", "position_q", "negative", "empty", "valid", "a", "b", "gap"),
    *("control_q.*.address", "control_q.*.select", "control_q.*.enable", "control_q.*.amount"),
    *("u_rows.*.entries", "u_rows.*.count_q", "u_rows.entry*", "u_rows.out_term_o.*"),
    *("u_bank.*", "u_unit.*", "gen_parallel.*", "u_multiplier.*", "gen_converted.u_converter.*"),
)
# At power-up these steer the cycle of the reset itself. No secret is in them yet.
ALIKE_AT_FIRST = ("flaw_q", "data_q", "flag_o", "u_issue.*")
SECRET_IN_CONVERTER = (
    *("held_q", "word_q", "address_q", "fetched_q*", "share_q*", "quotient_?_q", "u_remainder.*"),
    *("zeros_q", "any_digit_q", "hit_q", "may_stop_q", "was_stopped_q", "uniform_q*", "*carry_?"),
    *("a_q", "index_q", "base_q", "slots_q", "memory", "entry_o", "negative", "empty", "a", "b"),
)
NOT_ERASED = (
    *("u_sequencer.*", "accepting_q", "from_bits_q", "from_rows_q", "multiplier_clear_q"),
    *(
        "coordinate_q",
        "result_index_o",
        "first_q",
        "state_q",
        "out_term_o.last",
        "out_term_o.empty",
    ),
    # These step through a ROM, whatever the value.
    *("u_converter.address_q", "u_converter.row_q"),
    # The sequencer's proof has these.
    *("u_feeder.*", "u_bank.*"),
)


@pytest.mark.parametrize(
    ("curve", "profile"), [("toy11", "fast"), ("toy11", "small"), ("toy11", "paper")]
)
def test_sequencer(tmp_path: Path, curve: str, profile: str) -> None:
    build, top = make_build(curve, profile), "kln_sequencer_proof"
    scalars = [build.commands.get(code, ()) for code in range(16)]
    secret = [command for command in build.commands if command.row.secret]
    constants = [
        sv.array("ScalarCounts", 2, [len(modes) for modes in scalars]),
        sv.array("TakesBits", 1, [ScalarMode.BITS in modes for modes in scalars]),
        sv.array("ConstantTime", 1, [code in secret for code in range(16)]),
        *ControlGraph(compile_build(build)).declarations(),
    ]
    files = [
        *abstracted(engine_sources(build, tmp_path), "kln_converter"),
        sv.write_package(tmp_path, "kln_proof_pkg", constants),
        file_at_rest(tmp_path, build),
        *harness("kln_free_engine", "kln_every_command", "kln_row_facts", top),
    ]
    name = f"sequencer-{build.name}"
    prove(name, top, files, engine=INDUCTION, depth=2, cover_depth=0, script=ROMS_AS_LOGIC)
    reach_covers(name, top, files, cycles=600 if profile == "fast" else 2500)


@pytest.mark.parametrize("profile", PROFILES)
def test_erasure(tmp_path: Path, profile: str) -> None:
    build, top = make_build("toy11", profile), "kln_erasure_proof"
    sources = engine_sources(build, tmp_path)
    checks = [
        f"always_comb if (check_i) assert (u.dut.{word} == '0);"
        for register in registers("kln_engine", sources)
        if not register.matches([*NOT_ERASED, "gen_converter.u_converter.*"])
        for word in register.words
    ]
    settle = datapath.multiplier_timing(build).latency + 1
    files = [
        *abstracted(sources, "kln_converter", "kln_rom"),
        sv.write_package(tmp_path, "kln_proof_pkg", [sv.integer("Settle", settle)]),
        write_module(tmp_path, "kln_erased", "input logic check_i", checks),
        *harness("kln_free_engine", top),
    ]
    prove(f"erasure-{profile}", top, files, timeout=900)


@pytest.mark.parametrize("profile", PROFILES)
def test_constant_time_core(tmp_path: Path, profile: str) -> None:
    # With one slot, a pointer could start out of range, and each copy would read its own x there.
    build, top = make_build("toy11", profile, {"queue": 2}), "kln_timing_proof"
    sources = abstracted(generate(build, tmp_path), "kln_converter", "kln_rom")
    state = registers("kln_top", sources)
    files = [*sources, agreement(tmp_path, state, SECRET_IN_CORE, ALIKE_AT_FIRST), *harness(top)]
    prove(f"timing-{profile}", top, files, engine=INDUCTION, depth=2, cover_depth=0)
    script = "kln_timing_script"
    reach_covers(f"timing-{profile}", script, [*files, HERE / f"{script}.sv"], cycles=160)


@pytest.mark.parametrize("curve", ["toy13", "K-163"])
def test_constant_time_converter(tmp_path: Path, curve: str) -> None:
    build, top = make_build(curve, "fast"), "kln_regular_proof"
    sources = [*converter_package.write(build, tmp_path), *sorted(RTL.glob("converter/*.sv"))]
    state = registers("kln_converter", sources)
    files = [*sources, agreement(tmp_path, state, SECRET_IN_CONVERTER), HERE / f"{top}.sv"]
    prove(f"regular-{curve}", top, files, engine=INDUCTION, depth=3, cover_depth=8, multiclock=True)


def agreement(
    directory: Path, state: list[Register], secret: Sequence[str], alike: Sequence[str] = ()
) -> Path:
    """A module by which the two copies start out equal in what is public, and stay so."""
    lines = []
    for register in state:
        for word in register.words:
            same = f"(gen_copy[0].top.{word} == gen_copy[1].top.{word})"
            if not register.matches(secret):
                lines.append(f"always_comb if (given_i) assume {same}; else assert {same};")
            elif register.matches(alike):
                lines.append(f"always_comb if (given_i) assume {same};")
    return write_module(directory, "kln_agreement", "input logic given_i", lines)


def file_at_rest(directory: Path, build: Build) -> Path:
    rom = compile_build(build)
    shape = "gen_distributed" if rom.machine.parallel else "gen_block"
    lines = [
        f"assign at_rest_o[{i}] = u.dut.u_fap.gen_bank[{bank}].u_bank.{shape}.registers[{address}]"
        f" == {build.curve.m}'h{datapath.to_basis(build, value):x};"
        for i, ((bank, address, _), value) in enumerate(rom.rest.items())
    ]
    ports = f"output logic [{len(lines) - 1}:0] at_rest_o"
    return write_module(directory, "kln_file_at_rest", ports, lines)


def write_module(directory: Path, name: str, ports: str, lines: Iterable[str]) -> Path:
    path = directory / f"{name}.sv"
    path.write_text("\n".join([f"module {name} ({ports});", *lines, "endmodule\n"]))
    return path


def abstracted(sources: Iterable[Path], *modules: str) -> list[Path]:
    return [HERE / "abstract" / path.name if path.stem in modules else path for path in sources]


def harness(*names: str) -> list[Path]:
    return [HERE / f"{name}.sv" for name in ("kln_engine_proof_pkg", *names)]
