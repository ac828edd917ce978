"""The microcode programs, as formulas."""

from kleinian_model.commands import Command

from ..formula import Code
from ..machine import Machine
from . import base, common, doublings, kleinian, ladder, offset_table, points, rows, table_first
from .common import WIPE

__all__ = ["WIPE", "write_programs"]


def write_programs(machine: Machine) -> Code:
    code = Code(machine)
    commands = machine.build.commands
    common.write(code)
    ladder.write(code)
    points.write(code)
    if machine.build.table_first and machine.build.hardened:
        offset_table.write(code)
    elif machine.build.table_first:
        table_first.write(code)
    elif Command.KLEINIAN in commands:
        kleinian.write(code)
    elif machine.build.has_digits:
        doublings.write(code)
    else:
        ladder.write_double_multiplication(code)
    if Command.ROWS in commands:
        rows.write(code)
    if Command.BASE_MUL in commands:
        base.write(code)
    return code
