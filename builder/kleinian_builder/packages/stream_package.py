"""kln_stream_code_pkg: the stream engine's instruction and sizes, and its two ROMs."""

from collections.abc import Mapping
from enum import IntEnum
from pathlib import Path

from kleinian_microcode.isa import enum_width
from kleinian_microcode.stream import isa
from kleinian_microcode.stream.compiler import StreamRom, compile_stream
from kleinian_microcode.stream.listing import listing
from kleinian_model.profiles import STREAM_PLACES, Build

from . import rom
from . import systemverilog as sv

_COMMAND_CODES = range(16)
_OPERATION, _BUNDLE = isa.Operation(), isa.Bundle(0, 0)


def write(build: Build, directory: Path) -> list[Path]:
    code = compile_stream(build)
    declarations = [*_instruction(code.sizes), *_pipeline(code), *_commands(code)]
    package = sv.write_package(directory, "kln_stream_code_pkg", declarations)
    (directory / "microcode.lst").write_text(listing(code), encoding="utf-8")

    def write_rom(name: str, records: list[isa.Operation] | list[isa.Bundle]) -> Path:
        bits = sum(isa.field_widths(records[0], code.sizes).values())
        words = [isa.encode(record, code.sizes) for record in records]
        return rom.write(directory, name, bits, words, block=True, marked=True)

    return [
        package,
        write_rom("stream_operation", code.operations),
        write_rom("stream_bundle", code.bundles),
    ]


def _instruction(sizes: Mapping[str, int]) -> list[str]:
    enums = dict.fromkeys(type(value) for value in _OPERATION if isinstance(value, IntEnum))
    return [
        *(sv.integer(name, size) for name, size in sizes.items()),
        *(sv.enum(kind.__name__.lower(), kind, enum_width(kind)) for kind in enums),
        *(_struct(record, sizes) for record in (_OPERATION, _BUNDLE)),
        sv.vector("ZeroRegister", sizes["RegisterBits"], isa.ZERO),
        sv.vector("OneRegister", sizes["RegisterBits"], isa.ONE),
    ]


def _struct(record: isa.Operation | isa.Bundle, sizes: Mapping[str, int]) -> str:
    members = ""
    for (name, bits), value in zip(isa.field_widths(record, sizes).items(), record, strict=True):
        if isinstance(value, IntEnum):
            kind = f"{type(value).__name__.lower()}_e"
        else:
            kind = "logic" if bits == 1 else f"logic [{bits - 1}:0]"
        members += f"    {kind} {name};\n"
    return f"typedef struct packed {{\n{members}  }} {type(record).__name__.lower()}_t;"


def _pipeline(code: StreamRom) -> list[str]:
    build = code.build
    sizes, choices = isa.squarer_sizes(build), isa.squarer_choices(build)
    masks = [
        sum(acts << stage for stage, acts in enumerate(choices.get(squarings, ())))
        for squarings in range(2 ** code.sizes["GapBits"])
    ]
    return [
        sv.integer("Cores", build.parameters.cores),
        sv.integer("Places", STREAM_PLACES),
        sv.integer("Turns", isa.TURNS),
        sv.integer("Squarers", len(sizes)),
        sv.array("SquarerSizes", 32, sizes),
        "// For each number of squarings, the squarers that act.",
        sv.array("SquarerChoices", len(sizes), masks),
    ]


def _commands(code: StreamRom) -> list[str]:
    """Each table goes by the command's code."""
    bits = code.sizes["BundleBits"]
    entries = {int(command): entry for command, entry in code.entries.items()}
    scalars = {int(command): len(modes) for command, modes in code.build.commands.items()}
    cycles = {int(command): code.round_cycles(command) for command in code.entries}
    return [
        sv.vector("WipeEntry", bits, code.wipe_entry),
        sv.array("Entries", bits, [entries.get(c, code.wipe_entry) for c in _COMMAND_CODES]),
        sv.array("ScalarCounts", 2, [scalars.get(c, 0) for c in _COMMAND_CODES]),
        sv.array("RoundCycles", 32, [cycles.get(c, 0) for c in _COMMAND_CODES]),
    ]
