"""Hash functions from hashlib, by pyca/cryptography's objects and for the C library."""

import ctypes
import hashlib
from functools import cache
from typing import Any, cast

from cryptography.hazmat.primitives.asymmetric.ec import ECDSA, EllipticCurveSignatureAlgorithm
from cryptography.hazmat.primitives.asymmetric.utils import Prehashed
from cryptography.hazmat.primitives.hashes import SHA1, SHA256, SHA384, SHA512, Hash

from ._native import CHash, DigestFunction, c_name, lib
from .errors import InputError, Unsupported

HASHES = (
    *("sha1", "sha224", "sha256", "sha384", "sha512", "sha512-224", "sha512-256"),
    *("sha3-224", "sha3-256", "sha3-384", "sha3-512"),
)
# hashlib starts these in a fraction of the time.
_QUICK = {
    SHA1: hashlib.sha1,
    SHA256: hashlib.sha256,
    SHA384: hashlib.sha384,
    SHA512: hashlib.sha512,
}


class RawDigest(Prehashed):
    """A digest of this many bytes from a hash without a class, such as Zigbee's AES-MMO."""

    def __init__(self, size: int) -> None:
        super().__init__(SHA256())  # for the nonce
        self._digest_size = size


def new_hash(name: str) -> Any:
    return hashlib.new(name.replace("-", "_"))


def digest_for(data: bytes, scheme: EllipticCurveSignatureAlgorithm) -> tuple[bytes, str]:
    """The digest to sign, and the name of the hash that derives its nonce."""
    if not isinstance(scheme, ECDSA):
        raise Unsupported("the signature algorithm must be ECDSA")
    algorithm = scheme.algorithm
    if isinstance(algorithm, Prehashed):
        digest = bytes(memoryview(data))
        if len(digest) != algorithm.digest_size:
            raise InputError(f"the digest has {len(digest)} bytes, not {algorithm.digest_size}")
        return digest, algorithm._algorithm.name  # Prehashed has no public way to it
    if quick := _QUICK.get(type(algorithm)):
        return quick(data).digest(), algorithm.name
    state = Hash(algorithm)
    state.update(data)
    return state.finalize(), algorithm.name


@cache
def c_hash(name: str) -> CHash:
    """For RFC 6979. SHA-256 stands in for a hash that HMAC cannot use."""
    if in_c := lib.system_hash(c_name(name)):  # a call back into Python takes microseconds
        return cast(CHash, in_c.contents)
    known = name.replace("-", "_") in hashlib.algorithms_available
    empty = new_hash(name if known else "sha256")

    def digest(_context: int, out: int, data: int, length: int) -> bool:
        try:
            state = empty.copy()
            state.update(ctypes.string_at(data, length))
            ctypes.memmove(out, state.digest(), empty.digest_size)
        except BaseException:  # ctypes would drop it, and C would sign with a nonce of garbage
            return False
        return True

    return CHash(DigestFunction(digest), None, empty.digest_size, empty.block_size)
