"""Writes docs/builds.md: cycles and area of every curve and profile.

Each build's figures are kept in build/fpga/table, so a run that was stopped goes on where it was.
"""

import argparse
import hashlib
import json
import random
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

import kleinian
from kleinian_microcode.profiles import PROFILES, Build, make_build
from kleinian_microcode.toolchain import ROOT, ToolError, cache_directory
from kleinian_model.curves import CURVES

from . import flow
from .boards import board_by_name
from .design import make_design
from .netlist import Netlist

Row = dict[str, int | None]

_BOARD = "ulx3s-85f"
_SCALARS = {"fast": 1000, "paper": 100, "small": 100}
_COLUMNS = {
    "luts": "LUT4",
    "flip_flops": "flip-flops",
    "block_rams": "block RAMs",
    "dsps": "DSPs",
    "ladder": "`ladder`",
    "regular": "`regular`",
    "kleinian": "`kleinian`",
}
_INTRODUCTION = f"""\
# Cycles and area of every build

`make area-table` writes this page.

Area is that of the whole {_BOARD} design, UART bridge included, after synthesis and packing.
LUT4 counts nextpnr's logic cells, with those that serve as RAM. [Boards](boards.md) lists the
builds that were also routed.

Cycles come from the counters in the simulated RTL. `ladder` and `regular` are latency cycles,
point checks included, and are the same for every scalar. `kleinian` is the mean of the engine
cycles over {_SCALARS["fast"]:,} seeded scalars on `fast`, and {_SCALARS["paper"]} on `paper`.
"""


def all_builds() -> list[Build]:
    return [
        make_build(curve, profile)
        for profile in PROFILES
        for curve in CURVES
        if profile != "paper" or curve.is_koblitz
    ]


def measure(build: Build) -> Row:
    folder = cache_directory() / "fpga/table"
    design = make_design(board_by_name(_BOARD), build, directory=folder / build.name)
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in design.write_sources()))
    kept = design.directory / f"row-{digest.hexdigest()[:16]}.json"
    if not kept.exists():
        area = flow.measure_area(design)
        row = {
            "luts": area.logic_cells,
            "flip_flops": Netlist(design.directory / flow.NETLIST).flip_flops,
            "block_rams": area.block_rams,
            "dsps": area.dsps,
            **_cycles(build),
        }
        kept.with_suffix(".part").write_text(json.dumps(row))
        kept.with_suffix(".part").replace(kept)
    return dict(json.loads(kept.read_text()))


def _cycles(build: Build) -> Row:
    name, rng = build.curve.name, random.Random(0)
    software = kleinian.software()
    point = software.mul(name, rng.randrange(1, build.curve.order))
    device = kleinian.simulator(name, build.profile)

    def timings(method: str, count: int) -> Iterable[kleinian.Timing]:
        scalars = [rng.randrange(build.curve.order) for _ in range(count)]
        products = device.mul_many(name, [(k, point) for k in scalars], method, queue=1)
        for k, product in zip(scalars, products, strict=True):
            if isinstance(product, Exception) or product.point != software.mul(name, k, point):
                raise ToolError(f"{build.name} gave a wrong result with {method}")
            assert product.timing is not None
            yield product.timing

    row: Row = dict.fromkeys(("ladder", "regular", "kleinian"))
    for method in ("ladder", "regular"):
        if method in device.commands:
            row[method] = max(timing.latency_cycles for timing in timings(method, 2))
    if "kleinian" in device.commands:
        runs = timings("kleinian", _SCALARS[build.profile])
        row["kleinian"] = round(fmean(timing.engine_cycles for timing in runs))
    device.close()
    return row


def page(rows: dict[Build, Row]) -> str:
    lines = [_INTRODUCTION]
    for profile in PROFILES:
        builds = [build for build in all_builds() if build in rows and build.profile == profile]
        columns = [c for c in _COLUMNS if any(rows[build][c] is not None for build in builds)]
        lines += [
            f"## `{profile}`\n",
            _line(["curve", "digit", *map(_COLUMNS.__getitem__, columns)]),
        ]
        lines.append(_line(["---", *["---:"] * (len(columns) + 1)]))
        for build in builds:
            curve = build.curve
            figures = [build.parameters.digit, *(rows[build][column] for column in columns)]
            cells = ["" if figure is None else f"{figure:,}" for figure in figures]
            lines.append(
                _line([f"{curve.name} ({curve.nist})" if curve.nist else curve.name, *cells])
            )
        lines.append("")
    return "\n".join(lines)


def _line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="kleinian_fpga.table", description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "docs/builds.md")
    output = parser.parse_args().output
    rows = {}
    try:
        for build in sorted(all_builds(), key=lambda b: b.curve.m * b.parameters.digit):
            rows[build] = measure(build)
            print(build.name, rows[build], flush=True)
        output.write_text(page(rows), encoding="utf-8")
    except (ToolError, kleinian.Error, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
