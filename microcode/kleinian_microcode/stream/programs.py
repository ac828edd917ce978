"""The stream engine's programs: table first, then Horner's rule over the terms of regular mode.

The commands without a scalar are those of every other build.
"""

from itertools import pairwise

from kleinian_model.commands import Command
from kleinian_model.profiles import Build

from ..formula import GAP, NEGATIVE, Block, Code, Value, Variable
from ..isa import Terms
from ..machine import Machine
from ..programs import common, group, points
from ..programs.arithmetic import _chain
from ..programs.common import POINT, SECOND_POINT, assign, read
from ..programs.group import Affine, Halfway, Quartic
from .isa import ONE, most_squarings

SUM = tuple(Variable(f"sum.{name}") for name in "XZTU")
FIRST_SUM = tuple(Variable(f"first_sum.{name}") for name in "XZTU")


def _declare_table(build: Build) -> list[Variable]:
    """A column for each coordinate of the points (tau - mu)^b P. An empty term reads infinity.

    Each point's Z is the T of the one before, so those two columns overlap.
    """
    entries = build.parameters.max_b + 1
    names = ["Z[0]", *(f"{column}[{b}]" for column in "TXU" for b in range(entries))]
    cells = [Variable(name, address=address) for address, name in enumerate(names, ONE + 1)]
    starts = {"X": 1 + entries, "Z": 0, "T": 1, "U": 1 + 2 * entries}
    return [
        Variable(f"{name}[b]", rest=int(name in "XU"), members=tuple(cells[start:][:entries]))
        for name, start in starts.items()
    ]


def _fill_table(code: Code, b: Block, table: list[Variable], p: Affine, scale: Value) -> None:
    b.phase = "table"
    point = Quartic(p.x * scale, scale, p.x * scale**2, (p.x**2 + p.y) * scale**2)
    for entry in zip(*(column.members for column in table), strict=True):
        assign(b, entry, point)
        point = group.times_tau_minus_mu(code.machine.curve, point)


def _signed_entry(b: Block, table: list[Variable]) -> Quartic:
    X, Z, T, U = read(b, table)
    return Quartic(X, Z, T, U + T.when(NEGATIVE))


def _write_horner(code: Code, label: str, table: list[Variable]) -> None:
    """Sums the next scalar's terms into SUM, the highest first."""
    with code.block(label, "additions", opens=Terms.OPEN_EXPANSION, takes_term=True) as b:
        assign(b, SUM, (value.frobenius(GAP) for value in _signed_entry(b, table)))
    with code.block(f"{label}.term", "additions", loop=True, fixed_time=True) as b:
        total, entry = Quartic(*read(b, SUM)), _signed_entry(b, table)
        half = group.first_products(code.machine.curve, total, entry)
        assign(b, SUM, group.second_products(Halfway(*(value.frobenius(GAP) for value in half))))


def _inverse(build: Build, a: Value) -> Value:
    """Itoh and Tsujii's, with B(k) = a^(2^k - 1), and 0 for 0.

    An operation multiplies at no cost while it squares, so the chain stops doubling at the most
    squarings that one operation can do. Its length stays the same, and fewer values need keeping.
    """
    exponent = build.curve.m - 1
    chain = _chain(min(exponent, most_squarings(build)))
    powers = {1: a}
    for before, after in pairwise(chain):
        powers[after] = powers[before].frobenius(after - before) * powers[after - before]
    reached, total = chain[-1], powers[chain[-1]]
    while reached < exponent:
        step = max(k for k in chain if reached + k <= exponent)
        reached, total = reached + step, total.frobenius(step) * powers[step]
    return total**2


def _conclude(code: Code, b: Block, total: Quartic) -> None:
    b.phase = "inversion"
    reciprocal = _inverse(code.machine.build, total.Z)
    common.release(code.machine, b, group.from_quartic(total), reciprocal)


def write_programs(build: Build) -> Code:
    code = Code(Machine(build))
    table = _declare_table(build)
    common.write(code)
    points.write(code)

    with code.block(code.entry(Command.REGULAR), "checks") as b:
        p = common.fetch_point(b)
        common.check_point(code.machine, b, p)
        _fill_table(code, b, table, p, common.blinding_factor(b))
    _write_horner(code, "regular.sum", table)
    with code.block("regular.end", "inversion") as b:
        _conclude(code, b, Quartic(*read(b, SUM)))

    common.write_checked_fetch_of_two(code, code.entry(Command.DOUBLE_MUL))
    with code.block("double_mul.p", "table") as b:
        _fill_table(code, b, table, Affine(*read(b, POINT)), b.value(1))
    _write_horner(code, "double_mul.u", table)
    with code.block("double_mul.q", "table") as b:
        assign(b, FIRST_SUM, read(b, SUM))
        _fill_table(code, b, table, Affine(*read(b, SECOND_POINT)), b.value(1))
    _write_horner(code, "double_mul.v", table)
    with code.block("double_mul.end", "additions") as b:
        sums = (Quartic(*read(b, variables)) for variables in (FIRST_SUM, SUM))
        _conclude(code, b, group.add(build.curve, *sums))
    return code
