"""kP from fixed windows of the Kleinian expansion: first a table of points, then Horner's rule.

The table is made while the converter reduces k. The windows come lowest first, so the rule runs on
square roots: add an entry, and move the sum down to the next one's place. The converter has
multiplied k by the power of tau that this loses. No scalar is special, and all take the same time.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from kleinian_model import converter
from kleinian_model.commands import Command, Operand
from kleinian_model.datapath import LANES, step_places

from ..formula import SECOND, Block, Code, Value, Variable, select
from ..isa import Column, Flow, Table, Terms
from ..machine import PRODUCT_BANK, Machine
from . import group
from .arithmetic import inverse_factors
from .common import assign, blinding_factor, check_point, fetch_point, read, release
from .group import Affine, Quartic

# The block that sums the main table's windows, adds ADDEND and ends the request.
HORNER = "horner"
ADDEND = tuple(Variable(f"addend.{name}", PRODUCT_BANK) for name in Quartic._fields)

Shift = Callable[[Value], Value]


def enter(block: Block, table: Table, entry: int | None, point: Iterable[Value | int]) -> None:
    for name, value in zip(Quartic._fields, point, strict=True):
        block.enter(table, entry, Column[name], value)


def multiples(machine: Machine, p: Affine, scale: Value) -> Iterator[tuple[int, Quartic]]:
    """The points that a window can select, with their coordinates scaled, each with its entry."""
    x, u = p.x, p.x**2 + p.y
    if machine.multipliers > 1:  # the second one's windows stand a width further up
        x, u = (select(SECOND, v.frobenius(machine.build.parameters.width), v) for v in (x, u))
    points = {(0, 0): Quartic(x * scale, scale, x * scale**2, u * scale**2)}
    entries = converter.entries(machine.build)
    for a, b in sorted(entries, key=lambda entry: entry[::-1]):
        if a:
            points[a, b] = Quartic(*(value**2 for value in points[a - 1, b]))
        elif b:
            points[a, b] = group.times_tau_minus_mu(machine.curve, points[a, b - 1])
        yield entries.index((a, b)), points[a, b]


def write_table(machine: Machine, block: Block, table: Table, p: Affine, scale: Value) -> None:
    block.phase = "table"
    for entry, point in multiples(machine, p, scale):
        enter(block, table, entry, point)
    enter(block, table, None, (scale, 0, 0, scale**2))


def sum_of_windows(machine: Machine, block: Block, table: Table, addend: Quartic | None) -> Quartic:
    """Each multiplier's share of the product, plus the addend.

    The steps take turns between lanes, which keeps the multiplier busy. After its last step, each
    lane moves up to its place above the lane that ends first.
    """

    def entry(step: int) -> Quartic:
        return Quartic(*(block.entry(table, step, Column[name]) for name in Quartic._fields))

    def shift(step: int) -> Shift:
        if step + LANES < machine.steps:
            return Value.dense
        squarings = step * step_places(machine.build) - converter.twist(machine.build)
        return partial(Value.frobenius, squarings=squarings)

    block.phase = "additions"
    lanes = [Quartic(*map(shift(step), entry(step))) for step in range(min(LANES, machine.steps))]
    for step in range(LANES, machine.steps):
        # A Frobenius map may stand between the two levels of products, where it costs least time.
        halfway = group.first_products(machine.curve, lanes.pop(0), entry(step))
        lanes.append(group.second_products(group.Halfway(*map(shift(step), halfway))))

    block.phase = "joining"
    total, *others = [addend, *lanes] if addend else lanes
    for lane in others:
        total = group.add(machine.curve, total, lane)
    return total


def join_shares(machine: Machine, share: Quartic) -> Quartic:
    """The sum of the multipliers' shares, in the first one's datapath."""
    if machine.multipliers == 1:
        return share
    return group.add(machine.curve, share, Quartic(*map(Value.of_second, share)))


def conclude(machine: Machine, block: Block, share: Quartic) -> None:
    """Ends the request with that sum."""
    total = group.from_quartic(join_shares(machine, share))
    block.phase = "inversion"
    release(machine, block, total, *inverse_factors(machine, total.Z))


def write(code: Code) -> None:
    machine = code.machine

    # One program serves both commands: no shorter expansion would make up for its irregular pace.
    label = code.entries[Command.KLEINIAN] = code.entry(Command.REGULAR)
    with code.block(label, "checks", opens=Terms.OPEN_WINDOWS, starts_count=True) as b:
        scale, p = blinding_factor(b), fetch_point(b)
        write_table(machine, b, Table.MAIN, p, scale)
        b.phase = "checks"
        check_point(machine, b, p)
        assign(b, ADDEND, (1, 0, 0, 1))
    with code.block(HORNER, "additions", takes_windows=True) as b:
        conclude(machine, b, sum_of_windows(machine, b, Table.MAIN, Quartic(*read(b, ADDEND))))

    label = code.entry(Command.DOUBLE_MUL)
    with code.block(label, "checks", opens=Terms.OPEN_WINDOWS, starts_count=True) as b:
        write_table(machine, b, Table.SPARE, fetch_point(b), b.value(1))
        b.phase = "checks"
        for first in (Operand.PX, Operand.QX):
            check_point(machine, b, fetch_point(b, first))
    with code.block("double_mul.u", "additions", takes_windows=True) as b:
        assign(b, ADDEND, sum_of_windows(machine, b, Table.SPARE, None))
        write_table(machine, b, Table.MAIN, fetch_point(b, Operand.QX), b.value(1))
    with code.block("double_mul.v", "additions", opens=Terms.OPEN_WINDOWS) as b:
        b.go(Flow.JUMP, HORNER)
