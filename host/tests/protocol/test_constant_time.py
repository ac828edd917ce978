"""No secret steers a branch or an address in the protocols, as Valgrind sees them run."""

import os

import pytest

from .programs import CLANG, HERE, LLVM, PROTOCOL_SOURCES, build, run

BUILDS = [
    pytest.param("cc", [], id="as-shipped"),
    pytest.param(CLANG, ["-O2", *PROTOCOL_SOURCES], id="clang"),
    *(
        pytest.param(compiler, [*flags, *PROTOCOL_SOURCES], id=name, marks=pytest.mark.slow)
        for name, compiler, flags in [
            ("cc-O3", "cc", ["-O3"]),
            ("cc-small-narrow", "cc", ["-Os", "-DKLN_NARROW_LIMBS"]),
            ("clang-small-narrow", CLANG, ["-Os", "-DKLN_NARROW_LIMBS"]),
        ]
    ),
]


def valgrind(directory, compiler, flags, *arguments):
    headers = f"-idirafter{LLVM}/include"
    program = build(compiler, directory / "program", headers, HERE / "constant_time.c", *flags)
    environment = os.environ | {
        "VALGRIND_LIB": str(LLVM / "libexec/valgrind"),
        "LD_LIBRARY_PATH": str(LLVM.parent / "hdl/lib"),  # for libcrypto
    }
    command = LLVM / "bin/valgrind", "--quiet", "--error-exitcode=1", program, *arguments
    return run(*command, env=environment)


@pytest.mark.parametrize(("compiler", "flags"), BUILDS)
def test_secrets_steer_nothing(tmp_path, compiler, flags):
    result = valgrind(tmp_path, compiler, flags)
    assert (result.stderr, result.stdout, result.returncode) == ("", "14 curves\n", 0)


def test_a_branch_on_a_key_bit_is_caught(tmp_path):
    result = valgrind(tmp_path, "cc", [], "leak")
    assert result.returncode == 1
    assert "Conditional jump or move depends on uninitialised" in result.stderr
