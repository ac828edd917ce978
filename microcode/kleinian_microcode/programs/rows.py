"""kP one row of the expansion at a time, as Dimitrov, Järvinen, Jacobson, Chan and Huang have it.

Row j holds the terms with b = j, and works on the affine point (tau - mu)^j P.
"""

from kleinian_model.commands import Command

from ..formula import GAP, NEGATIVE, Block, Code, Variable
from ..isa import Flow, Terms, Test
from . import group
from .arithmetic import inverse
from .common import POINT, RESULT, assign, fetch_point, read, write_checked_fetch
from .group import Affine, LopezDahab

IMAGE = Variable("row.x", sweep=0), Variable("row.y", sweep=1)
ROW = Variable("row.X"), Variable("row.Y"), Variable("row.Z")


def _term(block: Block, previous: tuple[Variable, Variable]) -> Affine:
    """Moves IMAGE on to the term's a, and gives it the term's sign."""
    x, y = (value.frobenius(GAP).copy() for value in read(block, previous))
    assign(block, IMAGE, (x, y))
    return Affine(x, y + x.when(NEGATIVE))


def _write_row(code: Code) -> None:
    curve = code.machine.curve
    with code.block("row", "additions") as b:
        assign(b, ROW, (*_term(b, POINT), 1))
        b.go(Flow.IF_MORE_TERMS, "row.term")
    with code.block("row.single", "additions") as b:
        b.go(Flow.RETURN)
    with code.block("row.term", "additions", loop=True) as b:
        assign(b, ROW, group.add_mixed(curve, LopezDahab(*read(b, ROW)), _term(b, IMAGE)))
    with code.block("row.end", "additions") as b:
        b.go(Flow.RETURN)

    with code.block("next_row", "row points", opens=Terms.OPEN_ROW) as b:
        x, y = read(b, POINT)
        minus_mu_y = y + x * curve.a
        slope = (y**2 + minus_mu_y) * inverse(code.machine, x**2 + x)
        x3 = slope**2 + slope + (x**2 + x) + curve.a
        assign(b, POINT, (x3, slope * (x + x3) + x3 + minus_mu_y))
        b.go(Flow.RETURN)


def write(code: Code) -> None:
    _write_row(code)
    write_checked_fetch(code, code.entry(Command.ROWS), opens=Terms.OPEN_ROW)

    # The first row that has a term starts the sum.
    with code.block("rows.seek", "additions", takes_term=True, starts_count=True) as b:
        b.go(Flow.IF_EMPTY_TERM, "rows.skip")
    with code.block("rows.first", "additions") as b:
        b.go(Flow.CALL, "row")
    with code.block("rows.start", "additions") as b:
        assign(b, RESULT, read(b, ROW))
    with code.block("rows.more", "additions") as b:
        b.go(Flow.IF_MORE_ROWS, "rows.next")
    with code.block("rows.end", "additions") as b:
        b.test(Test.NONZERO, LopezDahab(*read(b, RESULT)).Z)
        b.go(Flow.IF_FLAG, "finish")

    # Z = 0 persists, so it shows that some addition met its own point, its negative or infinity.
    # The rows are then added again, by the complete formulas.
    with code.block("rows.again", "additions") as b:
        assign(b, POINT, fetch_point(b))
    with code.block("rows.replay", "additions", opens=Terms.OPEN_ROW) as b:
        b.go(Flow.CALL, "accumulate")
    with code.block("rows.replay_more", "additions") as b:
        b.go(Flow.IF_MORE_ROWS, "rows.replay")
    with code.block("rows.replayed", "additions") as b:
        b.go(Flow.JUMP, "join")

    with code.block("rows.next", "row points") as b:
        b.go(Flow.CALL, "next_row")
    with code.block("rows.take", "additions", takes_term=True) as b:
        b.go(Flow.IF_EMPTY_TERM, "rows.more")
    with code.block("rows.further", "additions") as b:
        b.go(Flow.CALL, "row")
    with code.block("rows.sum", "joining") as b:
        p, q = LopezDahab(*read(b, RESULT)), LopezDahab(*read(b, ROW))
        assign(b, RESULT, group.add_lopez_dahab(p, q))
        b.go(Flow.JUMP, "rows.more")

    with code.block("rows.skip", "additions") as b:
        b.go(Flow.IF_MORE_ROWS, "rows.skip_on")
    with code.block("rows.none", "additions") as b:
        b.go(Flow.JUMP, "join")
    with code.block("rows.skip_on", "row points") as b:
        b.go(Flow.CALL, "next_row")
    with code.block("rows.skipped", "additions") as b:
        b.go(Flow.JUMP, "rows.seek")
