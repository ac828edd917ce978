"""A pytest plugin for the coverage run: every model counts its lines and toggles into COUNTS."""

import os
import uuid
from pathlib import Path
from typing import Any

from kleinian_builder import verilate
from kleinian_model.profiles import Build
from kleinian_testing import bench

COUNTS = Path(os.environ["KLEINIAN_COUNTS"])
_FLAGS = ["--coverage-line", "--coverage-toggle", "--coverage-max-width", "1024"]
_bench_run, _build_model = bench.run, verilate._build


def _run(*arguments: Any, flags: Any = (), plusargs: Any = (), **options: Any) -> None:
    output = f"+verilator+coverage+file+{COUNTS / uuid.uuid4().hex}.dat"
    _bench_run(*arguments, flags=[*flags, *_FLAGS], plusargs=[*plusargs, output], **options)


def _build(
    build: Build, options: list[str], harness: str | Path, sources: list[Path], directory: Path
) -> Path:
    """No harness knows of coverage, so a bound module writes the counts at the end."""
    writer = Path(__file__).with_name("kln_count_writer.sv")
    return _build_model(build, [*options, *_FLAGS], harness, [*sources, writer], directory)


bench.run, verilate._build = _run, _build
