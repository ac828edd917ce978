"""Partial reduction modulo delta, by table: no multiplier, and a few bits of k in each row.

The bits of a row select their own share of k, already reduced, along with that share over delta
as two fixed-point coordinates. The sums of those coordinates say which multiple of delta is still
to be taken off.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product

from ..curve import Curve
from ..tau import ZERO, Kleinian, delta

CELL_BITS = 3  # of each coordinate's fraction, for the final rounding
CORNERS = (Kleinian(0, 0), Kleinian(1, 0), Kleinian(0, 1), Kleinian(1, 1))


@dataclass(frozen=True)
class Share:
    value: Kleinian
    quotient: Kleinian = ZERO  # value / delta, times 2^fraction_bits and rounded
    part: int = 0  # of k, for which it stands


class Reduction:
    """For scalars of as many bytes as a coordinate has.

    The result acts as k, followed by `twist` Frobenius maps.
    """

    def __init__(self, curve: Curve, row_bits: int, twist: int) -> None:
        self.delta = delta(curve)
        self.scalar_bits = 8 * curve.field.byte_length
        self.row_bits = row_bits
        self.rows = self.scalar_bits // row_bits
        self.whole_bits = self.rows.bit_length()
        self.fraction_bits = self.whole_bits + 5
        unit = Kleinian(0, curve.mu) ** (twist % curve.m)
        self.shares = [
            [self._share(d << row_bits * j, unit) for d in range(1 << row_bits)]
            for j in range(self.rows)
        ]
        cells = range(1 << CELL_BITS)
        self.nearest_corner = [_nearest_corner(x, y) for y in cells for x in cells]
        self.max_norm = self._max_norm()

    def __call__(self, k: int) -> Kleinian:
        if not 0 <= k < 1 << self.scalar_bits:
            raise ValueError(f"the scalar must be from 0 to 2^{self.scalar_bits} - 1")
        value = quotient = ZERO
        for j, row in enumerate(self.shares):
            share = row[(k >> self.row_bits * j) % len(row)]
            value += share.value
            quotient += share.quotient
        unused_bits = self.fraction_bits - CELL_BITS
        whole_x, cell_x = divmod(quotient.x >> unused_bits, 1 << CELL_BITS)
        whole_y, cell_y = divmod(quotient.y >> unused_bits, 1 << CELL_BITS)
        corner = CORNERS[self.nearest_corner[cell_y << CELL_BITS | cell_x]]
        return value - (Kleinian(whole_x, whole_y) + corner) * self.delta

    def _share(self, part_of_k: int, unit: Kleinian) -> Share:
        n, part = self.delta.norm, Kleinian(part_of_k) * unit
        scaled = part * self.delta.conjugate
        (whole_x, rest_x), (whole_y, rest_y) = divmod(scaled.x, n), divmod(scaled.y, n)
        x, y = (((rest << self.fraction_bits) + n // 2) // n for rest in (rest_x, rest_y))
        return Share(part - Kleinian(whole_x, whole_y) * self.delta, Kleinian(x, y), part_of_k)

    def _max_norm(self) -> int:
        """The norm is convex, so it peaks at a vertex of a cell widened by the rounding errors."""
        one = 1 << self.fraction_bits
        side, error = one >> CELL_BITS, self.rows // 2
        peak = 0
        for index, corner in enumerate(self.nearest_corner):
            y, x = divmod(index, 1 << CELL_BITS)
            origin = Kleinian(x * side, y * side) - CORNERS[corner] * Kleinian(one)
            for dx, dy in product((-error, side + error), repeat=2):
                peak = max(peak, (origin + Kleinian(dx, dy)).norm)
        return int(Fraction(peak, one * one) * self.delta.norm)


def _nearest_corner(cell_x: int, cell_y: int) -> int:
    centre, one = Kleinian(2 * cell_x + 1, 2 * cell_y + 1), Kleinian(2 << CELL_BITS)
    return min(range(4), key=lambda corner: (centre - CORNERS[corner] * one).norm)


@cache
def reduction(curve: Curve, row_bits: int = 2, twist: int = 0) -> Reduction:
    return Reduction(curve, row_bits, twist)
