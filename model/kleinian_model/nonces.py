"""The nonces of RFC 6979 over HMAC-SHA-256, as a reference for the core's key unit."""

import hmac
from collections.abc import Iterator


def candidates(n: int, d: int, e: int, extra: bytes = b"") -> Iterator[int]:
    """Section 3.2, for the key d and the digest e, with those that are out of range."""
    bits = n.bit_length()
    seed = d.to_bytes((bits + 7) // 8) + e.to_bytes((bits + 7) // 8) + extra
    v, k = b"\x01" * 32, bytes(32)
    for separator in (b"\x00", b"\x01"):
        k = hmac.digest(k, v + separator + seed, "sha256")
        v = hmac.digest(k, v, "sha256")
    while True:
        t = b""
        while 8 * len(t) < bits:
            v = hmac.digest(k, v, "sha256")
            t += v
        yield int.from_bytes(t) >> 8 * len(t) - bits
        k = hmac.digest(k, v + b"\x00", "sha256")
        v = hmac.digest(k, v, "sha256")


def nonces(n: int, d: int, e: int, extra: bytes = b"") -> Iterator[int]:
    """The candidates from 1 to n - 1."""
    return (k for k in candidates(n, d, e, extra) if 0 < k < n)
