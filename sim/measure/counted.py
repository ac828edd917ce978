"""A pytest plugin for the coverage run: every model counts its lines and toggles into COUNTS."""

import os
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kleinian_builder import verilate
from kleinian_model.profiles import Build
from kleinian_testing import bench

COUNTS = Path(os.environ["KLEINIAN_COUNTS"])
_FLAGS = ["--coverage-line", "--coverage-toggle", "--coverage-max-width", "1024"]
_bench_run, _build_board = bench.run, verilate.build_board_model


def _run(*arguments: Any, flags: Any = (), plusargs: Any = (), **options: Any) -> None:
    output = f"+verilator+coverage+file+{COUNTS / uuid.uuid4().hex}.dat"
    _bench_run(*arguments, flags=[*flags, *_FLAGS], plusargs=[*plusargs, output], **options)


def build_board_model(
    build: Build, sources: list[Path], directory: Path, options: Sequence[str] = ()
) -> Path:
    """Its harness knows nothing of coverage, so a bound module writes the counts at the end."""
    writer = Path(__file__).with_name("kln_count_writer.sv")
    return _build_board(build, [*sources, writer], directory, [*options, *_FLAGS])


bench.run, verilate.build_board_model = _run, build_board_model
