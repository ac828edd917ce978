"""Each back end's field arithmetic against the Python reference, and against the field laws."""

import random

import pytest
from kleinian_model.curves import CURVES, TOY_CURVES
from kleinian_model.k4 import K4_149

ONE_CURVE_A_FIELD = {curve.field: curve for curve in (*CURVES, K4_149, *TOY_CURVES)}.values()
pytestmark = pytest.mark.parametrize("curve", ONE_CURVE_A_FIELD, ids=lambda curve: curve.name)


def elements(curve, count):
    m, rng = curve.m, random.Random(curve.m)
    word_edges = [1 << bit for bit in range(m) if bit % 64 in (0, 63)]
    edges = [0, 1, 2**m - 1, 1 << m - 1, *word_edges]
    return edges + [rng.getrandbits(m) for _ in range(count)]


def test_products_match_the_reference(engine, curve):
    values = elements(curve, 40)
    for a, b in [*zip(values, reversed(values), strict=True), *zip(values, values, strict=True)]:
        assert engine.field("mul", a, b) == curve.field.mul(a, b)


def test_every_run_of_squarings_matches_the_reference(engine, curve):
    for a in elements(curve, 2)[-2:]:
        expected = a
        for times in range(curve.m + 2):
            assert engine.field("square", a, times=times) == expected
            expected = curve.field.square(expected)


def test_inverses_match_the_reference(engine, curve):
    for a in elements(curve, 10):
        assert engine.field("invert", a) == (a and curve.field.inverse(a))


def test_the_trace_is_the_sum_of_the_conjugates(engine, curve):
    for a in elements(curve, 6)[-6:]:
        total = 0
        for _ in range(curve.m):
            total = curve.field.square(total) ^ a
        assert engine.field("trace", a) == total


def test_the_half_trace_solves_its_quadratic(engine, curve):
    if curve is K4_149:
        assert engine.field("half_trace", 1) == "UNSUPPORTED"
        return
    for a in elements(curve, 10):
        z = engine.field("half_trace", a)
        assert curve.field.square(z) ^ z == a ^ curve.field.trace(a)
    assert z == curve.field.half_trace(a)


def test_multiplication_obeys_the_field_laws(engine, curve):
    rng = random.Random(1)

    def mul(a, b):
        return engine.field("mul", a, b)

    for _ in range(100):
        a, b, c = (rng.getrandbits(curve.m) for _ in range(3))
        assert mul(a, b) == mul(b, a)
        assert mul(mul(a, b), c) == mul(a, mul(b, c))
        assert mul(a, b ^ c) == mul(a, b) ^ mul(a, c)


def test_an_element_of_too_many_bits_is_refused(portable, curve):
    assert portable.field("mul", 1, 1 << curve.m) == "RANGE"
    assert portable.field("invert", 1 << curve.m) == "RANGE"
