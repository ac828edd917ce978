"""Builds the C programs of these tests."""

import subprocess
from pathlib import Path

from kleinian_builder.toolchain import ROOT

HERE = Path(__file__).parent
LLVM = ROOT / ".tools/llvm"
CLANG = LLVM / "bin/clang"
PROTOCOL_SOURCES = [
    *sorted((ROOT / "host/src/protocol").glob("*.c")),
    ROOT / "build/host/generated/orders.c",
]
FLAGS = ["-std=gnu11", "-gdwarf-4", "-Wall", "-Wextra", "-Wshadow", "-Werror"]
FLAGS += [f"-I{ROOT}/host/include", f"-I{ROOT}/host/src"]


def run(*command, timeout=600, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)


def output(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build(compiler, program, *arguments):
    """Sources among the arguments take the place of the library's own objects."""
    output(
        compiler,
        *FLAGS,
        *arguments,
        *(ROOT / "build/host/libkleinian.a", "-ldl", "-pthread", "-o", program),
    )
    return program
