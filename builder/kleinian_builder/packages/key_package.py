"""kln_key_pkg: the key unit's instruction set and sizes; and its three ROMs."""

from pathlib import Path

from kleinian_microcode.keys import isa, key_program, modular, sha256
from kleinian_microcode.keys.listing import listing
from kleinian_model.datapath import bits_for
from kleinian_model.key_commands import POOL_WORDS, Use
from kleinian_model.profiles import Build

from . import rom
from . import systemverilog as sv


def write(build: Build, directory: Path) -> list[Path]:
    program, sizes = key_program(build), modular.sizes(build)
    # The ROM is read one word ahead, so the last instruction has a word after it.
    image = [*program.image(), 0]
    constant_bits = bits_for(len(program.constants))
    constants = [*program.constants, *[0] * (2**constant_bits - len(program.constants))]
    move, control = isa.MOVE_FIELDS, isa.CONTROL_FIELDS
    declarations = [
        sv.integer("NumberWords", sizes.words),
        sv.integer("InvertSteps", sizes.invert_steps),
        sv.integer("MultiplySteps", sizes.multiply_steps),
        sv.integer("SpareBits", sizes.spare_bits),
        sv.vector("Order", 32 * sizes.words, build.curve.order),
        sv.flag("Systolic", build.parameters.datapath == "parallel"),
        sv.integer("WorkWords", program.work_words),
        sv.integer("ConstantBits", constant_bits),
        sv.integer("PoolWords", POOL_WORDS),
        sv.integer("StackDepth", isa.STACK_DEPTH),
        sv.integer("RowBits", bits_for(isa.ROW)),
        *(sv.vector(sv.camel_case(f"use_{use.name}"), 4, use) for use in Use),
        sv.enum("op", isa.Op, isa.OP_BITS),
        sv.enum("unit", isa.Unit, move["source"]),
        sv.enum("alu", isa.Alu, move["alu"]),
        sv.enum("action", isa.Action, control["action"]),
        sv.enum("condition", isa.Condition, control["condition"]),
        sv.enum("commit", isa.Commit, control["commit"]),
        f"typedef logic [{bits_for(len(image)) - 1}:0] pc_t;",
        f"typedef logic [{move['source_address'] - 1}:0] address_t;",
        sv.struct("move_t", move),
        sv.struct("control_t", control),
        sv.struct("instruction_t", {"op": isa.OP_BITS, "fields": isa.FIELD_BITS}),
    ]
    paths = [
        sv.write_package(directory, "kln_key_pkg", declarations),
        rom.write(directory, "key_program", isa.INSTRUCTION_BITS, image, block=True, marked=True),
        rom.write(directory, "key_constant", 32, constants, block=True),
        rom.write(directory, "sha256", 32, sha256.ROUND_CONSTANTS, block=True),
    ]
    (directory / "kln_key_program_rom.lst").write_text(listing(program))
    return paths
