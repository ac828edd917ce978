"""The protocols as their standards write them, on the affine model."""

from itertools import count

from kleinian_model import nonces as rfc6979


def leftmost(data, bits):
    return int.from_bytes(data) >> max(0, 8 * len(data) - bits)


def sign(curve, d, digest, k):
    n = curve.order
    r = curve.multiply(k, curve.generator)[0] % n
    return r, (leftmost(digest, n.bit_length()) + r * d) * pow(k, -1, n) % n


def nonces(curve, d, digest, hash_name, extra=b""):
    """RFC 6979, sections 3.2 and 3.6."""
    n = curve.order
    return rfc6979.nonces(n, d, leftmost(digest, n.bit_length()) % n, extra, hash_name)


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
