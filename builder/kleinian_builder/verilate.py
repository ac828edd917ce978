"""Compiles the RTL and a C++ harness into a shared library."""

import hashlib
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from kleinian_model.clocks import clocks
from kleinian_model.profiles import Build

from .locking import locked
from .toolchain import ROOT, ToolError, cache_directory, check_tool, find_tool, tool_environment

HARNESS = Path(__file__).with_name("harness")
BOARD_CLOCKS_PER_BIT = 8


def build_model(
    build: Build, sources: list[Path], directory: Path, options: Sequence[str] = ()
) -> Path:
    """kln_top, for `kln_device_open("sim:PATH")`. `options` go to Verilator."""
    return _build(build, ["--top-module", "kln_top", *options], "core.cpp", sources, directory)


def build_board_model(
    build: Build, sources: list[Path], directory: Path, options: Sequence[str] = ()
) -> Path:
    """kln_uart_top, with the calls of harness/board.cpp."""
    board = ["--top-module", "kln_uart_top", f"-GClocksPerBit={BOARD_CLOCKS_PER_BIT}"]
    board += ["-CFLAGS", f"-DKLN_CLOCKS_PER_BIT={BOARD_CLOCKS_PER_BIT}"]
    return _build(build, [*board, *options], "board.cpp", sources, directory)


def _build(
    build: Build, options: list[str], harness: str, sources: list[Path], directory: Path
) -> Path:
    # With copies here, make never meets a path that might hold a space.
    shutil.copy(HARNESS / harness, directory / "harness.cpp")
    shutil.copy(HARNESS / "clocked.h", directory)
    shutil.copy(HARNESS / "model.mk", directory)
    shutil.copytree(ROOT / "host/include/kleinian", directory / "kleinian")

    core_hz, converter_hz = clocks(build)
    command = ["verilator", "--cc", "--prefix", "Vtop", "-Mdir", ".", "--no-MMD", "--no-assert"]
    command += ["-O3", "--x-assign", "fast", "--x-initial", "unique", "-Wno-fatal"]
    command += ["-CFLAGS", f"-DKLN_CORE_HZ={core_hz} -DKLN_CONVERTER_HZ={converter_hz}"]
    _call([*command, *options, *(str(source.resolve()) for source in sources)], directory)

    _provide_runtime(directory)
    _make(directory, "OPT_FAST=-O1", "model.so")
    return directory / "model.so"


def _provide_runtime(directory: Path) -> None:
    """Verilator's runtime takes longer to compile than a small model, so the models share it."""
    classes = (directory / "Vtop_classes.mk").read_text().split()
    parts = [word for word in classes if word.startswith("verilated")]
    recipe = [find_tool("verilator"), check_tool("verilator"), (HARNESS / "model.mk").read_text()]
    digest = hashlib.sha256(repr([recipe, parts]).encode()).hexdigest()[:16]
    shared = cache_directory() / "models" / f"runtime-{digest}.o"
    with locked(shared.with_suffix(".lock")):
        if not shared.exists():
            _make(directory, "runtime.o")
            shutil.copy(directory / "runtime.o", shared.with_suffix(".part"))
            shared.with_suffix(".part").replace(shared)
    shutil.copy(shared, directory / "runtime.o")


def _make(directory: Path, *arguments: str) -> None:
    _call(["make", "-f", "model.mk", "CURDIR=.", *arguments], directory)


def _call(command: list[str], directory: Path) -> None:
    environment = tool_environment() | {"MAKEFLAGS": ""}
    try:
        run = subprocess.run(
            command, cwd=directory, env=environment, capture_output=True, text=True
        )
    except OSError as error:
        raise ToolError(f"{command[0]} does not run: {error.strerror}") from None
    if run.returncode:
        raise ToolError(f"{command[0]} failed to build the model", run.stdout + run.stderr)
