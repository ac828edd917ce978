"""Writes docs/results/builds.md: cycles and area of every curve and profile."""

from kleinian_builder.toolchain import ROOT, cache_directory
from kleinian_fpga import flow
from kleinian_fpga.boards import board_by_name
from kleinian_fpga.design import Design, make_design
from kleinian_fpga.netlist import Netlist
from kleinian_model.commands import Command
from kleinian_model.profiles import FAP_PROFILES, Build, standard_builds

from .cycles import mean_cycles
from .kept import Row, kept
from .markdown import table

BOARD = "ulx3s-85f"
SAMPLES = 1000
INTRODUCTION = f"""\
# Cycles and area of every build

`make area-table` writes this page.

Area is that of the whole {BOARD} design, UART bridge included, after synthesis and packing.
LUT4 counts nextpnr's logic cells, with those that serve as RAM. No build uses a DSP block.
The part has 83,640 LUT4 and 208 block RAMs, so the largest builds need a larger one. Most of
these have not been routed; [routed designs](routed.md) has clocks and times for those that have.

Cycles come from the counters in the simulated RTL. `ladder` and `regular` are latency cycles,
point checks included, and are the same for every scalar. `kleinian` is the mean of the engine
cycles over {SAMPLES:,} seeded scalars. A cell is empty where the build lacks the method.
"""


def measure(design: Design) -> Row:
    area = flow.measure_area(design)
    assert area.dsps == 0, "the introduction says so"
    return {
        "digit": design.build.parameters.digit,
        "LUT4": area.logic_cells,
        "flip-flops": Netlist(design.directory / flow.NETLIST).flip_flops,
        "block RAMs": area.block_rams,
        **cycles(design.build),
    }


def cycles(build: Build) -> Row:
    core = build.curve.name, build.profile
    row = {"`ladder`": mean_cycles(*core, {}, "ladder", 1).latency}
    if Command.REGULAR in build.commands:
        row["`regular`"] = mean_cycles(*core, {}, "regular", 1).latency
    if Command.KLEINIAN in build.commands:
        row["`kleinian`"] = mean_cycles(*core, {}, "kleinian", SAMPLES).engine
    return row


def section(profile: str, rows: dict[Build, Row]) -> str:
    builds = [build for build in standard_builds() if build.profile == profile]
    columns = list(dict.fromkeys(column for build in builds for column in rows[build]))
    lines = (
        [
            f"{build.curve.name} ({build.curve.nist})" if build.curve.nist else build.curve.name,
            *(f"{rows[build][c]:,.0f}" if c in rows[build] else "" for c in columns),
        ]
        for build in builds
    )
    return f"## `{profile}`\n\n{table(['curve', *columns], lines)}"


def main() -> None:
    rows = {}
    for build in sorted(standard_builds(), key=lambda b: b.curve.m * b.parameters.digit):
        folder = cache_directory() / "fpga/table" / build.name
        design = make_design(board_by_name(BOARD), build, directory=folder)
        rows[build] = kept("builds", design, measure)
    page = "\n".join([INTRODUCTION, *(section(profile, rows) for profile in FAP_PROFILES)])
    (ROOT / "docs/results/builds.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
