"""The table for G: the multiples of the generator that base_windows.py asks for."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from .base_windows import Window
from .curve import Affine, Curve
from .field import Field


@cache
def window_points(curve: Curve, scalar_bits: int, window: Window) -> tuple[Affine, ...]:
    """The window's entries. Each round doubles their number, with one inversion."""
    multiples = window.multiples(scalar_bits)
    powers = _doublings(curve, scalar_bits)
    if window.signed:
        points = [powers[window.place - 1]]
    else:
        points = [_finite(curve.add(powers[-1], curve.negate(powers[window.width - 1])))]
    while len(points) < len(multiples):
        step = len(points) * multiples.step
        points += _add_to_each(curve, points, powers[step.bit_length() - 1])
    return tuple(points)


@cache
def _doublings(curve: Curve, count: int) -> list[Affine]:
    points = [curve.generator]
    while len(points) < count:
        points.append(_finite(curve.add(points[-1], points[-1])))
    return points


def _finite(point: Affine | None) -> Affine:
    if point is None:
        raise ValueError("the table for G would hold infinity; take another base_window")
    return point


def _add_to_each(curve: Curve, points: Sequence[Affine], addend: Affine) -> list[Affine]:
    f, (x2, y2) = curve.field, addend
    if any(x == x2 for x, _ in points):  # only on a toy curve
        return [_finite(curve.add(point, addend)) for point in points]
    sums = []
    for (x, y), inverse in zip(points, _inverses(f, [x ^ x2 for x, _ in points]), strict=True):
        slope = f.mul(y ^ y2, inverse)
        x3 = f.square(slope) ^ slope ^ x ^ x2 ^ curve.a
        sums.append((x3, f.mul(slope, x ^ x3) ^ x3 ^ y))
    return sums


def _inverses(f: Field, values: Sequence[int]) -> list[int]:
    """Montgomery's trick: one inversion, and three products for each value."""
    *before, whole = accumulate(values, f.mul, initial=1)
    rest, inverses = f.inverse(whole), []
    for value, product in zip(reversed(values), reversed(before), strict=True):
        inverses.append(f.mul(rest, product))
        rest = f.mul(rest, value)
    return inverses[::-1]
