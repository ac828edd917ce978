"""The López-Dahab Montgomery ladder, with Bluhm and Gueron's shorter doubling."""

from kleinian_model.commands import Command

from ..formula import LAST_BIT, SWAP, Code, Variable, select
from ..isa import Flow, Terms, Test
from ..machine import PRODUCT_BANK
from .common import (
    POINT,
    RESULT,
    SECOND_POINT,
    assign,
    blinding_factor,
    read,
    write_checked_fetch,
    write_checked_fetch_of_two,
)
from .points import ADDEND

# The last doubling and the last sum, as X/Z. Which is jP and which (j + 1)P follows the last bit.
DOUBLE = Variable("Xd"), Variable("Zd")
SUM = Variable("Xs", PRODUCT_BANK), Variable("Zs")
SCALE = Variable("scale")


def write(code: Code) -> None:
    curve = code.machine.curve
    write_checked_fetch(code, code.entry(Command.LADDER))
    with code.block("ladder.blind", "checks") as b:
        b[SCALE] = blinding_factor(b)
        b.go(Flow.CALL, "climb")
    with code.block("ladder.end", "recovery") as b:
        b.go(Flow.JUMP, "finish")

    # Starting from infinity and P, the ladder takes leading zeros and scalars above n as they are.
    with code.block("climb", "ladder", opens=Terms.OPEN_BITS, starts_count=True) as b:
        x, _ = read(b, POINT)
        assign(b, SUM + DOUBLE, (x * b[SCALE], b[SCALE], b[SCALE] ** 2, 0))

    with code.block("climb.step", "ladder", loop=True, fixed_time=True) as b:
        x, _ = read(b, POINT)
        (Xd, Zd), (Xs, Zs) = read(b, DOUBLE), read(b, SUM)
        X, Z = select(SWAP, Xs, Xd), select(SWAP, Zs, Zd)
        A, B = Xd * Zs, Xs * Zd
        assign(b, SUM, (A * B + x * (A + B) ** 2, (A + B) ** 2))
        root = curve.field.sqrt(curve.field.sqrt(curve.b))
        assign(b, DOUBLE, ((X + Z * root) ** 4, (X * Z) ** 2))

    with code.block("climb.recover", "recovery") as b:
        x, y = read(b, POINT)
        (Xd, Zd), (Xs, Zs) = read(b, DOUBLE), read(b, SUM)
        X1, Z1 = select(LAST_BIT, Xs, Xd), select(LAST_BIT, Zs, Zd)
        Z2 = Zs + Zd + Z1
        xZ2 = x * Z2
        N = (X1 + x * Z1) * (Xs + Xd + X1 + xZ2) + (x**2 + y) * (Z1 * Z2)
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
        b[SCALE] = 1
        b.go(Flow.CALL, "climb")
    with code.block("double_mul.keep", "ladder") as b:
        assign(b, ADDEND, read(b, RESULT))
    with code.block("double_mul.v", "ladder") as b:
        assign(b, (*POINT, SCALE), (*read(b, SECOND_POINT), 1))
        b.go(Flow.CALL, "climb")
    with code.block("double_mul.end", "additions") as b:
        b.go(Flow.JUMP, "add.sum")
