"""kP from a Kleinian expansion, with one bucket for each power of tau - mu.

P is swept through its images under tau in rising a. Each term adds the current image to bucket b,
and Horner's rule then joins the buckets. The formulas are complete, so no scalar is special.
"""

from kleinian_model.commands import Command
from kleinian_model.curve import Curve

from ..formula import GAP, NEGATIVE, Code, Variable
from ..isa import Flow, Terms
from . import group
from .arithmetic import inverse
from .common import (
    POINT,
    SECOND_POINT,
    assign,
    blinding_factor,
    bucket_variables,
    declare_buckets,
    read,
    release,
    write_checked_fetch,
    write_checked_fetch_of_two,
)
from .group import Quartic

IMAGE = Variable("image.x", sweep=0), Variable("image.u", sweep=1)


def _join(curve: Curve, buckets: list[Quartic], lanes: int, power: int = 1) -> Quartic:
    """The sum of (tau - mu)^(power * b) * buckets[b], by Horner's rule in independent lanes."""
    if lanes > 1 and len(buckets) > 2:
        half = (len(buckets) + 1) // 2
        parts = [_join(curve, part, 1) for part in (buckets[half:], buckets[:half])]
        return _join(curve, parts[::-1], 1, half)
    total = buckets[-1]
    for bucket in reversed(buckets[:-1]):
        for _ in range(power):
            total = group.times_tau_minus_mu(curve, total)
        total = group.add(curve, bucket, total)
    return total


def _write_accumulation(code: Code, label: str, bucket: list[Variable], fixed_time: bool) -> None:
    with code.block(label, "additions", awaits_term=True, starts_count=True) as b:
        x, y = read(b, POINT)
        assign(b, IMAGE, (x, x**2 + y))
    with code.block(f"{label}.term", "additions", loop=True, fixed_time=fixed_time) as b:
        x, u = (value.frobenius(GAP) for value in read(b, IMAGE))
        assign(b, IMAGE, (x, u))
        x = x.copy()
        term = Quartic(X=x, Z=b.value(1), T=x, U=u + x.when(NEGATIVE))
        assign(b, bucket, group.add(code.machine.curve, Quartic(*read(b, bucket)), term))


def write(code: Code) -> None:
    machine = code.machine
    bucket = declare_buckets(code)
    buckets = bucket_variables(code)

    write_checked_fetch(code, code.entry(Command.KLEINIAN), opens=Terms.OPEN_EXPANSION)
    _write_accumulation(code, "kleinian.sweep", bucket, fixed_time=False)
    with code.block("join", "joining") as b:
        points = [Quartic(*read(b, variables)) for variables in buckets]
        total = group.from_quartic(_join(machine.curve, points, 2 if machine.parallel else 1))
        b.phase = "inversion"
        release(machine, b, total, inverse(machine, total.Z))

    _write_accumulation(code, "accumulate", bucket, fixed_time=False)
    with code.block("accumulate.end", "additions") as b:
        b.go(Flow.RETURN)

    write_checked_fetch_of_two(code, code.entry(Command.DOUBLE_MUL))
    with code.block("double_mul.u", "additions", opens=Terms.OPEN_EXPANSION) as b:
        b.go(Flow.CALL, "accumulate")
    with code.block("double_mul.v", "additions", opens=Terms.OPEN_EXPANSION) as b:
        assign(b, POINT, read(b, SECOND_POINT))
        b.go(Flow.JUMP, "kleinian.sweep")

    if Command.REGULAR in machine.build.commands:
        write_checked_fetch(code, code.entry(Command.REGULAR))
        with code.block("regular.blind", "checks", opens=Terms.OPEN_EXPANSION) as b:
            scale = blinding_factor(b)
            for X, _, _, U in buckets:
                assign(b, (X, U), (scale, scale**2))
        _write_accumulation(code, "regular.sweep", bucket, fixed_time=True)
        with code.block("regular.end", "additions") as b:
            b.go(Flow.JUMP, "join")
