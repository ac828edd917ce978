"""Runs one tool of the flow, unless its outputs are there and its inputs have not changed."""

import hashlib
import shutil
import sys
from collections.abc import Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from kleinian_builder.processes import failure, run_watched
from kleinian_builder.toolchain import ToolError, check_tool, find_tool

from .families import Family


def yosys(
    directory: Path,
    name: str,
    script: Sequence[str],
    inputs: Sequence[Path],
    outputs: Sequence[str],
) -> None:
    path = directory / f"{name}.ys"
    path.write_text("\n".join([*script, ""]))
    command = [str(find_tool("yosys")), "-s", path.name]
    _step(directory, name, command, check_tool("yosys"), [path, *inputs], outputs)


def yowasp(
    family: Family,
    directory: Path,
    name: str,
    command: Sequence[str],
    inputs: Sequence[Path],
    outputs: Sequence[str],
) -> None:
    """These tools are WebAssembly, and see only relative paths below their folder."""
    program = shutil.which(f"yowasp-{command[0]}", path=Path(sys.executable).parent)
    try:
        release = version(f"yowasp-nextpnr-{family.name}")
    except PackageNotFoundError:
        program = None
    if program is None:
        raise ToolError(f"{command[0]} is not installed: `make bitstream` installs it")
    _step(directory, name, [program, *command[1:]], release, inputs, outputs)


def _step(
    directory: Path,
    name: str,
    command: Sequence[str],
    release: str,
    inputs: Sequence[Path],
    outputs: Sequence[str],
) -> None:
    digest = hashlib.sha256(repr((command[1:], release)).encode())
    for path in inputs:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    stamp, log = directory / f"{name}.stamp", directory / f"{name}.log"
    products = [stamp, *(directory / output for output in outputs)]
    if all(path.exists() for path in products) and stamp.read_text() == digest.hexdigest():
        return

    for path in products:
        path.unlink(missing_ok=True)
    print(f"Running {name}; its log is {log}", file=sys.stderr, flush=True)
    with log.open("w") as stream:
        done = run_watched(command, directory, stream)
    if done.returncode != 0:
        error = failure(name, log.read_text(errors="replace"))
        raise ToolError(f"{error} (see {log})", error.log)
    stamp.write_text(digest.hexdigest())
