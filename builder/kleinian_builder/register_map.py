"""The SystemRDL register map, and what the host side takes from it.

python -m kleinian_builder.register_map DIRECTORY   writes the C header
"""

import argparse
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from kleinian_model import packets
from kleinian_model.commands import Command, Error, Operand, Row
from kleinian_model.key_commands import SUMMARIES, KeyCommand, Origin, Use
from kleinian_model.profiles import PROFILES
from peakrdl_cheader.c_standards import CStandard
from peakrdl_cheader.exporter import CHeaderExporter
from systemrdl.compiler import RDLCompiler
from systemrdl.node import AddrmapNode, RegNode
from systemrdl.udp import UDPDefinition

from .toolchain import RTL

SOURCE = RTL / "bus/kln_registers.rdl"
HEADER = "kln_registers.h"
_CODES = (
    ("COMMAND", Command),
    ("COMMAND", KeyCommand),
    ("ERROR", Error),
    ("ERROR", packets.PacketError),
    ("USE", Use),
    ("ORIGIN", Origin),
)


def elaborate(
    parameters: Mapping[str, int] | None = None, properties: Iterable[type[UDPDefinition]] = ()
) -> AddrmapNode:
    compiler = RDLCompiler()
    for definition in properties:
        compiler.register_udp(definition)
    compiler.compile_file(str(SOURCE))
    return compiler.elaborate(parameters=dict(parameters or {})).top


def registers() -> Iterator[RegNode]:
    return (node for node in elaborate().descendants() if isinstance(node, RegNode))


def offsets() -> dict[str, int]:
    """The byte offset of each register, and of the first word of each row: status, px, ..."""
    return {register.inst_name: register.raw_absolute_address for register in registers()}


def fields() -> dict[str, dict[str, tuple[int, int]]]:
    """For each register, the lowest bit and the width of its fields."""
    return {
        register.inst_name: {
            field.inst_name: (field.low, field.width) for field in register.fields()
        }
        for register in registers()
    }


def write_header(directory: Path) -> Path:
    """The freestanding C header, which is the same for every build."""
    directory.mkdir(parents=True, exist_ok=True)
    # Others may be compiling against the old file, so the new one is renamed into place.
    with tempfile.TemporaryDirectory(dir=directory) as scratch:
        draft = Path(scratch, HEADER)
        CHeaderExporter().export(elaborate(), str(draft), std=CStandard.gnu99)
        body, guard, end = draft.read_text().rpartition("#endif")
        # Elaborated without a build, these reset values would mislead.
        lines = [line for line in body.splitlines() if not _is_build_constant(line)]
        lines += [
            f"#define KLN_{kind}_{member.name} {member.value}"
            for kind, members in _CODES
            for member in members
        ]
        lines += _packet_constants() + _method_list()
        draft.write_text("\n".join([*lines, "", guard + end]))
        return draft.replace(directory / HEADER)


def _packet_constants() -> list[str]:
    """The fields of a header and of a trailer are named like those of a register."""
    constants = {
        "PROFILE_STREAM": PROFILES.index("stream"),
        "REQUEST_MARK": packets.REQUEST_MARK,
        "RESULT_MARK": packets.RESULT_MARK,
        "BENCH_LIST_WORDS": packets.BENCH_LIST_WORDS,
        "BENCH_POLYNOMIAL": packets.BENCH_POLYNOMIAL,
    }
    for word, layout in ("HEADER", packets.HEADER), ("TRAILER", packets.TRAILER):
        for name, (low, width) in layout.items():
            constants[f"_{word}__{name.upper()}_bm"] = (1 << width) - 1 << low
            constants[f"_{word}__{name.upper()}_bp"] = low
    return [f"#define KLN_{name} 0x{value:x}u" for name, value in constants.items()]


def _method_list() -> list[str]:
    def columns(row: Row) -> str:
        return f"{row.code}, {len(row.scalars)}, {Operand.PX in row.operands:d}, {row.secret:d}"

    methods = sorted(
        (row.method.rank, f'X("{row.method.name}", {columns(row)})')
        for row in (command.row for command in Command)
        if row.method
    )
    return [
        "/* The commands that multiply, fastest first:",
        " * X(method, code, scalars, takes a point, constant time). */",
        " \\\n    ".join(["#define KLN_FOR_EACH_METHOD(X)", *(entry for _, entry in methods)]),
    ]


def _is_build_constant(line: str) -> bool:
    constants = ("CAPABILITIES", "CURVE", "NAME", "KEYS", "HARDENED")
    return "_reset " in line and any(name in line for name in constants)


def tables() -> str:
    """The map as the Markdown table of docs/integrating/registers.md."""
    rows = ["| offset | register | access | bits | field | meaning |", "|---" * 6 + "|"]
    for register in registers():
        name = register.inst_name.upper() + (f"[{register.n_elements}]" * register.is_array)
        access = "R" * register.has_sw_readable + "W" * register.has_sw_writable
        lead = f"| 0x{register.raw_absolute_address:03x} | {name} | {access} |"
        for field in register.fields():
            bits = f"{field.high}:{field.low}" if field.width > 1 else f"{field.low}"
            meaning = field.get_property("desc") or register.get_property("desc")
            if field.inst_name == "profile":
                codes = ", ".join(f"{code} {name}" for code, name in enumerate(PROFILES))
                meaning = f"{meaning}: {codes}"
            label = field.inst_name if field.width < 32 else ""
            rows.append(f"{lead} {bits} | {label} | {meaning} |")
            lead = "| | | |"
    return "\n".join(rows) + "\n"


def command_table() -> str:
    """The table of commands in docs/integrating/registers.md."""
    rows = ["| code | command | takes | gives | time | method | in builds |", "|---" * 7 + "|"]
    for command in Command:
        row = command.row
        takes = ", ".join([*"UV"[: len(row.scalars)], *(operand.name for operand in row.operands)])
        time = "constant" if row.secret else "reveals the scalars" if row.scalars else ""
        method = f"`{row.method.name}`" if row.method else ""
        cells = (row.code, command.name, takes, row.gives, time, method, row.builds.value)
        rows.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(rows) + "\n"


def key_command_table() -> str:
    """The table of key commands in docs/using/keys.md."""
    rows = ["| code | command | fields | rows | gives |", "|---" * 5 + "|"]
    rows += [f"| {c.value} | {c.name} | {' | '.join(SUMMARIES[c])} |" for c in KeyCommand]
    return "\n".join(rows) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the C header of the register map.")
    parser.add_argument("directory", type=Path)
    write_header(parser.parse_args().directory)


if __name__ == "__main__":
    main()
