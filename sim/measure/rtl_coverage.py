"""Runs the benches with Verilator's counters, and reports the coverage of rtl/."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from kleinian_builder import contracts
from kleinian_builder.toolchain import PROJECT_LINK, ROOT, RTL

from .suites import COVERAGE

OUTPUT = ROOT / "build/coverage"
COUNTS = OUTPUT / "counts"
LEAST_LINES = 0.98


class Point(NamedTuple):
    """One of Verilator's counters, over all the builds and instances that have it."""

    kind: str  # "lines" or "toggles"
    path: Path
    line: int
    what: str


def run_benches() -> None:
    shutil.rmtree(COUNTS, ignore_errors=True)
    COUNTS.mkdir(parents=True)
    environment = os.environ | {
        "KLEINIAN_CACHE": str(OUTPUT),
        "KLEINIAN_COUNTS": str(COUNTS),
    }
    for suite in COVERAGE:
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-p",
            "sim.measure.counted",
            *suite.arguments,
        ]
        subprocess.run(command, cwd=ROOT, env=environment, check=True)


@functools.cache
def contract_lines(path: Path) -> set[int]:
    return contracts.lines(path.read_text())


def read_points() -> dict[Point, bool]:
    points: dict[Point, bool] = {}
    for file in COUNTS.glob("*.dat"):
        for record in file.read_text().splitlines():
            if not record.startswith("C '"):
                continue
            key, count = record.removeprefix("C '").rsplit("' ", 1)
            fields = dict(field.split("\2", 1) for field in key.split("\1")[1:])
            path = ROOT / fields["f"].removeprefix(f"{PROJECT_LINK}/")
            if path.is_relative_to(RTL) and int(fields["l"]) not in contract_lines(path):
                kind = "toggles" if fields["page"].startswith("v_toggle") else "lines"
                what = fields["o"] if kind == "toggles" else f"{fields['o']}, column {fields['n']}"
                point = Point(kind, path.relative_to(ROOT), int(fields["l"]), what)
                points[point] = points.get(point, False) or int(count) > 0
    return points


def share(points: dict[Point, bool], kind: str, folder: Path | None = None) -> tuple[int, int]:
    hits = [h for p, h in points.items() if p.kind == kind and folder in (None, p.path.parent)]
    return sum(hits), len(hits)


def main() -> int:
    run_benches()
    points = read_points()
    missed = sorted(point for point, hit in points.items() if not hit)
    report = "".join(f"{p.kind} {p.path}:{p.line} {p.what}\n" for p in missed)
    (OUTPUT / "missed.txt").write_text(report)

    print("| folder | lines and branches | toggles |\n|---|--:|--:|")
    for folder in [*sorted({point.path.parent for point in points}), None]:
        counts = [share(points, kind, folder) for kind in ("lines", "toggles")]
        cells = [f"{hit} of {total}, {hit / total:.1%}" if total else "" for hit, total in counts]
        print(f"| {folder or 'all'} | {' | '.join(cells)} |")
    print(f"what was missed is in {(OUTPUT / 'missed.txt').relative_to(ROOT)}")

    modules = {path.relative_to(ROOT) for path in RTL.rglob("*.sv") if "_pkg" not in path.stem}
    unbuilt = sorted(modules - {point.path for point in points})
    for path in unbuilt:
        print(f"no bench builds {path}")
    hit, total = share(points, "lines")
    return 0 if hit >= LEAST_LINES * total and not unbuilt else 1


if __name__ == "__main__":
    sys.exit(main())
