"""The protocols as their standards write them, on the affine model."""

import hmac
from itertools import count


def leftmost(data, bits):
    return int.from_bytes(data) >> max(0, 8 * len(data) - bits)


def sign(curve, d, digest, k):
    n = curve.order
    r = curve.multiply(k, curve.generator)[0] % n
    return r, (leftmost(digest, n.bit_length()) + r * d) * pow(k, -1, n) % n


def nonces(curve, d, digest, hash_name, extra=b""):
    """RFC 6979, sections 3.2 and 3.6."""
    n, bits = curve.order, curve.order.bit_length()
    width = (bits + 7) // 8
    seed = d.to_bytes(width) + (leftmost(digest, bits) % n).to_bytes(width) + extra
    size = hmac.new(b"", digestmod=hash_name).digest_size
    key, v = bytes(size), b"\1" * size
    for separator in b"\0", b"\1":
        key = hmac.digest(key, v + separator + seed, hash_name)
        v = hmac.digest(key, v, hash_name)
    while True:
        stream = b""
        while len(stream) < width:
            v = hmac.digest(key, v, hash_name)
            stream += v
        if 0 < (k := leftmost(stream, bits)) < n:
            yield k
        key = hmac.digest(key, v + b"\0", hash_name)
        v = hmac.digest(key, v, hash_name)


def associate(curve, point):
    half = 1 << (curve.order.bit_length() + 1) // 2
    return point[0] % half + half


def outside_subgroup(curve):
    """A point of order 2n: the generator plus the point of order 2."""
    return curve.add(curve.generator, curve.lift(0))


def first_multiple(curve, wanted):
    """The least k > 1 for which kG is wanted, and kG."""
    point = curve.generator
    for k in count(2):
        point = curve.add(point, curve.generator)
        if wanted(point):
            return k, point
    raise AssertionError
