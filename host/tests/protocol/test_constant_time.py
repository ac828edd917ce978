"""No secret steers a branch or an address in the protocols, as Valgrind sees them run."""

import os
import sys

import pytest
from kleinian_model.curves import CURVES
from kleinian_testing.checkout import linked

from .programs import CLANG, HERE, LLVM, PROTOCOL_SOURCES, ROOT, build, output, run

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
    environment = os.environ | {"VALGRIND_LIB": linked(LLVM / "libexec/valgrind", directory)}
    command = LLVM / "bin/valgrind", "--quiet", "--error-exitcode=1", program, *arguments
    return run(*command, env=environment)


@pytest.mark.parametrize(("compiler", "flags"), BUILDS)
def test_secrets_steer_nothing(tmp_path, compiler, flags):
    result = valgrind(tmp_path, compiler, flags)
    assert (result.stderr, result.stdout, result.returncode) == ("", f"{len(CURVES)} curves\n", 0)


def test_a_branch_on_a_key_bit_is_caught(tmp_path):
    result = valgrind(tmp_path, "cc", [], "leak")
    assert result.returncode == 1
    assert "Conditional jump or move depends on uninitialised" in result.stderr


@pytest.mark.slow
def test_secrets_steer_nothing_under_memory_sanitizer(tmp_path):
    """Valgrind hides the SHA instructions from a program, so only this sees their path."""
    output(sys.executable, "-m", "kleinian_codegen", tmp_path, "--curve=K-163", "--curve=K-283")
    parts = (ROOT / "host/src" / part for part in ("core", "software", "protocol"))
    sources = [*tmp_path.glob("*.c"), *(source for part in parts for source in part.rglob("*.c"))]
    flags = ["-O2", "-fsanitize=memory", "-fno-sanitize-memory-param-retval", "-DMEMORY_SANITIZER"]
    flags += ["-mllvm", "-msan-check-access-address=1"]
    program = build(CLANG, tmp_path / "program", *flags, HERE / "constant_time.c", *sources)
    assert output(program) == "2 curves\n"
    assert "use-of-uninitialized-value" in run(program, "leak").stderr
