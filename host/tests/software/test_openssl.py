"""Every back end against OpenSSL's EC_POINT_mul."""

import ctypes as c
import random
from functools import cache

import pytest
from kleinian_builder.toolchain import ROOT
from kleinian_model.curves import CURVES

MUL, MUL_BASE, DOUBLE_MUL = 2, 4, 8
COMPRESSED, UNCOMPRESSED = 2, 4


class Handle(c.c_void_p):
    pass


@cache
def openssl(curve, u, v):
    """uG + v(7G), uncompressed and compressed."""
    crypto = c.CDLL(str(ROOT / ".tools/hdl/lib/libcrypto.so.3"))
    for name in "EC_GROUP_new_by_curve_name", "EC_POINT_new", "BN_bin2bn":
        getattr(crypto, name).restype = Handle

    def number(value):
        return crypto.BN_bin2bn(value.to_bytes(72), 72, None)

    def encode(form):
        out = c.create_string_buffer(145)
        length = crypto.EC_POINT_point2oct(group, result, form, out, c.c_size_t(145), None)
        return out.raw[:length]

    group = crypto.EC_GROUP_new_by_curve_name(crypto.OBJ_sn2nid(curve.name.encode()))
    point, result = crypto.EC_POINT_new(group), crypto.EC_POINT_new(group)
    assert crypto.EC_POINT_mul(group, point, number(7), None, None, None)
    assert crypto.EC_POINT_mul(group, result, number(u), point, number(v), None)
    return encode(UNCOMPRESSED), encode(COMPRESSED)


@pytest.mark.parametrize("count", [2, pytest.param(25, marks=pytest.mark.slow)])
@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_every_method_agrees_with_openssl(engine, curve, count):
    rng, g = random.Random(count), curve.generator
    point = engine.call("point_decode_on", openssl(curve, 0, 1)[1])

    def encodings(result):
        return engine.encode(result, False), engine.encode(result, True)

    for _ in range(count):
        u, v = rng.randrange(curve.order), rng.randrange(curve.order)
        for method in engine.methods(MUL):
            assert encodings(engine.call("mul_method", v, point, method)) == openssl(curve, 0, v)
        for method in engine.methods(MUL_BASE):
            assert encodings(engine.call("mul_base_method", u, method)) == openssl(curve, u, 0)
        for method in engine.methods(DOUBLE_MUL):
            result = engine.call("double_mul_method", u, g, v, point, method)
            assert encodings(result) == openssl(curve, u, v)
