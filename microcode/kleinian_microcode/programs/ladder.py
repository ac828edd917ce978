"""The López-Dahab Montgomery ladder, with Bluhm and Gueron's shorter doubling."""

from kleinian_model.commands import Command

from ..formula import LAST_BIT, SWAP, Block, Code, Value, Variable, When, select, select_twin
from ..isa import Flow, Terms, Test
from ..machine import PRODUCT_BANK, Machine
from .common import (
    POINT,
    RESULT,
    SECOND_POINT,
    assign,
    blinding_factor,
    read,
    write_checked_fetch,
    write_checked_fetch_of_two,
    write_seeding,
)
from .points import ADDEND

# The last doubling and the last sum, as X/Z. Which is jP and which (j + 1)P follows the last bit.
DOUBLE = Variable("Xd"), Variable("Zd")
SUM = Variable("Xs", PRODUCT_BANK), Variable("Zs")
SCALE = Variable("scale")

# A hardened core selects by address, so there the two of each kind are twins.
_TWINS = tuple(
    tuple(Variable(f"{c}{name}", address=2 * i + twin) for i, c in enumerate("XZ"))
    for twin, name in enumerate("ds")
)


def _state(machine: Machine) -> tuple[tuple[Variable, ...], ...]:
    return _TWINS if machine.build.hardened else (DOUBLE, SUM)


def _choose(machine: Machine, block: Block, by: When) -> tuple[Value, ...]:
    """X and Z of the two points, for formulas that treat them alike, and then of the chosen one.

    A hardened core reads no twin by its own name. If the choice followed that twin through a
    register, the register would change for one value of the bit, and keep still for the other.
    """
    (Xd, Zd), (Xs, Zs) = (read(block, point) for point in _state(machine))
    if not machine.build.hardened:
        return Xd, Zd, Xs, Zs, select(by, Xs, Xd), select(by, Zs, Zd)
    chosen = select_twin(by, Xs, Xd), select_twin(by, Zs, Zd)
    return *chosen, select_twin(by, Xd, Xs), select_twin(by, Zd, Zs), *chosen


def _start_at_infinity(machine: Machine, block: Block, scale: Value) -> None:
    """With infinity and P, the ladder takes leading zeros and scalars above n as they are."""
    (double, sum_), (x, _) = _state(machine), read(block, POINT)
    assign(block, sum_ + double, (x * scale, scale, scale**2, 0))


def _call_climb(machine: Machine, block: Block, scale: Value) -> None:
    if machine.build.hardened:
        _start_at_infinity(machine, block, scale)
    else:
        block[SCALE] = scale
    block.go(Flow.CALL, "climb")


def _write_with_shares(code: Code) -> None:
    """(u - v)P. Each ladder starts at P and 2P, as if its share had a further bit of 1 on top.

    That hides the leading zeros, and the two bits cancel.
    """
    machine = code.machine

    def call_climb(b: Block) -> None:
        (x, _), scale = read(b, POINT), b.random()
        twice = (x**4 + machine.curve.b) * scale**2, x**2 * scale**2
        for variables, values in zip(_TWINS, ((x * scale, scale), twice), strict=True):
            assign(b, variables, values)
        b.go(Flow.CALL, "climb")

    write_seeding(code, code.entry(Command.LADDER))
    write_checked_fetch(code, "ladder.fetch")
    with code.block("ladder.u", "ladder") as b:
        call_climb(b)
    with code.block("ladder.keep", "ladder") as b:
        x, y = read(b, POINT)
        assign(b, (*ADDEND, *POINT), (*read(b, RESULT), x, x + y))
    with code.block("ladder.v", "ladder") as b:
        call_climb(b)
    with code.block("ladder.end", "additions") as b:
        b.go(Flow.JUMP, "add.sum")


def write(code: Code) -> None:
    machine, curve = code.machine, code.machine.curve
    double, sum_ = _state(machine)
    if machine.build.hardened:
        _write_with_shares(code)
    else:
        write_checked_fetch(code, code.entry(Command.LADDER))
        with code.block("ladder.blind", "checks") as b:
            _call_climb(machine, b, blinding_factor(b))
        with code.block("ladder.end", "recovery") as b:
            b.go(Flow.JUMP, "finish")

    with code.block("climb", "ladder", opens=Terms.OPEN_BITS, starts_count=True) as b:
        if not machine.build.hardened:  # there, each caller has a start of its own
            _start_at_infinity(machine, b, b[SCALE])

    with code.block("climb.step", "ladder", loop=True, fixed_time=True) as b:
        x, _ = read(b, POINT)
        Xa, Za, Xb, Zb, X, Z = _choose(machine, b, SWAP)
        A, B = Xa * Zb, Xb * Za
        assign(b, sum_, (A * B + x * (A + B) ** 2, (A + B) ** 2))
        root = curve.field.sqrt(curve.field.sqrt(curve.b))
        assign(b, double, ((X + Z * root) ** 4, (X * Z) ** 2))

    with code.block("climb.recover", "recovery") as b:
        x, y = read(b, POINT)
        Xa, Za, Xb, Zb, X1, Z1 = _choose(machine, b, LAST_BIT)
        Z2 = Zb + Za + Z1
        xZ2 = x * Z2
        N = (X1 + x * Z1) * (Xb + Xa + X1 + xZ2) + (x**2 + y) * (Z1 * Z2)
        X, Z = X1 * xZ2, Z1 * xZ2
        Y = (x * Z + X) * N + y * Z**2
        # If (k + 1)P is infinity, all three are 0 and the answer is -P.
        minus = b.test(Test.ZERO, Z2)
        assign(b, RESULT, (X + x.when(minus), Y + (x + y).when(minus), Z + b.value(1).when(minus)))
        b.go(Flow.RETURN)


def write_double_multiplication(code: Code) -> None:
    """uP + vQ by two ladders, for builds without a converter."""
    write_checked_fetch_of_two(code, code.entry(Command.DOUBLE_MUL))
    with code.block("double_mul.u", "ladder") as b:
        _call_climb(code.machine, b, b.value(1))
    with code.block("double_mul.keep", "ladder") as b:
        assign(b, ADDEND, read(b, RESULT))
    with code.block("double_mul.v", "ladder") as b:
        assign(b, POINT, read(b, SECOND_POINT))
        _call_climb(code.machine, b, b.value(1))
    with code.block("double_mul.end", "additions") as b:
        b.go(Flow.JUMP, "add.sum")
