"""kG and uG + vP from the table for G: a sum of one affine entry for each window of the scalar."""

from collections.abc import Iterator

from kleinian_model.commands import Command

from ..formula import Block, Code, Value, Variable
from ..isa import Column, Flow, Table, Terms
from ..machine import Machine
from . import doublings, group, table_first
from .common import (
    POINT,
    RESULT,
    SECOND_POINT,
    assign,
    blinding_factor,
    bucket_variables,
    check_point,
    fetch_point,
    read,
    write_checked_fetch,
)
from .group import Quartic

SCALE = Variable("base.scale")


def _summands(machine: Machine, block: Block, scale: Value) -> Iterator[Quartic]:
    """The entries, most of them in pairs, of which the first is scaled.

    Two affine points add in 5 products and their sum joins the total in 8, where each alone would
    take 7. A pair does not depend on the total either, so it fills the waits between its products.
    """

    def entry(step: int) -> Quartic:
        x, u = (block.entry(Table.BASE, step, column) for column in (Column.X, Column.U))
        return Quartic(X=x, Z=block.value(1), T=x, U=u)

    steps = len(machine.build.base_windows[0])
    first = entry(0)
    yield Quartic(first.X * scale, scale, first.T * scale**2, first.U * scale**2)
    if steps % 2 == 0:
        yield entry(1)
    for step in range(2 - steps % 2, steps, 2):
        yield group.add(machine.curve, entry(step), entry(step + 1))


def _share(machine: Machine, block: Block, scale: Value) -> Quartic:
    """Each multiplier's share of uG."""
    block.phase = "additions"
    summands = _summands(machine, block, scale)
    total = next(summands)
    for summand in summands:
        total = group.add(machine.curve, total, summand)
    return total


def write(code: Code) -> None:
    with code.block(code.entry(Command.BASE_MUL), "checks", opens=Terms.OPEN_BASE) as b:
        b[SCALE] = blinding_factor(b)
    if code.machine.build.table_first:
        _write_in_line(code)
    else:
        _write_with_subroutine(code)


def _write_in_line(code: Code) -> None:
    """Each program has its own copy of the sum, which overlaps with what comes before and after."""
    machine = code.machine
    with code.block("base_mul.sum", "additions", takes_term=True, starts_count=True) as b:
        table_first.conclude(machine, b, _share(machine, b, b[SCALE]))

    with code.block(code.entry(Command.BASE_DOUBLE_MUL), "checks", opens=Terms.OPEN_BASE) as b:
        assign(b, POINT, fetch_point(b))
    options = {"takes_term": True, "starts_count": True, "opens": Terms.OPEN_WINDOWS}
    with code.block("base_double_mul.sum", "table", **options) as b:
        p = group.Affine(*read(b, POINT))
        table_first.write_table(machine, b, Table.MAIN, p, b.value(1))
        b.phase = "checks"
        check_point(machine, b, p)
        assign(b, table_first.ADDEND, _share(machine, b, b.value(1)))
        b.go(Flow.JUMP, table_first.HORNER)


def _write_with_subroutine(code: Code) -> None:
    machine = code.machine
    with code.block("base_mul.call", "additions") as b:
        b.go(Flow.CALL, "base.sum")
    with code.block("base_mul.end", "additions") as b:
        b.go(Flow.JUMP, "finish")

    with code.block("base.sum", "additions", takes_term=True, starts_count=True) as b:
        total = table_first.join_shares(machine, _share(machine, b, b[SCALE]))
        assign(b, RESULT, group.from_quartic(total))
        b.go(Flow.RETURN)

    # uG takes the place of uP in the program for uP + vQ, whose second half does the rest.
    write_checked_fetch(code, code.entry(Command.BASE_DOUBLE_MUL), opens=Terms.OPEN_BASE)
    with code.block("base_double_mul.u", "additions") as b:
        b[SCALE] = 1
        if not machine.build.has_digits:
            assign(b, SECOND_POINT, read(b, POINT))
        b.go(Flow.CALL, "base.sum")
    if machine.build.has_digits:
        doublings.write_sum_with_result(code, "base_double_mul.v")
        return
    with code.block("base_double_mul.v", "additions") as b:
        if machine.buckets:
            total = group.to_quartic(group.LopezDahab(*read(b, RESULT)))
            assign(b, bucket_variables(code)[0], total)
        b.go(Flow.JUMP, "double_mul.v" if machine.buckets else "double_mul.keep")
