"""The affine reference against OpenSSL, and the curve table against itself."""

import random

import pytest
from kleinian_model.curves import CURVES, TOY_CURVES, curve_by_name
from kleinian_testing.openssl_points import OpenSSL


@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_multiples_of_the_generator_are_openssls(curve):
    k = random.Random(1).getrandbits(100)
    assert curve.multiply(k, curve.generator) == OpenSSL(curve).multiply(k)
    assert OpenSSL(curve).multiply(curve.order - 1) == curve.negate(curve.generator)


@pytest.mark.parametrize("curve", TOY_CURVES[:2], ids=lambda curve: curve.name)
def test_a_toy_curve_has_as_many_points_as_its_row_says(curve):
    points = [point for x in range(1, 2**curve.m) if (point := curve.lift(x))]
    assert all(map(curve.contains, points))
    assert 2 * len(points) + 2 == curve.order * curve.cofactor


@pytest.mark.parametrize("name", ["sect163k1", "SECT163K1", "K-163", "k163", "nistk163"])
def test_a_curve_goes_by_all_its_names(name):
    assert curve_by_name(name) is CURVES[0]
