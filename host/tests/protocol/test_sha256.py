"""The built-in SHA-256 and its HMAC against hashlib, with the SHA instructions and without."""

import hashlib
import hmac
from ctypes import CDLL, POINTER, c_size_t, create_string_buffer
from random import Random

import pytest

from .c_api import Hash
from .programs import ROOT, build


@pytest.mark.parametrize("kind", ["-fhosted", "-ffreestanding"])
def test_every_length_gives_hashlibs_digest_and_mac(tmp_path, kind):
    sources = [ROOT / f"host/src/protocol/{name}.c" for name in ("sha256", "hmac")]
    built = CDLL(str(build("cc", tmp_path / "sha.so", "-O2", "-shared", "-fPIC", kind, *sources)))
    built.kln_sha256.restype = POINTER(Hash)
    sha256, rng = built.kln_sha256(), Random(1)
    out, keyed = create_string_buffer(32), create_string_buffer(128)
    for length in [*range(200), 100_000]:
        key, message = rng.randbytes(32), rng.randbytes(length)
        assert sha256.contents.digest(sha256.contents.context, out, message, length)
        assert out.raw == hashlib.sha256(message).digest()
        key = key if length % 3 else None  # stands for zeros
        built.kln_hmac_set_key(keyed, sha256, key)
        built.kln_hmac_of(keyed, out, message, c_size_t(length))
        assert out.raw == hmac.digest(key or bytes(32), message, "sha256")
