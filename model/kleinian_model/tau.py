"""The Kleinian integers Z[tau], where tau^2 = tau - 2.

One ring serves both kinds of Koblitz curve. Where a = 1, tau is the Frobenius map. Where a = 0 it
is the negative of that map, which obeys the same equation.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import isqrt

from .curve import Curve


@dataclass(frozen=True, slots=True)
class Kleinian:
    """x + y * tau."""

    x: int
    y: int = 0

    def __bool__(self) -> bool:
        return bool(self.x or self.y)

    def __neg__(self) -> "Kleinian":
        return Kleinian(-self.x, -self.y)

    def __add__(self, other: "Kleinian") -> "Kleinian":
        return Kleinian(self.x + other.x, self.y + other.y)

    def __sub__(self, other: "Kleinian") -> "Kleinian":
        return Kleinian(self.x - other.x, self.y - other.y)

    def __mul__(self, other: "Kleinian") -> "Kleinian":
        high = self.y * other.y
        return Kleinian(self.x * other.x - 2 * high, self.x * other.y + self.y * other.x + high)

    def __pow__(self, exponent: int) -> "Kleinian":
        power = ONE
        for bit in f"{exponent:b}":
            power = power * power * self if bit == "1" else power * power
        return power

    @property
    def norm(self) -> int:
        return self.x * (self.x + self.y) + 2 * self.y * self.y

    @property
    def conjugate(self) -> "Kleinian":
        return Kleinian(self.x + self.y, -self.y)

    @property
    def odd(self) -> bool:
        """Not a multiple of tau."""
        return bool(self.x & 1)

    def shifted(self, places: int = 1) -> "Kleinian":
        """Divides by tau^places, and drops that many digits of the unsigned expansion."""
        x, y = self.x, self.y
        for _ in range(places):
            x, y = y + (x >> 1), -(x >> 1)
        return Kleinian(x, y)

    def residue(self, width: int) -> int:
        """The image under the isomorphism from Z[tau] / tau^width to Z / 2^width."""
        return (self.x + self.y * _two_adic_tau(width)) % (1 << width)

    def digits(self) -> list[int]:
        """The unsigned tau-adic expansion, lowest digit first."""
        digits, rest = [], self
        while rest:
            digits.append(rest.x & 1)
            rest = rest.shifted()
        return digits


ZERO, ONE, TAU = Kleinian(0), Kleinian(1), Kleinian(0, 1)


@cache
def _two_adic_tau(width: int) -> int:
    """The even root of t^2 - t + 2 modulo 2^width. Each round gains a bit or more."""
    root = 0
    for _ in range(width):
        root = (root * root + 2) % (1 << width)
    return root


def disc(max_norm: int) -> Iterator[Kleinian]:
    """Every element up to this norm."""
    x_limit, y_limit = isqrt(8 * max_norm // 7), isqrt(4 * max_norm // 7)
    for y in range(-y_limit, y_limit + 1):
        for x in range(-x_limit, x_limit + 1):
            if (element := Kleinian(x, y)).norm <= max_norm:
                yield element


@cache
def delta(curve: Curve) -> Kleinian:
    """(F^m - 1) / (F - 1) for the Frobenius map F. It annihilates the subgroup; its norm is n."""
    if not curve.is_koblitz:
        raise ValueError(f"{curve.name} is not a Koblitz curve")
    total = ZERO
    for _ in range(curve.m):
        total = total * Kleinian(0, curve.mu) + ONE
    return total
