"""Every method on every back end against affine arithmetic in Python."""

import ctypes as c
import random

import pytest
from kleinian_model import converter
from kleinian_model.curves import CURVES, KOBLITZ_CURVES, TOY_CURVES
from kleinian_model.k4 import K4_149, derive_generator
from kleinian_model.profiles import make_build

from .c_library import DOUBLE_MUL, MUL, MUL_BASE
from .reference import all_multiples, frobenius, multiple, on, scalars


@on(*CURVES, K4_149)
def test_every_method_multiplies_a_variable_point(engine, curve):
    point = multiple(curve, 3)
    for method in engine.methods(MUL):
        for k in scalars(curve):
            assert engine.call("mul_method", k, point, method) == multiple(curve, 3 * k), method


@on(*CURVES, K4_149)
def test_every_method_multiplies_the_generator(engine, curve):
    for method in engine.methods(MUL_BASE):
        for k in scalars(curve)[::2] if method in engine.methods(MUL) else scalars(curve):
            assert engine.call("mul_base_method", k, method) == multiple(curve, k), method
        assert engine.call("mul_method", 5, curve.generator, method) == multiple(curve, 5)


@on(*CURVES, K4_149)
def test_every_method_adds_two_products(engine, curve):
    n, large = curve.order, scalars(curve)[-1]
    pairs = [
        (0, 0),
        (0, 1),
        (1, 0),
        (1, 1),
        (1, n - 1),
        (large, large),
        (large, -large % n),
        (3, 1),
    ]
    for method in engine.methods(DOUBLE_MUL):
        for i, j in (1, 1), (1, 3), (3, -3):
            for u, v in pairs:
                p, q = multiple(curve, i), multiple(curve, j)
                result = engine.call("double_mul_method", u, p, v, q, method)
                assert result == multiple(curve, i * u + j * v), method


def check_all_scalars(engine, curve, limit):
    multiples = all_multiples(curve)
    for method in engine.methods():
        function, point = ("mul_method", [curve.generator])
        if method not in engine.methods(MUL):
            function, point = "mul_base_method", []
        for k in range(limit):
            assert engine.call(function, k, *point, method) == multiples[k % curve.order], method


@on(*TOY_CURVES[:2])
def test_toy_curves_meet_every_exceptional_addition(portable, curve):
    check_all_scalars(portable, curve, curve.order + 1)


@pytest.mark.slow
@on(*TOY_CURVES[:2])
def test_toy_curves_on_every_back_end(engine, curve):
    check_all_scalars(engine, curve, 4 * curve.order)


@on(*CURVES, K4_149, *TOY_CURVES)
def test_addition_handles_equal_and_opposite_points(engine, curve):
    for i, j in (1, 2), (5, 5), (7, -7), (-2, 1):
        assert engine.call("add", multiple(curve, i), multiple(curve, j)) == multiple(curve, i + j)


@on(*CURVES, K4_149)
def test_the_group_laws_hold(engine, curve):
    rng, n = random.Random(2), curve.order
    for _ in range(4):
        a, b = rng.randrange(n), rng.randrange(n)
        p, q = engine.call("mul_base", a), engine.call("mul_base", b)
        assert engine.call("mul", b, p) == engine.call("mul_vartime", a, q)
        assert engine.call("add", p, q) == engine.call("mul_base", (a + b) % n)
        both = engine.call("double_mul_vartime", b, p, a, q)
        assert both == engine.call("mul_base", 2 * a * b % n)


@on(*CURVES, K4_149)
def test_a_short_scalar_has_leading_zeros(portable, curve):
    assert portable.call("mul", b"\x01\x02", curve.generator) == multiple(curve, 0x102)
    assert portable.call("mul", b"", curve.generator) is None


def mul_tau(engine, r0, r1, length, point, method="secret"):
    parts = [r.to_bytes(length, signed=True) for r in (r0, r1)]
    return engine.call("mul_tau", [*parts, c.c_size_t(length)], point, method)


@on(KOBLITZ_CURVES[0], KOBLITZ_CURVES[2], KOBLITZ_CURVES[-1], K4_149, *TOY_CURVES)
def test_a_scalar_may_come_as_r0_plus_r1_tau(portable, curve):
    rng, width = random.Random(3), curve.field.byte_length
    top = 1 << 8 * width - 1
    cases = [(0, 0, 0), (0, 1, 1), (-128, 127, 1), (-top, -top, width), (top - 1, top - 1, width)]
    cases.append((rng.randrange(-top, top), rng.randrange(-top, top), width))
    for r0, r1, length in cases:
        expected = curve.add(multiple(curve, r0), frobenius(curve, multiple(curve, r1)))
        assert mul_tau(portable, r0, r1, length, curve.generator) == expected


@on(K4_149)
def test_lambda_additions_survive_scalars_of_small_norm(engine, curve):
    """Where the last additions are exceptional, the scalar is a small element of Z[tau]."""
    methods = engine.methods(MUL)
    engine.call("mul_base", 1)
    point = engine.last
    for r0 in range(-14, 15):
        for r1 in range(8):
            expected = curve.add(multiple(curve, r0), frobenius(curve, multiple(curve, r1)))
            for method in methods:
                assert mul_tau(engine, r0, r1, 1, point, method) == expected, method


def test_the_generator_of_k4_149_follows_its_rule():
    assert derive_generator(K4_149) == K4_149.generator
    assert K4_149.contains(K4_149.generator)
    assert K4_149.multiply(K4_149.order, K4_149.generator) is None


class Term(c.Structure):
    _fields_ = [("sign", c.c_int8), ("b", c.c_uint8), ("a", c.c_uint16)]


@on(*KOBLITZ_CURVES, *TOY_CURVES)
def test_kleinian_terms_are_those_of_the_core(portable, curve):
    build = make_build(curve.name, "fast", {"recoder": "window"})
    rng, width = random.Random(4), portable.width
    for k in scalars(curve) + [rng.getrandbits(8 * width) for _ in range(150)]:
        terms, count = (Term * 192)(), c.c_size_t(192)
        arguments = terms, c.byref(count), k.to_bytes(width), c.c_size_t(width)
        assert portable.library.kln_expand(portable.curve, *arguments) == 0
        expected = [(t.sign, t.a, t.b) for t in converter.terms(build, k) if not t.empty]
        assert [(t.sign, t.a, t.b) for t in terms[: count.value]] == expected
