"""OpenSSL's binary curves through ctypes, as an independent source of results."""

import ctypes as c
import os
import random
from functools import cache

from kleinian_builder.toolchain import ROOT

from .c_library import DOUBLE_MUL, MUL, MUL_BASE, Handle

COMPRESSED, UNCOMPRESSED = 2, 4


@cache
def libcrypto():
    crypto = c.CDLL(os.environ.get("KLEINIAN_LIBCRYPTO") or ROOT / ".tools/hdl/lib/libcrypto.so.3")
    for name in "EC_GROUP_new_by_curve_name", "EC_POINT_new", "BN_bin2bn", "BN_new":
        getattr(crypto, name).restype = Handle
    crypto.EC_GROUP_get0_generator.restype = Handle
    crypto.BN_bn2hex.restype = c.c_char_p
    return crypto


def group_of(name):
    return libcrypto().EC_GROUP_new_by_curve_name(libcrypto().OBJ_sn2nid(name.encode()))


def parameters(name):
    """The polynomial, a, b, the generator's x and y, the order and the cofactor."""
    crypto, group = libcrypto(), group_of(name)
    numbers = [crypto.BN_new() for _ in range(7)]
    generator = crypto.EC_GROUP_get0_generator(group)
    assert crypto.EC_GROUP_get_curve(group, *numbers[:3], None)
    assert crypto.EC_POINT_get_affine_coordinates(group, generator, *numbers[3:5], None)
    assert crypto.EC_GROUP_get_order(group, numbers[5], None)
    assert crypto.EC_GROUP_get_cofactor(group, numbers[6], None)
    return [int(crypto.BN_bn2hex(number), 16) for number in numbers]


@cache
def openssl(curve, u, v):
    """uG + v(7G), uncompressed and compressed."""
    crypto, group = libcrypto(), group_of(curve.name)

    def number(value):
        return crypto.BN_bin2bn(value.to_bytes(72), 72, None)

    def encode(form):
        out = c.create_string_buffer(145)
        length = crypto.EC_POINT_point2oct(group, result, form, out, c.c_size_t(145), None)
        return out.raw[:length]

    point, result = crypto.EC_POINT_new(group), crypto.EC_POINT_new(group)
    assert crypto.EC_POINT_mul(group, point, number(7), None, None, None)
    assert crypto.EC_POINT_mul(group, result, number(u), point, number(v), None)
    return encode(UNCOMPRESSED), encode(COMPRESSED)


def check_every_method(engine, curve, count):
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
