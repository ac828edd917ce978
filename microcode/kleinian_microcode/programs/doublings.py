"""kP on a random curve, in constant time: doublings from the lowest digit up, into buckets.

k is written in signed odd digits ±(2b + 1). Each digit adds the current multiple of P to bucket b,
while that multiple doubles on. The two hardly wait for each other, and a doubling is only one
product deep, so the multiplier stays busy where the ladder leaves it idle.

The formulas are those of a = 1. Every curve whose a has trace 1 becomes such a curve by a shear.
"""

from dataclasses import replace
from typing import NamedTuple

from kleinian_model.commands import Command, Operand
from kleinian_model.curve import Curve

from ..formula import NEGATIVE, Block, Code, Value, Variable, select
from ..isa import Flow, Terms
from ..machine import PRODUCT_BANK
from . import group
from .arithmetic import inverse
from .common import (
    RESULT,
    assign,
    blinding_factor,
    bucket_variables,
    check_point,
    declare_buckets,
    fetch_point,
    read,
    release,
)
from .group import Affine, Quartic

# The current multiple of P, with beta Z in place of Z, since nothing needs Z alone.
MULTIPLE = (
    Variable("multiple.X"),
    Variable("multiple.Z", PRODUCT_BANK),
    Variable("multiple.T", PRODUCT_BANK),
    Variable("multiple.U", PRODUCT_BANK),
)


class Scaled(NamedTuple):
    """A point whose X, T and U are divided by beta^scale, where beta^4 is the curve's b.

    Two points whose scales add up to 2 add as if b were 1. Others need one product more.
    """

    point: Quartic
    scale: int


class Formulas:
    def __init__(self, curve: Curve) -> None:
        self.field = field = curve.field
        self.beta = field.sqrt(field.sqrt(curve.b))
        self.powers = 1, self.beta, field.square(self.beta)
        self.slope = field.half_trace(curve.a ^ 1)  # y + slope * x lies on the curve with a = 1
        self.plain = replace(curve, a=1, b=1)

    def first_multiple(self, p: Affine, blind: Value) -> Quartic:
        u = p.x**2 + p.y + p.x * self.slope
        return Quartic(p.x * blind, blind * self.beta, p.x * blind**2, u * blind**2)

    def doubled(self, multiple: Quartic, times: int) -> Quartic:
        """Four products a doubling, none of which waits for another.

        A doubling is the Frobenius map, which squares the point and the curve's b, and then a map
        back to the first curve. The two commute, so all the squarings can be done at once.
        """
        X, Z, T, U = (value.frobenius(times).copy() for value in multiple)
        for left in reversed(range(times)):
            W = (X + Z) ** 2
            X, Z, T, U = W, T * self.field.square(self.beta, left), W * T, X**2 * T + W * U
        return Quartic(X, Z, T, U)

    def add_to_bucket(self, bucket: Quartic, multiple: Quartic) -> Quartic:
        """A bucket has scale 1 and the multiple scale 0, so its beta Z is the factor needed."""
        return group.add(self.plain, bucket, multiple)

    def add(self, p: Scaled, q: Scaled) -> Scaled:
        """The constant goes to q's X or Z, whichever keeps the scale between 0 and 2."""
        excess = p.scale + q.scale - 2
        X, Z = q.point.X * self.powers[max(excess, 0)], q.point.Z * self.powers[max(-excess, 0)]
        return Scaled(group.add(self.plain, p.point, q.point._replace(X=X, Z=Z)), 2 - abs(excess))

    def join(self, buckets: list[Quartic]) -> Scaled:
        """The sum of (2b + 1) * buckets[b], by running sums."""
        lowest, *middle, highest = (Scaled(bucket, 1) for bucket in buckets)
        running = weighted = highest
        for bucket in reversed(middle):
            running = self.add(running, bucket)
            weighted = self.add(weighted, running)
        return self.add(self.add(weighted, weighted), self.add(running, lowest))

    def as_bucket(self, p: Quartic) -> Quartic:
        return Quartic(p.X, *(v * self.beta for v in (p.Z, p.T, p.U + p.T * self.slope)))

    def on_own_curve(self, p: Scaled) -> Quartic:
        X, Z, T, U = p.point
        factor = self.powers[p.scale]
        return Quartic(X * factor, Z, T * factor, (U + T * self.slope) * factor)


def _empty_buckets(code: Code, block: Block, blind: Value) -> None:
    beta = Formulas(code.machine.curve).beta
    for X, _, _, U in bucket_variables(code):  # Z and T are zero at rest
        assign(block, (X, U), (blind, blind**2 * beta))


def _accumulate(code: Code, block: Block, p: Affine, blind: Value) -> None:
    block.phase = "additions"
    assign(block, MULTIPLE, Formulas(code.machine.curve).first_multiple(p, blind))
    block.go(Flow.CALL, "accumulate")


def write_sum_with_result(code: Code, label: str) -> None:
    """Ends the request with RESULT + vP. RESULT goes to the bucket of weight 1."""
    with code.block(label, "additions", opens=Terms.OPEN_DIGITS) as b:
        result = group.to_quartic(group.LopezDahab(*read(b, RESULT)))
        _empty_buckets(code, b, b.value(1))
        assign(b, bucket_variables(code)[0], Formulas(code.machine.curve).as_bucket(result))
        _accumulate(code, b, fetch_point(b), b.value(1))
    with code.block(f"{label}.end", "additions") as b:
        b.go(Flow.JUMP, "join")


def write(code: Code) -> None:
    machine = code.machine
    formulas = Formulas(machine.curve)
    bucket = declare_buckets(code)
    buckets = bucket_variables(code)

    # The digits are those of k | 1. The term before them is negative if that is one P too many.
    with code.block("accumulate", "additions", takes_term=True) as b:
        X, Z, T, U = read(b, MULTIPLE)
        excess = Quartic(X, Z.when(NEGATIVE), T.when(NEGATIVE), select(NEGATIVE, U + T, X**2))
        assign(b, buckets[0], formulas.add_to_bucket(Quartic(*read(b, buckets[0])), excess))
    with code.block("accumulate.digit", "additions", loop=True, fixed_time=True) as b:
        multiple = Quartic(*read(b, MULTIPLE))
        term = multiple._replace(U=multiple.U + multiple.T.when(NEGATIVE))
        assign(b, bucket, formulas.add_to_bucket(Quartic(*read(b, bucket)), term))
        assign(b, MULTIPLE, formulas.doubled(multiple, machine.build.digit_bits))
    with code.block("accumulate.end", "additions") as b:
        b.go(Flow.RETURN)

    opening = {"opens": Terms.OPEN_DIGITS, "starts_count": True}
    with code.block(code.entry(Command.REGULAR), "checks", **opening) as b:
        blind, p = blinding_factor(b), fetch_point(b)
        check_point(machine, b, p)
        _empty_buckets(code, b, blind)
        _accumulate(code, b, p, blind)
    with code.block("join", "joining") as b:
        joined = formulas.join([Quartic(*read(b, variables)) for variables in buckets])
        total = group.from_quartic(formulas.on_own_curve(joined))
        b.phase = "inversion"
        release(machine, b, total, inverse(machine, total.Z))

    with code.block(code.entry(Command.DOUBLE_MUL), "checks", **opening) as b:
        for first in (Operand.PX, Operand.QX):
            check_point(machine, b, fetch_point(b, first))
    with code.block("double_mul.u", "additions") as b:
        _empty_buckets(code, b, b.value(1))
        _accumulate(code, b, fetch_point(b), b.value(1))
    with code.block("double_mul.v", "additions", opens=Terms.OPEN_DIGITS) as b:
        _accumulate(code, b, fetch_point(b, Operand.QX), b.value(1))
    with code.block("double_mul.end", "additions") as b:
        b.go(Flow.JUMP, "join")
