"""What every program shares: checking a point, and releasing a result."""

from collections.abc import Iterable
from typing import Any

from kleinian_model.commands import Operand

from ..formula import Block, Code, Value, Variable
from ..isa import Flow, Test, Verdict
from ..machine import PRODUCT_BANK, SUM_BANK, WARM_UP_CYCLES, Machine
from .arithmetic import half_trace, inverse
from .group import Affine, LopezDahab, curve_equation

WIPE = "wipe"

POINT = Variable("x"), Variable("y")
SECOND_POINT = Variable("x2", PRODUCT_BANK), Variable("y2", PRODUCT_BANK)
RESULT = Variable("X"), Variable("Y"), Variable("Z")  # in López-Dahab form
DIVISOR, RECIPROCAL = Variable("divisor"), Variable("reciprocal")
EQUATION = Variable("equation")  # what the curve's equation must give for the result


def read(block: Block, variables: Iterable[Variable]) -> list[Value]:
    return [block[variable] for variable in variables]


def assign(block: Block, variables: Iterable[Variable], values: Iterable[Value | int]) -> None:
    for variable, value in zip(variables, values, strict=True):
        block[variable] = value


def declare_buckets(code: Code) -> list[Variable]:
    """An array for each coordinate, in the bank of the unit that makes it. At rest: infinity."""
    machine = code.machine
    arrays = []
    for place, name in enumerate("ZTUX"):
        bank = SUM_BANK if name == "X" else PRODUCT_BANK
        base = 0 if machine.bank(bank) == SUM_BANK else place * machine.bucket_stride
        members = tuple(
            Variable(f"{name}[{b}]", bank, address=base + b, rest=int(name in "XU"))
            for b in range(machine.buckets)
        )
        code.buckets += members
        arrays.append(Variable(f"{name}[b]", bank, members=members))
    return arrays[-1:] + arrays[:-1]


def bucket_variables(code: Code) -> list[tuple[Variable, ...]]:
    """Each bucket's X, Z, T and U."""
    by_name = {variable.name: variable for variable in code.buckets}
    return [tuple(by_name[f"{name}[{b}]"] for name in "XZTU") for b in range(code.machine.buckets)]


def fetch_point(block: Block, first: Operand = Operand.PX) -> Affine:
    return Affine(block.operand(first), block.operand(Operand(first + 1)))


def blinding_factor(block: Block) -> Value:
    """The host's randomness, or 1 in place of 0."""
    factor = block.operand(Operand.BLIND)
    return factor + block.value(1).when(block.test(Test.ZERO, factor))


def check_point(machine: Machine, block: Block, p: Affine) -> None:
    """A failed check needs no branch: from then on the core issues only empty terms."""
    curve = machine.curve
    block.report(Verdict.OFF_CURVE, Test.NONZERO, curve_equation(curve, p) + curve.b)
    block.report(Verdict.SUBGROUP, Test.TRACE, p.x + curve.a)
    if curve.cofactor == 4:
        slope = half_trace(machine, p.x + curve.a)
        block.report(Verdict.SUBGROUP, Test.TRACE, p.y + slope * p.x)


def release(machine: Machine, block: Block, p: LopezDahab, *reciprocal: Value) -> None:
    """Ends the request with p in affine form, unless a fault has thrown it off the curve.

    1/Z may come in factors, the earliest first.
    """
    result = Affine(p.X, p.Y)
    for factor in reciprocal:
        result = Affine(result.x * factor, result.y * factor**2)
    block.phase = "checks"
    if not machine.build.hardened:
        block.result(*result)
    block.report(Verdict.INFINITY, Test.ZERO, p.Z)
    # Neither a point of odd order nor infinity has X = 0.
    block.report(Verdict.FAULT, Test.ZERO, p.X)
    finite = block.test(Test.NONZERO, p.Z)
    b = block.value(machine.curve.b).when(finite)
    if machine.build.hardened:
        block.report(Verdict.FAULT, Test.NONZERO, p.Y.when(~finite))  # infinity has Y = 0
        release_sealed(block, result, b)
    else:
        block.report(Verdict.FAULT, Test.NONZERO, curve_equation(machine.curve, result) + b)
        block.go(Flow.DONE)


def release_sealed(block: Block, p: Affine, equation: Value | int) -> None:
    """How every request to a hardened core ends."""
    assign(block, (*POINT, EQUATION), (*p, equation))
    block.go(Flow.JUMP, "sealed")


def _write_sealed_release(code: Code) -> None:
    """The result leaves before its check and again after it, and the core compares the two.

    So no bit can flip between the check and the way out.
    """
    with code.block("sealed", "checks") as b:
        b.result(*read(b, POINT))
    with code.block("sealed.check", "checks") as b:
        found = curve_equation(code.machine.curve, Affine(*read(b, POINT)))
        b.report(Verdict.FAULT, Test.NONZERO, found + b[EQUATION])
    with code.block("sealed.again", "checks") as b:
        b.store(*read(b, POINT))
    with code.block("sealed.end", "checks") as b:
        b.report(Verdict.SEAL, Test.NONZERO, b.operand(Operand.BLIND))
        b.go(Flow.DONE)


def write_seeding(code: Code, label: str) -> None:
    """How a secret request to a hardened core begins, before any register is in use."""
    with code.block(label, "checks") as b:
        seed = b.operand(Operand.QX)
        b.report(Verdict.SEED, Test.NONZERO, seed)
        b.test(Test.NONZERO, seed)
    cycles = WARM_UP_CYCLES + code.machine.build.words
    with code.block(f"{label}.warm_up", "checks", least_cycles=cycles):
        pass
    with code.block(f"{label}.mask", "checks") as b:
        b.report(Verdict.MASK, Test.NONZERO, b.value(1))


def write_checked_fetch(code: Code, label: str, **options: Any) -> None:
    """Fetches P into POINT, and checks it."""
    with code.block(label, "checks", **options) as b:
        assign(b, POINT, fetch_point(b))
        b.go(Flow.CALL, "check_point")


def write_checked_fetch_of_two(code: Code, label: str, **options: Any) -> None:
    """The same, and Q into SECOND_POINT."""
    with code.block(label, "checks") as b:
        assign(b, POINT, fetch_point(b, Operand.QX))
        b.go(Flow.CALL, "check_point")
    with code.block(f"{label}.keep", "checks") as b:
        assign(b, SECOND_POINT, read(b, POINT))
    write_checked_fetch(code, f"{label}.first", **options)


def write(code: Code) -> None:
    machine = code.machine
    with code.block(WIPE, "checks") as b:
        b.go(Flow.DONE)

    if machine.build.hardened:
        _write_sealed_release(code)

    with code.block("check_point", "checks") as b:
        check_point(machine, b, Affine(*read(b, POINT)))
        b.go(Flow.RETURN)

    with code.block("invert", "inversion") as b:
        b[RECIPROCAL] = inverse(machine, b[DIVISOR])
        b.go(Flow.RETURN)

    with code.block("finish", "inversion") as b:
        b[DIVISOR] = LopezDahab(*read(b, RESULT)).Z
        b.go(Flow.CALL, "invert")
    with code.block("finish.release", "inversion") as b:
        release(machine, b, LopezDahab(*read(b, RESULT)), b[RECIPROCAL])
