"""Scalar multiplication by OpenSSL's libcrypto, as an independent source of expected values."""

import ctypes
import functools

from kleinian_builder.toolchain import ROOT

_UNCOMPRESSED = 4


@functools.cache
def _library():
    return ctypes.CDLL(str(ROOT / ".tools/hdl/lib/libcrypto.so.3"))


def _call(name, *arguments):
    function = getattr(_library(), name)
    function.restype = ctypes.c_void_p
    result = function(*(ctypes.c_void_p(a) if isinstance(a, int) else a for a in arguments))
    assert result, f"{name} failed"
    return result


class OpenSSL:
    def __init__(self, curve):
        self.size = curve.field.byte_length
        self.group = _call("EC_GROUP_new_by_curve_name", _library().OBJ_sn2nid(curve.name.encode()))
        self.base, self.product = (_call("EC_POINT_new", self.group) for _ in range(2))
        self.scalar = _call("BN_new")

    def multiply(self, k, point=None):
        """kP, or kG without a point. Infinity is None."""
        _call("BN_bin2bn", k.to_bytes(self.size), self.size, self.scalar)
        factors = (self.scalar, None, None)
        if point:
            encoded = bytes([_UNCOMPRESSED]) + b"".join(c.to_bytes(self.size) for c in point)
            _call("EC_POINT_oct2point", self.group, self.base, encoded, len(encoded), None)
            factors = (None, self.base, self.scalar)
        _call("EC_POINT_mul", self.group, self.product, *factors, None)
        out = ctypes.create_string_buffer(1 + 2 * self.size)
        if (
            _call(
                "EC_POINT_point2oct", self.group, self.product, _UNCOMPRESSED, out, len(out), None
            )
            == 1
        ):
            return None
        return int.from_bytes(out.raw[1 : 1 + self.size]), int.from_bytes(out.raw[1 + self.size :])

    def random_cases(self, rng, count):
        """(k, P, kP), each on the point that the one before gave."""
        point = self.multiply(rng.getrandbits(64))
        for _ in range(count):
            k = rng.getrandbits(8 * self.size)
            base, point = point, self.multiply(k, point)
            yield k, base, point
