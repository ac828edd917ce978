"""The nonces of RFC 6979 and the signature that they give, as a reference for core and library."""

import hashlib
import hmac
from collections.abc import Iterator

from .curve import Curve


def candidates(
    n: int, d: int, e: int, extra: bytes = b"", hash_name: str = "sha256"
) -> Iterator[int]:
    """Section 3.2, for the key d and the digest e, with those that are out of range."""
    bits, size = n.bit_length(), hashlib.new(hash_name).digest_size
    seed = d.to_bytes((bits + 7) // 8) + e.to_bytes((bits + 7) // 8) + extra
    v, k = b"\x01" * size, bytes(size)
    for separator in (b"\x00", b"\x01"):
        k = hmac.digest(k, v + separator + seed, hash_name)
        v = hmac.digest(k, v, hash_name)
    while True:
        t = b""
        while 8 * len(t) < bits:
            v = hmac.digest(k, v, hash_name)
            t += v
        yield int.from_bytes(t) >> 8 * len(t) - bits
        k = hmac.digest(k, v + b"\x00", hash_name)
        v = hmac.digest(k, v, hash_name)


def nonces(n: int, d: int, e: int, extra: bytes = b"", hash_name: str = "sha256") -> Iterator[int]:
    """The candidates from 1 to n - 1."""
    return (k for k in candidates(n, d, e, extra, hash_name) if 0 < k < n)


def signature(curve: Curve, d: int, e: int, extra: bytes = b"") -> tuple[int, int]:
    """ECDSA's r and s, from the first nonce that makes neither zero."""
    n = curve.order
    for k in nonces(n, d, e, extra):
        point = curve.multiply(k, curve.generator)
        assert point
        r = point[0] % n
        s = (e + r * d) * pow(k, -1, n) % n
        if r and s:
            return r, s
    raise AssertionError("the candidates never end")
