"""The research curve k4-149 of Oliveira, Lopez and Rodriguez-Henriquez, in affine coordinates.

It is y^2 + xy = x^3 + ux^2 + u over GF(4^149) = GF(2^149)[u] / (u^2 + u + 1).
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

from .curve import Affine, Curve
from .field import Field

# The factor of degree 149 of x^192 + x^19 + 1.
FACTOR = 0x24BE020EA69E085C6B68DB806B0FE814879E0F


@dataclass(frozen=True)
class QuadraticField(Field):
    """The extension of degree 2 of the field that `exponents` define.

    The element a0 + a1 * u is the integer a0 + (a1 << base.m).
    """

    @cached_property
    def base(self) -> Field:
        return Field(self.exponents)

    @property
    def m(self) -> int:
        return 2 * self.base.m

    @cached_property
    def trace_mask(self) -> int:
        return self.join(0, self.base.trace_mask)

    def halves(self, a: int) -> tuple[int, int]:
        return a & (1 << self.base.m) - 1, a >> self.base.m

    def join(self, a0: int, a1: int) -> int:
        return a0 | a1 << self.base.m

    def mul(self, a: int, b: int) -> int:
        (a0, a1), (b0, b1), mul = self.halves(a), self.halves(b), self.base.mul
        high = mul(a1, b1)
        return self.join(mul(a0, b0) ^ high, mul(a0, b1) ^ mul(a1, b0) ^ high)

    def square(self, a: int, times: int = 1) -> int:
        a0, a1 = (self.base.square(half, times) for half in self.halves(a))
        return self.join(a0 ^ a1 if times % 2 else a0, a1)

    def inverse(self, a: int) -> int:
        a0, a1 = self.halves(a)
        conjugate = self.join(a0 ^ a1, a1)
        return self.mul(conjugate, self.base.inverse(self.mul(a, conjugate)))

    def half_trace(self, a: int) -> int:
        """For Tr(a) = 0, a root of z^2 + z = a. The degree is even, so it is no sum of powers."""
        a0, a1 = self.halves(a)
        z1 = self.base.half_trace(a1)
        z1 ^= self.base.trace(a0 ^ z1)
        return self.join(self.base.half_trace(a0 ^ self.base.square(z1)), z1)


_U = 1 << 149

K4_149 = Curve(
    name="k4-149",
    field=QuadraticField(tuple(i for i in range(149, -1, -1) if FACTOR >> i & 1)),
    a=_U,
    b=_U,
    generator=(
        0xD6268CF2C222C8C53407BEC0661FEA6C17DA9BE93944CECF3A697621E172B1832958B30408,
        0x21D9DEF7C1F784B9E7AAE9AD04DF981B262FA032F40DD1E80F07D8C66685DE8968F4B6AE6BD,
    ),
    order=0x637845F7F8BFAB325B85412FB54061F148B7F6E79AE11CC843ADE1470F7E4E29,
    cofactor=2 * 3 * 1886501744269,
)


def derive_generator(curve: Curve) -> Affine:
    """The first finite h * (x, y), for x = 1, 2, 3, ... and the y with compression bit 0."""
    multiples = (curve.multiply(curve.cofactor, curve.lift(x)) for x in count(1))
    return next(point for point in multiples if point)
