"""Builds the library afresh, and the C programs beside this file."""

import subprocess
import sys
from pathlib import Path

from kleinian_builder.toolchain import ROOT
from kleinian_codegen.backends import BACKENDS
from kleinian_model.curves import CURVES

HERE = Path(__file__).parent
LLVM = ROOT / ".tools/llvm"
CLANG = LLVM / "bin/clang"
FLAGS = [
    *("-std=gnu11", "-Wall", "-Wextra", "-Wshadow", "-Wmissing-prototypes", "-Werror"),
    *(f"-I{ROOT}/host/include", f"-I{ROOT}/host/src"),
]
NO_BACKEND = 77

# What /proc/cpuinfo lists where a back end must run: a check of its probe.
FEATURES = {"avx": {"avx", "pclmulqdq"}, "avx2": {"avx2", "vpclmulqdq"}, "pmull": {"pmull"}}


def processor_has(backend):
    return FEATURES.get(backend, set()) <= set(Path("/proc/cpuinfo").read_text().split())


PRESENT = [backend for backend in BACKENDS if processor_has(backend)]


def run(*command, timeout=900, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)


def succeed(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def library_sources(directory, curves, parts=("core", "software", "protocol")):
    """A kleinian_model in `directory` takes the place of the project's."""
    chosen = [f"--curve={curve}" for curve in curves]
    succeed(sys.executable, "-m", "kleinian_codegen", directory, *chosen, cwd=directory)
    own = (path for part in parts for path in (ROOT / "host/src" / part).rglob("*.c"))
    return [*directory.glob("*.c"), *own]


class Build:
    """The library in `archive`, or compiled afresh if there are flags for that."""

    def __init__(self, directory, compiler="cc", flags=(), curves=(), archive="build/host"):
        self.directory, self.curves = directory, len(curves) or len(CURVES) + 1  # and k4-149
        self.command = [compiler, *FLAGS, *flags]
        self.objects = [ROOT / archive / "libkleinian.a"]
        if flags:
            sources = library_sources(directory, curves)
            self.objects = [directory / f"{path.parent.name}_{path.stem}.o" for path in sources]
            for source, target in zip(sources, self.objects, strict=True):
                succeed(*self.command, "-c", source, "-o", target)

    def link(self, name, *flags):
        program, headers = self.directory / name, f"-idirafter{LLVM}/include"
        inputs = HERE / f"{name}.c", *self.objects
        succeed(*self.command, headers, *flags, *inputs, "-ldl", "-pthread", "-o", program)
        return program

    def passes(self, *command, backends=PRESENT, arguments=(), **options):
        for backend in backends:
            result = run(*command, backend, *arguments, **options)
            assert result.returncode == 0 and not result.stderr, result.stderr
            assert result.stdout == f"{backend}: {self.curves} curves\n"
