"""Hash functions from hashlib, by pyca/cryptography's objects and for the C library."""

import ctypes
import hashlib
from functools import cache
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ec import ECDSA, EllipticCurveSignatureAlgorithm
from cryptography.hazmat.primitives.asymmetric.utils import Prehashed

from ._native import CHash, DigestFunction
from .errors import InputError, Unsupported

HASHES = (
    *("sha1", "sha224", "sha256", "sha384", "sha512", "sha512-224", "sha512-256"),
    *("sha3-224", "sha3-256", "sha3-384", "sha3-512"),
)


def new_hash(name: str) -> Any:
    if name not in HASHES:
        raise Unsupported(f"unknown hash {name!r}; the hashes are {', '.join(HASHES)}")
    return hashlib.new(name.replace("-", "_"))


def digest_for(data: bytes, scheme: EllipticCurveSignatureAlgorithm) -> tuple[bytes, str]:
    """The digest to sign, and the name of its hash."""
    if not isinstance(scheme, ECDSA):
        raise Unsupported("the signature algorithm must be ECDSA")
    algorithm = scheme.algorithm
    if isinstance(algorithm, Prehashed):
        if len(data) != algorithm.digest_size:
            raise InputError(f"the digest has {len(data)} bytes, not {algorithm.digest_size}")
        return bytes(data), algorithm._algorithm.name  # Prehashed has no public way to it
    state = new_hash(algorithm.name)
    state.update(data)
    return state.digest(), algorithm.name


@cache
def c_hash(name: str) -> CHash:
    empty = new_hash(name)

    def digest(_context: int, out: int, data: int, length: int) -> bool:
        try:
            state = empty.copy()
            state.update(ctypes.string_at(data, length))
            ctypes.memmove(out, state.digest(), empty.digest_size)
        except BaseException:  # ctypes would drop it, and C would sign with a nonce of garbage
            return False
        return True

    return CHash(DigestFunction(digest), None, empty.digest_size, empty.block_size)
