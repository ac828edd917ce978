"""GF(2^m) in polynomial basis, on Python integers. A reference: slow, and not constant-time."""

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Field:
    exponents: tuple[int, ...]  # of the reduction polynomial, falling

    @property
    def m(self) -> int:
        return self.exponents[0]

    @property
    def byte_length(self) -> int:
        return (self.m + 7) // 8

    @cached_property
    def modulus(self) -> int:
        return sum(1 << exponent for exponent in self.exponents)

    @cached_property
    def trace_mask(self) -> int:
        """Bit i is Tr(t^i), by Newton's identities."""
        mask = self.m & 1
        steps = [self.m - exponent for exponent in self.exponents[1:]]
        for i in range(1, self.m):
            bit = sum(mask >> (i - step) for step in steps if step < i) + (i if i in steps else 0)
            mask |= (bit & 1) << i
        return mask

    def reduce(self, value: int) -> int:
        while high := value >> self.m:
            for exponent in self.exponents:
                value ^= high << exponent
        return value

    def mul(self, a: int, b: int) -> int:
        product = 0
        while b:
            lowest = b & -b
            product ^= a << (lowest.bit_length() - 1)
            b ^= lowest
        return self.reduce(product)

    def square(self, a: int, times: int = 1) -> int:
        for _ in range(times):
            a = self.reduce(int(f"{a:b}", 4))  # binary digits read in base 4 are spread out
        return a

    def sqrt(self, a: int) -> int:
        return self.square(a, self.m - 1)

    def inverse(self, a: int) -> int:
        if a == 0:
            raise ZeroDivisionError("0 has no inverse")
        u, v, g, h = a, self.modulus, 1, 0
        while u != 1:
            shift = u.bit_length() - v.bit_length()
            if shift < 0:
                u, v, g, h, shift = v, u, h, g, -shift
            u ^= v << shift
            g ^= h << shift
        return g

    def div(self, a: int, b: int) -> int:
        return self.mul(a, self.inverse(b))

    def trace(self, a: int) -> int:
        return (a & self.trace_mask).bit_count() & 1

    def half_trace(self, a: int) -> int:
        """For odd m and Tr(a) = 0, a root of z^2 + z = a."""
        total = a
        for _ in range(self.m // 2):
            total = self.square(total, 2) ^ a
        return total
