"""Expected values, from affine arithmetic in Python."""

import random
from functools import cache

import pytest
from kleinian_model.k4 import K4_149


def on(*curves):
    return pytest.mark.parametrize("curve", curves, ids=lambda curve: curve.name)


@cache
def doublings(curve):
    """2^i G, for multiples that are cheap enough in Python."""
    points = [curve.generator]
    for _ in range(curve.order.bit_length()):
        points.append(curve.add(points[-1], points[-1]))
    return points


@cache
def multiple(curve, k):
    k %= curve.order
    if k > curve.order // 2:
        return curve.negate(multiple(curve, -k))
    total = None
    for i, point in enumerate(doublings(curve)):
        total = curve.add(total, point) if k >> i & 1 else total
    return total


def scalars(curve):
    n, bits, rng = curve.order, 8 * curve.field.byte_length, random.Random(curve.name)
    edges = [*range(20), *range(n - 20, n + 3), 2 * n, 2**bits - 1, 1 << bits - 1]
    return edges + [rng.getrandbits(bits) for _ in range(2)]


@cache
def all_multiples(curve):
    multiples = [None]
    for _ in range(curve.order - 1):
        multiples.append(curve.add(multiples[-1], curve.generator))
    return multiples


def frobenius(curve, point):
    return curve.frobenius(point, 2 if curve is K4_149 else 1)
