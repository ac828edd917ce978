"""kln_mul_batch on every back end. With 48 requests or more, every kind of lane is in use."""

import ctypes as c
import random
from itertools import product

import pytest
from kleinian_codegen.ring import Element
from kleinian_model.curves import CURVES, KOBLITZ_CURVES, TOY_CURVES, curve_by_name
from kleinian_model.k4 import K4_149

from .c_library import MUL, MUL_BASE, STATUSES, Point
from .reference import all_multiples, frobenius, multiple, on, scalars

K163, K233, B163 = map(curve_by_name, ("K-163", "K-233", "B-163"))


def random_requests(engine, curve, count):
    rng = random.Random(count)
    ks = [rng.getrandbits(8 * engine.width) for _ in range(count)]
    return ks, [engine.call("mul_base", rng.randrange(1, curve.order)) for _ in ks]


def singly(engine, ks, points):
    return [engine.call("mul_method", k, p, "ladder") for k, p in zip(ks, points, strict=True)]


@on(*CURVES, K4_149)
@pytest.mark.parametrize("method", ["secret", "public"])
def test_edge_scalars_give_the_products_of_affine_arithmetic(engine, curve, method):
    ks = [*scalars(curve), 5]
    factors = [(3, -3)[i % 2] for i in range(len(ks))]
    points = [multiple(curve, factor) for factor in factors]
    expected = [multiple(curve, k * factor) for k, factor in zip(ks, factors, strict=True)]
    assert engine.batch(ks, points, method) == expected
    assert engine.batch(ks, None, method) == [multiple(curve, k) for k in ks]


@on(*CURVES, K4_149)
def test_each_request_keeps_its_own_scalar_and_point(engine, curve):
    ks, points = random_requests(engine, curve, 67 if curve in (*KOBLITZ_CURVES, K4_149) else 5)
    assert engine.batch(ks, points) == singly(engine, ks, points)


@on(K163, B163)
def test_a_batch_may_have_any_length(engine, curve):
    ks, points = random_requests(engine, curve, 130)
    expected = singly(engine, ks, points)
    for count in *range(67), 130:
        assert engine.batch(ks[:count], points[:count]) == expected[:count]


@on(K163, B163, K4_149)
def test_every_named_method_takes_a_batch(engine, curve):
    ks, point = [7, 0, curve.order - 1], multiple(curve, 3)
    for method in engine.methods(MUL_BASE):
        assert engine.batch(ks, None, method) == [multiple(curve, k) for k in ks], method
        offered = method in engine.methods(MUL)
        expected = [multiple(curve, 3 * k) if offered else "METHOD" for k in ks]
        assert engine.batch(ks, [point] * 3, method) == expected, method


def check_all_scalars(engine, curve, limit):
    multiples = all_multiples(curve)
    expected = [multiples[k % curve.order] for k in range(limit)]
    assert engine.batch(range(limit), [curve.generator] * limit) == expected


@on(*TOY_CURVES[:2])
def test_toy_curves_meet_every_exceptional_addition(engine, curve):
    check_all_scalars(engine, curve, 2 * curve.order // 64 * 64 + 64)


@pytest.mark.slow
@on(*TOY_CURVES)
def test_toy_curves_take_long_scalars_too(engine, curve):
    check_all_scalars(engine, curve, max(2**16, curve.order + 64))


@on(*KOBLITZ_CURVES[:3], K4_149)
def test_the_lanes_survive_scalars_of_small_norm(engine, curve):
    """Where an addition of a real curve is exceptional, the scalar is small in Z[tau]."""
    q, sign = (4, -1) if curve is K4_149 else (2, curve.mu)
    zero = Element(q, 0, sign) ** (curve.m // (q // 2)) - Element(q, 1)
    eigenvalue = -sign * zero.x * pow(zero.y, -1, curve.order)
    g = curve.generator
    assert engine.call("mul_base", eigenvalue % curve.order) == frobenius(curve, g)
    pairs = product(range(-12, 12), range(-4, 4))
    ks = [(r0 + r1 * eigenvalue) % curve.order for r0, r1 in pairs]
    assert engine.batch(ks, [g] * len(ks)) == [engine.call("mul_base", k) for k in ks]


@on(K163, K233, B163)
@pytest.mark.parametrize("places", [[0], [63], [1, 2, 30, 64, 69], range(1, 70), range(70)])
def test_a_bad_point_fails_alone(engine, curve, places):
    ks, points = random_requests(engine, curve, 70)
    expected = [engine.call("mul_vartime", k, p) for k, p in zip(ks, points, strict=True)]
    x, y = curve.generator
    bad = [
        ("OFF_CURVE", (x, y ^ 1)),
        ("INFINITY", None),
        ("RANGE", (x | 1 << curve.m, y)),
        ("SUBGROUP", curve.lift(0)),
        ("SUBGROUP", curve.add(curve.generator, curve.lift(0))),
    ]
    for i, place in enumerate(places):
        expected[place], points[place] = bad[i % len(bad)]
    assert engine.batch(ks, points) == expected


def call(engine, out, each, k, k_len, points, count, method=b"secret"):
    arguments = out, each, k, c.c_size_t(k_len), points, c.c_size_t(count), method
    return STATUSES[engine.library.kln_mul_batch(engine.engine, engine.curve, *arguments)]


@on(K163)
def test_results_may_replace_the_points_and_scalars_may_be_short(engine, curve):
    points = (Point * 100)(*[Point.of(curve.generator)] * 100)
    assert call(engine, points, None, bytes(range(100)), 1, points, 100) == "OK"
    assert [point.value for point in points] == [multiple(curve, k) for k in range(100)]
    assert call(engine, points, None, None, 0, None, 100) == "OK"
    assert {point.value for point in points} == {None}


@on(K163)
def test_a_fault_of_the_whole_call_is_every_status(portable, curve):
    out, each = (Point * 2)(), (c.c_int * 2)()
    for status, arguments in [
        ("SCALAR_LENGTH", (out, each, bytes(44), 22, None, 2)),
        ("METHOD", (out, each, b"12", 1, None, 2, b"none")),
        ("ARGUMENT", (out, each, None, 1, None, 2)),
        ("METHOD", (out, each, b"12", 1, (Point * 2)(), 2, b"regular-base")),
        ("ARGUMENT", (None, each, b"12", 1, None, 2)),
    ]:
        assert [call(portable, *arguments), *(STATUSES[one] for one in each)] == [status] * 3
        assert not any(bytes(out))
    assert call(portable, None, None, None, 0, None, 0) == "OK"


@on(K163)
def test_any_other_overlap_is_refused_before_anything_is_written(portable, curve):
    points = (Point * 3)(*[Point.of(curve.generator)] * 3)
    out, before = (Point * 2)(), bytes(points)
    for arguments in [
        (c.byref(points[1]), None, b"12", 1, points),
        (points, None, points, 1, None),
        (out, points, b"12", 1, points),
        (points, c.byref(points[1]), b"12", 1, None),
    ]:
        assert call(portable, *arguments, 2) == "ARGUMENT"
        assert bytes(points) == before and not any(bytes(out))
