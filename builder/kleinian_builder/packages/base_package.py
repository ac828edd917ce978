"""kln_base_pkg, with the windows of the table for G, and the ROMs that hold its points."""

from itertools import accumulate
from pathlib import Path

from kleinian_model import datapath
from kleinian_model.base_table import window_points
from kleinian_model.base_windows import Window, layout
from kleinian_model.profiles import Build

from . import rom
from . import systemverilog as sv

_ROMS = ("base", "second_base")  # one for each multiplier


def write(build: Build, directory: Path) -> list[Path]:
    m, shares = build.curve.m, build.base_windows
    # A build without the table gets stand-ins, since every tool reads every source.
    windows = shares or [[Window(0, 1)]]
    _, abreast, depth = layout(m, windows)
    tables = [_entries(build, share) for share in shares] + [[]] * (len(_ROMS) - len(shares))
    starts = [accumulate((w.entries for w in share[:-1]), initial=0) for share in windows]
    declarations = [
        sv.flag("HasBaseTable", bool(shares)),
        sv.integer("BaseSteps", len(windows[0])) + "  // windows in each multiplier's share",
        sv.array("BasePlaces", 32, [window.place for share in windows for window in share]),
        sv.array("BaseWidths", 32, [window.width for share in windows for window in share]),
        sv.array("BaseStarts", 32, [start for share in starts for start in share]),
        sv.integer("BaseAbreast", abreast) + "  // entries in a row of the ROM",
        sv.integer("BaseRowBits", datapath.bits_for(depth)),
    ]
    return [
        sv.write_package(directory, "kln_base_pkg", declarations),
        *(
            rom.write(directory, name, 2 * m * abreast, _rows(table, m, depth), block=bool(table))
            for name, table in zip(_ROMS, tables, strict=True)
        ),
    ]


def _entries(build: Build, windows: list[Window]) -> list[int]:
    """Each is u = x^2 + y above x, in the datapath's basis."""
    curve = build.curve
    return [
        datapath.to_basis(build, curve.field.square(x) ^ y) << curve.m | datapath.to_basis(build, x)
        for window in windows
        for x, y in window_points(curve, build.scalar_bits, window)
    ]


def _rows(entries: list[int], m: int, depth: int) -> list[int]:
    return [
        sum(entry << 2 * m * place for place, entry in enumerate(entries[row::depth]))
        for row in range(depth if entries else 2)
    ]
