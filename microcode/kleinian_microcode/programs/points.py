"""The commands without a scalar: P + Q, decompression and the bare point check."""

from kleinian_model.commands import Command, Operand

from ..formula import Code, Variable
from ..isa import Flow, Test
from ..machine import PRODUCT_BANK
from . import group
from .arithmetic import half_trace
from .common import (
    DIVISOR,
    POINT,
    RECIPROCAL,
    RESULT,
    SECOND_POINT,
    assign,
    read,
    release_sealed,
    write_checked_fetch,
    write_checked_fetch_of_two,
)
from .group import Affine, LopezDahab

ADDEND = tuple(Variable(name, PRODUCT_BANK) for name in ("X2", "Y2", "Z2"))


def write(code: Code) -> None:
    machine, curve = code.machine, code.machine.curve

    write_checked_fetch_of_two(code, code.entry(Command.ADD))
    with code.block("add.second", "additions", starts_count=True) as b:
        assign(b, ADDEND, (*read(b, SECOND_POINT), 1))
    with code.block("add.first_point", "additions") as b:
        assign(b, RESULT, (*read(b, POINT), 1))
    with code.block("add.sum", "additions") as b:
        p, q = (group.to_quartic(LopezDahab(*read(b, point))) for point in (RESULT, ADDEND))
        assign(b, RESULT, group.from_quartic(group.add(curve, p, q)))
        b.go(Flow.JUMP, "finish")

    with code.block(code.entry(Command.DECOMPRESS), "checks") as b:
        b[POINT[0]] = b.operand(Operand.PX)
    with code.block("decompress.invert", "inversion", starts_count=True) as b:
        b[DIVISOR] = b[POINT[0]] ** 2
        b.go(Flow.CALL, "invert")
    # An x without a point gives a y off the curve; x = 0 gives the point of order 2.
    with code.block("decompress.solve", "recovery") as b:
        x = b[POINT[0]]
        z = half_trace(machine, x + curve.a + b[RECIPROCAL] * curve.b)
        y = x * z + x.when(b.test(Test.LOW_BIT, z + b.operand(Operand.PY)))
        b[POINT[1]] = y + b.value(curve.field.sqrt(curve.b)).when(b.test(Test.ZERO, x))
        b.go(Flow.CALL, "check_point")
    with code.block("echo", "checks") as b:
        if machine.build.hardened:
            release_sealed(b, Affine(*read(b, POINT)), curve.b)
        else:
            b.result(*read(b, POINT))
            b.go(Flow.DONE)

    write_checked_fetch(code, code.entry(Command.CHECK))
    with code.block("check.end", "checks") as b:
        b.go(Flow.JUMP, "echo")
