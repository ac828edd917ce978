"""The engine: its sequencer, constant time and the wipe."""

from collections.abc import Iterable
from pathlib import Path

import pytest
from kleinian_builder.generate import converter_sources, engine_sources, generate
from kleinian_builder.packages import systemverilog as sv
from kleinian_microcode import isa
from kleinian_microcode.compiler import compile_build
from kleinian_microcode.machine import TABLE_BANKS
from kleinian_model import datapath
from kleinian_model.profiles import FAP_PROFILES, Build, make_build
from kleinian_testing.state import registers

from . import exemptions
from .control_graph import ControlGraph, scalars_as_bits
from .generated import agreement, erased, write_module
from .sby import FORMAL, INDUCTION, ROMS_AS_LOGIC, prove
from .witness import reach_covers

HERE = FORMAL / "engine"


# Every shape of engine: a curve, a profile, and what is set beside it.
ENGINES: dict[str, tuple[str, str, dict[str, str | int]]] = {
    **{profile: ("toy11", profile, {}) for profile in FAP_PROFILES},
    "buckets": ("toy11", "fast", {"recoder": "window"}),
    "digits": ("toy11r", "fast", {}),
    **{f"hardened_{profile}": ("toy11", profile, {"hardened": 1}) for profile in ("fast", "small")},
}
every_engine = pytest.mark.parametrize(
    "engine",
    [
        pytest.param(engine, marks=() if engine in ("fast", "small") else pytest.mark.slow)
        for engine in ENGINES
    ],
)


def toy_build(engine: str, **more: int) -> Build:
    curve, profile, overrides = ENGINES[engine]
    return make_build(curve, profile, overrides | more)


@every_engine
def test_sequencer(tmp_path: Path, engine: str) -> None:
    build, top = toy_build(engine), "kln_sequencer_proof"
    scalars = [build.commands.get(code, ()) for code in range(16)]
    secret = [command for command in build.commands if command.row.secret]
    rom = compile_build(build)
    image = [isa.encode(word, rom.sizes) for word in rom.words]
    constants = [
        sv.array("RomImage", isa.word_width(rom.sizes), image),
        sv.array("ScalarCounts", 2, [len(modes) for modes in scalars]),
        sv.array("TakesBits", 2, [scalars_as_bits(modes) for modes in scalars]),
        sv.array("ConstantTime", 1, [code in secret for code in range(16)]),
        *ControlGraph(rom).declarations(),
    ]
    files = [
        *abstracted(engine_sources(build, tmp_path), "kln_converter"),
        sv.write_package(tmp_path, "kln_proof_pkg", constants),
        file_at_rest(tmp_path, build),
        *harness("kln_free_engine", "kln_every_command", "kln_row_facts", "kln_window_facts", top),
    ]
    name = f"sequencer-{build.name}"
    prove(
        name,
        top,
        files,
        engine=INDUCTION,
        # A write takes a cycle longer to reach the table, and so does a change of the masks.
        depth=2 + build.table_first + build.hardened,
        cover_depth=0,
        script=ROMS_AS_LOGIC,
        timeout=1200,
    )
    reach_covers(name, top, files, cycles=1100 if rom.machine.parallel else 2500)


@every_engine
def test_erasure(tmp_path: Path, engine: str) -> None:
    build, top = toy_build(engine), "kln_erasure_proof"
    sources = engine_sources(build, tmp_path)
    # An instruction is public, and the converter has proofs of its own.
    apart = (
        "u_sequencer.instruction_o.",
        "u_sequencer.u_rom.",
        "gen_hardened.u_checks.u_sequencer.",
        "u_scalars.gen_converter.u_converter.",
    )
    state = [r for r in registers("kln_engine", sources) if not r.name.startswith(apart)]
    settle = datapath.multiplier_timing(build).latency + 1
    files = [
        *abstracted(sources, "kln_converter", "kln_microcode_rom", "kln_trivium"),
        sv.write_package(tmp_path, "kln_proof_pkg", [sv.integer("Settle", settle)]),
        erased(tmp_path, "u.dut", state, exemptions.kept_by_the_engine(build)),
        *harness("kln_free_engine", top),
    ]
    prove(f"erasure-{engine}", top, files, timeout=900)


@every_engine
def test_constant_time_core(tmp_path: Path, engine: str) -> None:
    # With one slot, a pointer could start out of range, and each copy would read its own x there.
    build, top = toy_build(engine, queue=2), "kln_timing_proof"
    sources = abstracted(generate(build, tmp_path), "kln_converter", "kln_microcode_rom")
    state = registers("kln_top", sources)
    secret, alike = exemptions.secret_in_the_core(build), exemptions.alike_at_power_up(build)
    files = [*sources, agreement(tmp_path, state, secret, alike), *harness(top)]
    prove(f"timing-{engine}", top, files, engine=INDUCTION, depth=2, cover_depth=0)
    script = "kln_timing_script"
    reach_covers(f"timing-{engine}", script, [*files, HERE / f"{script}.sv"], cycles=160)


@pytest.mark.parametrize("curve", ["toy13", pytest.param("K-163", marks=pytest.mark.slow)])
@pytest.mark.parametrize(("recoder", "hardened"), [("window", 0), ("fixed", 0), ("fixed", 1)])
def test_constant_time_converter(tmp_path: Path, curve: str, recoder: str, hardened: int) -> None:
    build = make_build(curve, "fast", {"recoder": recoder, "hardened": hardened})
    top = "kln_regular_proof"
    sources = converter_sources(build, tmp_path)
    state = registers("kln_converter", sources)
    secret = exemptions.secret_in_the_converter(build)
    files = [*sources, agreement(tmp_path, state, secret), HERE / f"{top}.sv"]
    name = f"regular-{build.name}"
    prove(name, top, files, engine=INDUCTION, depth=3, cover_depth=8, multiclock=True)


def file_at_rest(directory: Path, build: Build) -> Path:
    rom = compile_build(build)
    shape = "gen_distributed" if rom.machine.parallel else "gen_block"
    owners = [f"gen_bank[{bank}].u_bank.{shape}" for bank in range(TABLE_BANKS[0])]
    owners += [f"gen_table.u_table.gen_half[{half}]" for half in range(len(TABLE_BANKS))]
    lines = []
    for i, ((bank, address, _), value) in enumerate(rom.rest.items()):
        mask = "{masks_i.row, 1'b0}" if bank in TABLE_BANKS else "masks_i.bank"
        holds = (
            f"u.dut.{fap}.{owners[bank]}.u_ram.words[{address} ^ {mask}]"
            f" == {build.curve.m}'h{datapath.to_basis(build, value):x}"
            for fap in exemptions.faps(build)
        )
        lines.append(f"assign at_rest_o[{i}] = {' && '.join(holds)};")
    ports = (
        f"input kln_fap_pkg::address_masks_t masks_i, output logic [{len(lines) - 1}:0] at_rest_o"
    )
    return write_module(directory, "kln_file_at_rest", ports, lines)


def abstracted(sources: Iterable[Path], *modules: str) -> list[Path]:
    return [HERE / "abstract" / path.name if path.stem in modules else path for path in sources]


def harness(*names: str) -> list[Path]:
    return [HERE / f"{name}.sv" for name in ("kln_engine_proof_pkg", *names)]
