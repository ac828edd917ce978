"""Encodings, validation and refusals. conftest.py checks that no refusal writes any output."""

import ctypes as c
import os
import subprocess
import sys
from itertools import count

import pytest
from kleinian_model.curves import CURVES, TOY_CURVES, aliases, curve_by_name
from kleinian_model.k4 import K4_149


def on(*curves):
    return pytest.mark.parametrize("curve", curves, ids=lambda curve: curve.name)


def y_bit(curve, point):
    return point[0] and curve.field.div(point[1], point[0]) & 1


def encodings(curve, point):
    """Compressed, uncompressed and hybrid."""
    x, y = (value.to_bytes(curve.field.byte_length) for value in point)
    bit = y_bit(curve, point)
    return [bytes([2 + bit]) + x, b"\x04" + x + y, bytes([6 + bit]) + x + y]


def outside_the_subgroup(curve):
    """The point of order 2, and its sums with G; likewise for order 4 and, on k4-149, 3."""
    small = [curve.lift(0)]
    if curve.cofactor == 4:
        small.append(curve.lift(1))
    if curve is K4_149:
        small += [curve.lift(1), curve.multiply(2, curve.lift(1))]
        small.append(curve.multiply(6 * curve.order, curve.lift(2)))
    return small + [curve.add(point, curve.generator) for point in small]


@on(*CURVES, K4_149)
def test_every_form_is_read_and_written(engine, curve):
    for k in 1, -1, 2, -2, 3:
        point = curve.multiply(k, curve.generator)
        compressed, uncompressed, hybrid = encodings(curve, point)
        assert engine.encode(point, True) == compressed
        assert engine.encode(point, False) == uncompressed
        for form in compressed, uncompressed, hybrid:
            assert engine.call("point_decode_on", form) == point


@on(*CURVES, K4_149)
def test_points_outside_the_subgroup_are_refused_everywhere(engine, curve):
    g = curve.generator
    for point in outside_the_subgroup(curve):
        assert curve.contains(point)
        for form in encodings(curve, point):
            assert engine.call("point_decode_on", form) == "SUBGROUP"
        assert engine.call("mul", 1, point) == "SUBGROUP"
        assert engine.call("mul_vartime", 1, point) == "SUBGROUP"
        assert engine.call("add", g, point) == "SUBGROUP"
        assert engine.call("double_mul_vartime", 1, g, 1, point) == "SUBGROUP"


@on(*TOY_CURVES[:2])
def test_exactly_the_subgroup_is_accepted(portable, curve):
    subgroup, point = set(), curve.generator
    while point:
        subgroup.add(point)
        point = curve.add(point, curve.generator)
    for x in range(1 << curve.m):
        point = curve.lift(x, x & 1)
        expected = point if point in subgroup else "SUBGROUP" if point else "OFF_CURVE"
        assert portable.call("point_decompress", [x.to_bytes(2), bool(x & 1)]) == expected
        assert not point or portable.call("mul", 1, point) == expected


@on(*CURVES, K4_149)
def test_each_bad_point_has_its_own_status(portable, curve):
    x, y = curve.generator
    compressed, uncompressed, hybrid = encodings(curve, (x, y))
    no_point = next(x for x in count(1) if not curve.lift(x))
    congruent = x ^ (1 << curve.m if curve is K4_149 else curve.field.modulus)
    cases = {
        b"": "POINT_LENGTH",
        b"\x00": "INFINITY",
        bytes(len(uncompressed)): "POINT_FORMAT",
        b"\x05" + uncompressed[1:]: "POINT_FORMAT",
        bytes([hybrid[0] ^ 1]) + hybrid[1:]: "POINT_FORMAT",
        uncompressed[:-1]: "POINT_LENGTH",
        uncompressed + b"\x00": "POINT_LENGTH",
        b"\x04" + compressed[1:]: "POINT_LENGTH",
        b"\x02" + uncompressed[1:]: "POINT_LENGTH",
        uncompressed[:-1] + bytes([uncompressed[-1] ^ 1]): "OFF_CURVE",
        b"\x02" + no_point.to_bytes(portable.width): "OFF_CURVE",
        b"\x02" + congruent.to_bytes(portable.width): "RANGE",
        b"\x04" + congruent.to_bytes(portable.width) + y.to_bytes(portable.width): "RANGE",
    }
    assert {form: portable.call("point_decode_on", form) for form in cases} == cases
    assert portable.call("mul", 1, (congruent, y)) == "RANGE"
    assert portable.call("mul", 1, (x, y | 1 << 575)) == "RANGE"
    assert portable.call("mul", 1, (x, y ^ 1)) == "OFF_CURVE"
    assert portable.call("mul", 1, None) == "INFINITY"


@on(K4_149)
def test_a_checked_point_that_is_edited_is_checked_again(portable, curve):
    portable.call("mul_base", 2)
    point = portable.last
    point.x[:], point.y[:] = (v.to_bytes(72, "little") for v in outside_the_subgroup(curve)[-1])
    assert point.checked
    assert portable.call("mul", 1, point) == "SUBGROUP"


@on(curve_by_name("B-233"))
def test_each_bad_argument_has_its_own_status(portable, curve):
    g, null = curve.generator, [None]
    assert portable.call("mul", bytes(portable.width + 1), g) == "SCALAR_LENGTH"
    assert portable.call("double_mul_vartime", 1, g, bytes(99), g) == "SCALAR_LENGTH"
    assert portable.call("mul", [None, c.c_size_t(1)], g) == "ARGUMENT"
    assert portable.call("mul", 1, null) == "ARGUMENT"
    assert portable.call("add", g, null) == "ARGUMENT"
    assert portable.call("mul_method", 1, g, null) == "ARGUMENT"
    assert portable.call("mul_method", 1, g, "kleinian") == "METHOD"
    assert portable.call("mul_method", 1, curve.negate(g), "comb") == "METHOD"
    assert portable.call("mul_tau", [b"1", b"1", c.c_size_t(1)], g, "secret") == "UNSUPPORTED"
    assert portable.encode(g, True, room=30) == ("BUFFER", 31)
    assert portable.encode((1 << 233, 0), False) == ("RANGE", 145)
    assert portable.encode(None, False) == b"\x00"
    portable.curve = None
    assert portable.call("mul", 1, g) == "ARGUMENT"


def test_curves_go_by_each_name_in_any_case(library):
    for index, curve in enumerate(CURVES):
        assert (
            library.kln_curve_name(library.kln_curve_at(c.c_size_t(index))).decode() == curve.name
        )
        for name in aliases(curve):
            for spelling in name, name.upper():
                found = library.kln_curve_by_name(spelling.encode())
                assert library.kln_curve_name(found).decode() == curve.name
    assert not library.kln_curve_at(c.c_size_t(len(CURVES)))
    for name in b"", b"k", b"nist", b"K-16", b"k1633", b"nistK-163", b"P-256", None:
        assert not library.kln_curve_by_name(name)


@pytest.mark.parametrize(("forced", "expected"), [("portable", "portable 0"), ("z80", "none 19")])
def test_the_environment_forces_a_back_end(library, forced, expected):
    program = f"""
import ctypes as c
library = c.CDLL({library._name!r})
library.kln_software.restype = library.kln_curve_by_name.restype = c.POINTER(c.c_char)
library.kln_engine_name.restype = c.c_char_p
engine, curve = library.kln_software(), library.kln_curve_by_name(b"K-163")
status = library.kln_mul_base(engine, curve, c.create_string_buffer(256), b"k", c.c_size_t(1))
print(library.kln_engine_name(engine).decode(), status)
"""
    environment = os.environ | {"KLEINIAN_BACKEND": forced}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output.strip() == expected
