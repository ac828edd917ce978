"""Arithmetic modulo n, on kln_modular.

That unit repeats one step, Bernstein and Yang's divstep, on four signed numbers. It halves g, after
adding or subtracting f to make it even, and does the same to e with d, modulo n. Sometimes f and g
change places first, and d and e with them.

INVERT starts from f = n, g = y, d = 0 and e = R. It ends with f = 1 or -1, and d = f R / y.
MULTIPLY never swaps and leaves g to shift out, which makes the steps a Montgomery multiplication:
e = d g / R, negated if f = -1. So a MULTIPLY after an INVERT gives g / y, and so does another.
The registers G and E hold 2g and 2e, except that MULTIPLY ends with e itself in E.
"""

from dataclasses import dataclass

from kleinian_model.commands import Error
from kleinian_model.profiles import Build

from .assembler import Assembler
from .isa import NOWHERE, Action, Alu, Condition, Place, Unit


@dataclass(frozen=True)
class Sizes:
    words: int  # of a number
    invert_steps: int
    multiply_steps: int  # R is 2 to this power
    spare_bits: int  # above n, in its top word


def sizes(build: Build) -> Sizes:
    bits = build.curve.order.bit_length()
    # The bound for a start at delta = 1/2, which is DIVSTEP_ENDTOEND_BITS_SIMPLE in HOL Light.
    steps = -(-(9437 * bits + 1) // 4096)
    # Nothing reduces d and e, so each step can add n / 2 to them. R is large enough to undo that.
    largest = max(bits + (steps + 4).bit_length(), build.scalar_bits)
    return Sizes(
        words=max(2, largest // 32 + 1),
        invert_steps=steps,
        multiply_steps=bits + (steps // 2 + 2).bit_length(),
        spare_bits=-bits % 32,
    )


class Modular:
    """Takes and gives numbers from 0 to n - 1, unless a method says otherwise."""

    def __init__(self, code: Assembler) -> None:
        self._code = code
        self._curve = code.build.curve
        size = sizes(code.build)
        self.words = size.words
        self._r = 2**size.multiply_steps % self._curve.order
        self._n = code.constant(self._curve.order, self.words, "n")
        self._f, self._g, self._d, self._e, self._flags = (
            Place(unit, words=self.words) for unit in (Unit.F, Unit.G, Unit.D, Unit.E, Unit.NONE)
        )

    def constant(self, value: int, name: str = "") -> Place:
        return self._code.constant(value, self.words, name)

    def variable(self, name: str) -> Place:
        return self._code.variable(name, self.words)

    # ---- Comparisons. Each leaves its answer in the conditions NEGATIVE and ZERO.

    def compare(self, a: Place, b: Place) -> None:
        self._code.move(self._flags, a, Alu.SUBTRACT, b)

    def compare_with_n(self, a: Place) -> None:
        self.compare(a, self._n)

    def compare_with_zero(self, a: Place) -> None:
        self.compare(a, NOWHERE)

    def require_in_range(self, a: Place, error: Error, reveals: str = "") -> None:
        """Fails unless 0 < a < n."""
        self.compare_with_n(a)
        self._code.fail_unless(Condition.NEGATIVE, error, reveals)
        self.compare_with_zero(a)
        self._code.fail_if(Condition.ZERO, error, reveals)

    # ---- Sums

    def reduce_once(self, out: Place, a: Place) -> None:
        """For a below 2n."""
        self._code.move(out, a, Alu.SUBTRACT, self._n)
        self._code.move(out, out, Alu.ADD_IF_NEGATIVE, self._n)

    def reduce_coordinate(self, out: Place, x: Place) -> None:
        for i in range((2**self._curve.m - 1) // self._curve.order):
            self.reduce_once(out, out if i else x)

    def add(self, out: Place, a: Place, b: Place) -> None:
        self._code.move(out, a, Alu.ADD, b)
        self.reduce_once(out, out)

    def subtract(self, out: Place, a: Place, b: Place) -> None:
        self._code.move(out, a, Alu.SUBTRACT, b)
        self._code.move(out, out, Alu.ADD_IF_NEGATIVE, self._n)

    def multiply_by_cofactor(self, a: Place) -> None:
        for _ in range(self._curve.cofactor.bit_length() - 1):
            self.add(a, a, a)

    # ---- Products and quotients

    def montgomery(self, out: Place, a: Place, b: Place | int) -> None:
        """out = a b / R."""
        self._code.move(self._f, 0)
        self._code.move(self._d, a)
        self._times_d(out, b)

    def multiply(self, out: Place, a: Place, b: Place) -> None:
        """`out` may be a, but not b."""
        self.scale(out, a, self._r)
        self.montgomery(out, out, b)

    def scale(self, out: Place, a: Place, factor: int) -> None:
        self.montgomery(out, a, factor * self._r % self._curve.order)

    def start_inversion(self, divisor: Place) -> None:
        self._code.move(self._f, self._n)
        self._code.move(self._g, divisor, Alu.ADD, divisor)
        self._code.move(self._d, 0)
        self._code.move(self._e, self.constant(2 * self._r, "2R"))
        self._code.act(Action.INVERT)

    def divide(self, out: Place, a: Place | int) -> None:
        """By the divisor of start_inversion. Only other divisions may have come since."""
        self._code.wait_while(Condition.MODULAR_BUSY)
        self._times_d(out, a)

    def _times_d(self, out: Place, a: Place | int) -> None:
        if isinstance(a, int):
            self._code.move(self._g, 2 * a)
        else:
            self._code.move(self._g, a, Alu.ADD, a)
        self._code.act(Action.MULTIPLY)
        self._code.wait_while(Condition.MODULAR_BUSY)
        self.reduce_once(out, self._e)  # e lies between -n and 2n
        self._code.move(out, out, Alu.ADD_IF_NEGATIVE, self._n)
