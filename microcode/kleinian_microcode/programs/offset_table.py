"""The table-first method as a hardened core runs it. docs/design/hardened.md gives the reasons.

The table has an entry for each term and each sign, so a window only selects an address. For a
secret, a point R is added to every entry, so that none is infinity. The sums for the two shares of
the scalar then hold the same multiple of R, which their difference loses.
"""

from kleinian_model import converter
from kleinian_model.commands import Command

from ..formula import Block, Code, Variable
from ..isa import Flow, Table, Terms
from . import group
from .common import (
    POINT,
    RESULT,
    SECOND_POINT,
    assign,
    read,
    write_checked_fetch,
    write_checked_fetch_of_two,
    write_seeding,
)
from .group import Affine, Quartic
from .table_first import ADDEND, enter, multiples, sum_of_windows

SCALE = Variable("table.scale")
OFFSET, PART = (
    tuple(Variable(f"{point}.{name}") for name in Quartic._fields) for point in ("offset", "part")
)
_INFINITY = 1, 0, 0, 1


def _write_subroutines(code: Code) -> None:
    machine = code.machine
    with code.block("table", "table", starts_count=True) as b:
        offset, entries = Quartic(*read(b, OFFSET)), len(converter.entries(machine.build))
        enter(b, Table.MAIN, None, offset)
        for entry, point in multiples(machine, Affine(*read(b, POINT)), b[SCALE]):
            for negative, term in enumerate((point, group.negate(point))):
                total = group.add(machine.curve, offset, term)
                enter(b, Table.MAIN, negative * entries + entry, total)
        b.go(Flow.RETURN)

    with code.block("windows", "additions", takes_windows=True) as b:
        assign(b, PART, sum_of_windows(machine, b, Table.MAIN, None))
        b.go(Flow.RETURN)


def _call_public_table(block: Block, p: Affine) -> None:
    assign(block, (*POINT, SCALE, *OFFSET), (*p, 1, *_INFINITY))
    block.go(Flow.CALL, "table")


def write(code: Code) -> None:
    machine = code.machine
    _write_subroutines(code)

    write_seeding(code, code.entry(Command.REGULAR))
    write_checked_fetch(code, "regular.fetch")
    with code.block("regular.table", "table", opens=Terms.OPEN_WINDOWS) as b:
        b[SCALE] = b.random()
        first = group.scaled(Affine(*read(b, POINT)), b[SCALE])
        # One place above a window, this is no entry, and so cancels none.
        width = machine.build.parameters.width
        assign(b, OFFSET, (value.frobenius(width).copy() for value in first))
        b.go(Flow.CALL, "table")
    with code.block("regular.u", "additions") as b:
        b.go(Flow.CALL, "windows")
    with code.block("regular.keep", "additions") as b:
        assign(b, ADDEND, read(b, PART))

    with code.block("subtract", "additions", opens=Terms.OPEN_WINDOWS) as b:
        b.go(Flow.CALL, "windows")
    with code.block("subtract.end", "joining") as b:
        first, second = (Quartic(*read(b, point)) for point in (ADDEND, PART))
        assign(b, RESULT, group.from_quartic(group.add(machine.curve, first, group.negate(second))))
        b.go(Flow.JUMP, "finish")

    # The public commands end in the same subtraction, so they make the table of a negative.
    write_checked_fetch(code, code.entry(Command.KLEINIAN))
    with code.block("kleinian.start", "table") as b:
        assign(b, ADDEND, _INFINITY)
    with code.block("negative_table", "table") as b:
        x, y = read(b, POINT)
        _call_public_table(b, Affine(x, x + y))
    with code.block("negative_table.end", "additions") as b:
        b.go(Flow.JUMP, "subtract")

    write_checked_fetch_of_two(code, code.entry(Command.DOUBLE_MUL))
    with code.block("double_mul.table", "table", opens=Terms.OPEN_WINDOWS) as b:
        _call_public_table(b, Affine(*read(b, POINT)))
    with code.block("double_mul.u", "additions") as b:
        b.go(Flow.CALL, "windows")
    with code.block("double_mul.keep", "additions") as b:
        assign(b, (*ADDEND, *POINT), read(b, (*PART, *SECOND_POINT)))
        b.go(Flow.JUMP, "negative_table")
