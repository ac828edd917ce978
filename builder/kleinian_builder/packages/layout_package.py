"""kln_layout_pkg: the queue's sizes, what each row of a slot holds, and the build's commands."""

from pathlib import Path

from kleinian_model.commands import Operand
from kleinian_model.datapath import bits_for
from kleinian_model.key_commands import FIRST_CODE, KeyCommand
from kleinian_model.profiles import Build

from .. import register_map
from . import systemverilog as sv

_ROW_BYTES = 0x80
_TO_KEY_UNIT = 0  # no engine has this command, so the queue passes every key command on as it


def write(build: Build, directory: Path) -> list[Path]:
    offsets = register_map.offsets()

    def row(name: str, first: str) -> int:
        return (offsets[name] - offsets[first]) // _ROW_BYTES

    # The memories are addressed by operand code, and by the low bit of a scalar's row.
    assert all(row(operand.name.lower(), "px") == operand for operand in Operand)
    assert (row("u", "px") % 2, row("v", "px") % 2) == (0, 1)

    counts = sum(len(modes) << 2 * code for code, modes in build.commands.items())
    if build.parameters.keys:
        counts |= 2 << 2 * _TO_KEY_UNIT
    scalar_modes = sum(
        mode << 4 * code + 2 * scalar
        for code, modes in build.commands.items()
        for scalar, mode in enumerate(modes)
    )
    fields = register_map.fields()["command"]  # they leave no gaps
    cores = build.parameters.cores
    slots = build.parameters.queue // cores
    declarations = [
        sv.integer("Cores", cores),
        sv.integer("Slots", slots) + "  // of each engine",
        sv.integer("SlotBits", bits_for(slots)),
        sv.integer("PendingBits", slots.bit_length()),
        sv.integer("WordBits", bits_for(max(build.words, 3))),  # a record has three words
        sv.flag("WideOperands", has_wide_stores(build)),
        sv.vector("UsedWords", 32, 2**build.words - 1),
        sv.vector("Commands", 16, command_mask(build)),
        f"localparam logic [15:0][1:0] ScalarCounts = 32'h{counts:x};",
        f"localparam logic [15:0][1:0][1:0] ScalarModes = 64'h{scalar_modes:x};",
        sv.integer("Keys", build.parameters.keys),
        sv.vector("KeySlots", 16, 2**build.parameters.keys - 1),
        sv.vector("KeyCommands", 16, key_command_mask(build)),
        sv.vector("ToKeyUnit", 4, _TO_KEY_UNIT),
        sv.struct("key_command_t", {name: bits for name, (_, bits) in reversed(fields.items())}),
        sv.vector("RowCommand", 3, row("command", "px")),
        sv.vector("RowScalars", 3, row("u", "px")),
        sv.vector("RowRecord", 2, row("engine_cycles", "x")),
        *(
            sv.vector(sv.camel_case(f"record_{name}"), 2, offsets[name] % _ROW_BYTES // 4)
            for name in ("engine_cycles", "submitted_at", "finished_at")
        ),
        f"typedef logic [{bits_for(cores) - 1}:0] lane_t;",
        "typedef logic [SlotBits-1:0] slot_t;",
        "typedef logic [WordBits-1:0] word_index_t;",
    ]
    return [sv.write_package(directory, "kln_layout_pkg", declarations)]


def has_wide_stores(build: Build) -> bool:
    """The engine cannot wait for an operand to be gathered a word at a time."""
    return build.operand_latency < build.words + 2


def command_mask(build: Build) -> int:
    return sum(1 << command for command in build.commands)


def key_command_mask(build: Build) -> int:
    return sum(1 << command - FIRST_CODE for command in KeyCommand) if build.parameters.keys else 0
