"""A binary curve and its group law in affine coordinates: the reference for everything else."""

from dataclasses import dataclass
from typing import TypeAlias

from .field import Field

Affine: TypeAlias = tuple[int, int]
Point: TypeAlias = Affine | None  # None is the point at infinity


@dataclass(frozen=True)
class Curve:
    """y^2 + xy = x^3 + ax^2 + b, with a subgroup of prime order."""

    name: str
    field: Field
    a: int
    b: int
    generator: Affine
    order: int
    cofactor: int
    nist: str | None = None
    oid: str | None = None
    wtls: int | None = None  # its number in WAP's WTLS, which has names and OIDs of its own

    @property
    def m(self) -> int:
        return self.field.m

    @property
    def is_koblitz(self) -> bool:
        return self.b == 1 and self.a in (0, 1)

    @property
    def mu(self) -> int:
        """On a Koblitz curve, tau^2 = mu * tau - 2."""
        return 1 if self.a else -1

    def contains(self, point: Affine) -> bool:
        x, y = point
        f = self.field
        return f.mul(y, y ^ x) == f.mul(f.square(x), x ^ self.a) ^ self.b

    def lift(self, x: int, y_bit: int = 0) -> Affine | None:
        """The point with this x, and SEC 1's compression bit; None where there is none."""
        f = self.field
        if x == 0:
            return 0, f.sqrt(self.b)
        beta = x ^ self.a ^ f.div(self.b, f.square(x))
        if f.trace(beta):
            return None
        z = f.half_trace(beta)
        return x, f.mul(x, z ^ (z & 1) ^ y_bit)

    def negate(self, point: Point) -> Point:
        return point and (point[0], point[0] ^ point[1])

    def add(self, p: Point, q: Point) -> Point:
        if p is None or q is None:
            return p or q
        if p == self.negate(q):
            return None
        f = self.field
        (x1, y1), (x2, y2) = p, q
        slope = x1 ^ f.div(y1, x1) if p == q else f.div(y1 ^ y2, x1 ^ x2)
        x3 = f.square(slope) ^ slope ^ x1 ^ x2 ^ self.a
        return x3, f.mul(slope, x1 ^ x3) ^ x3 ^ y1

    def multiply(self, k: int, point: Point) -> Point:
        if k < 0:
            return self.multiply(-k, self.negate(point))
        total: Point = None
        for bit in f"{k:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, point)
        return total

    def frobenius(self, point: Point, times: int = 1) -> Point:
        return point and (self.field.square(point[0], times), self.field.square(point[1], times))
