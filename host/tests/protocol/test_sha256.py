"""The built-in SHA-256 and its HMAC against hashlib, with each processor's instructions and
without."""

import hashlib
import hmac

import pytest

from .programs import FLAGS, HERE, ROOT, output

SOURCES = [
    ROOT / f"host/src/{name}.c" for name in ("protocol/sha256", "protocol/hmac", "core/bytes")
]
CROSS = ROOT / ".tools/cross"
QEMU = CROSS / "bin/qemu-execve-aarch64", "-L", CROSS / "aarch64-conda-linux-gnu/sysroot"


@pytest.mark.parametrize(
    ("compiler", "emulator"),
    [
        pytest.param(["cc"], [], id="hosted"),
        pytest.param(["cc", "-ffreestanding"], [], id="freestanding"),
        pytest.param(
            [CROSS / "bin/aarch64-conda-linux-gnu-gcc"], QEMU, id="aarch64", marks=pytest.mark.slow
        ),
    ],
)
def test_every_length_gives_hashlibs_digest_and_mac(tmp_path, compiler, emulator):
    output(*compiler, *FLAGS, "-O2", HERE / "sha256_lengths.c", *SOURCES, "-o", tmp_path / "run")
    expected = []
    for message in (bytes(range(length)) for length in range(200)):
        digest = hashlib.sha256(message).digest()
        expected += [digest, *(hmac.digest(key, message, "sha256") for key in (digest, bytes(32)))]
    assert list(map(bytes.fromhex, output(*emulator, tmp_path / "run").split())) == expected
