"""Compiles the RTL and a C++ harness into a shared library or a program."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from kleinian_model.clocks import clocks
from kleinian_model.profiles import Build

from . import contracts
from .cache import cached_file
from .processes import run_tool
from .toolchain import ROOT, plain_names

HARNESS = Path(__file__).with_name("harness")
BOARD_CLOCKS_PER_BIT = 8
_ROOT_LINK = "verilator_root"


def build_model(
    build: Build, sources: list[Path], directory: Path, options: Sequence[str] = ()
) -> Path:
    """kln_top or kln_stream_top, for `kln_device_open("sim:PATH")`. `options` go to Verilator."""
    top = ["--top-module", "kln_stream_top" if build.streams else "kln_top"]
    top += ["-CFLAGS", f"-DKLN_STREAMS={build.streams:d}"]
    return _build(build, [*top, *options], "core.cpp", sources, directory)


def build_board_model(
    build: Build, sources: list[Path], directory: Path, options: Sequence[str] = ()
) -> Path:
    """kln_uart_top, with the calls of harness/board.cpp."""
    board = ["--top-module", "kln_uart_top", f"-GClocksPerBit={BOARD_CLOCKS_PER_BIT}"]
    board += ["-CFLAGS", f"-DKLN_CLOCKS_PER_BIT={BOARD_CLOCKS_PER_BIT}"]
    return _build(build, [*board, *options], "board.cpp", sources, directory)


def _build(
    build: Build, options: list[str], harness: str | Path, sources: list[Path], directory: Path
) -> Path:
    shutil.copy(HARNESS / harness, directory / "harness.cpp")
    for header in HARNESS.glob("*.h"):
        shutil.copy(header, directory)
    shutil.copytree(ROOT / "host/include/kleinian", directory / "kleinian")

    core_hz, converter_hz = clocks(build)
    flags = ["-O3", "--x-assign", "fast", "--x-initial", "unique", "-Wno-fatal"]
    flags += ["-CFLAGS", f"-DKLN_CORE_HZ={core_hz} -DKLN_CONVERTER_HZ={converter_hz}"]
    flags += ["-CFLAGS", f"-DKLN_TAKES_ENTROPY={int(build.takes_entropy)}"]
    return compile_design([*flags, *options], sources, directory, "model.so")


def compile_design(
    options: Sequence[str], sources: list[Path], directory: Path, target: str, optimize: str = "-O1"
) -> Path:
    """Verilates the sources, and makes a target of model.mk from them and directory/harness.cpp."""
    shutil.copy(HARNESS / "model.mk", directory)
    # make cannot take a path with a space, so it reaches Verilator's own files through a link.
    root = run_tool(["verilator", "--getenv", "VERILATOR_ROOT"], directory).removesuffix("\n")
    (directory / _ROOT_LINK).symlink_to(root)
    command = ["env", f"VERILATOR_ROOT={_ROOT_LINK}", "verilator", "--cc", "--prefix", "Vtop"]
    command += ["-Mdir", ".", "--no-MMD", "--assert", f"-D{contracts.MACRO}"]
    command += [*options, *plain_names(sources, directory)]
    run_tool(command, directory, "verilator")
    _provide_runtime(directory)
    _make(directory, f"OPT_FAST={optimize}", target)
    return directory / target


def _provide_runtime(directory: Path) -> None:
    """Verilator's runtime takes longer to compile than a small model, so the models share it."""
    classes = (directory / "Vtop_classes.mk").read_text()
    parts = [word for word in classes.split() if word.startswith("verilated")]
    features = [line for line in classes.splitlines() if line.startswith(("VM_TRACE", "VM_COV"))]

    def make(work: Path) -> Path:
        _make(directory, "runtime.o")
        return (directory / "runtime.o").rename(work / "runtime.o")

    shared = cached_file("runtime", [HARNESS / "model.mk"], make, [*parts, *features], quiet=True)
    shutil.copy(shared, directory)


def _make(directory: Path, *arguments: str) -> None:
    places = ["CURDIR=.", f"VERILATOR_ROOT={_ROOT_LINK}"]
    run_tool(["make", "-f", "model.mk", *places, *arguments], directory)
