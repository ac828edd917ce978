"""Recomputes the two tables of Dimitrov, Järvinen, Jacobson, Chan and Huang, "FPGA Implementation
of Point Multiplication on Koblitz Curves Using Kleinian Integers" (2006)."""

import argparse
import random
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import kleinian
from kleinian_microcode import converter_package
from kleinian_microcode.profiles import make_build
from kleinian_microcode.recoding.expand import expand
from kleinian_model.curves import curve_by_name

# The columns of the first table, as (recoder, width, max_b).
COLUMNS = {
    "τNAF": ("tnaf", None, None),
    "greedy": ("greedy", None, 6),
    "w = 5": ("block", 5, 6),
    "w = 10": ("block", 10, 6),
    "w = 16": ("block", 16, 6),
}
PUBLISHED_ADDITIONS = {
    "K-163": (54.25, 36.37, 47.86, 40.00, 37.22),
    "K-233": (77.59, 49.31, 66.23, 54.96, 50.76),
    "K-283": (94.25, 58.64, 79.37, 65.66, 60.49),
    "K-409": (137.12, 81.84, 113.64, 93.63, 85.68),
    "K-571": (190.25, 111.90, 154.98, 127.21, 117.04),
}


class Cost(NamedTuple):
    terms: float
    cycles: float


PUBLISHED_COSTS = {
    0: Cost(54.33, 5735),
    2: Cost(39.47, 4675),
    3: Cost(36.18, 4576),
    4: Cost(34.74, 4669),
    5: Cost(33.42, 4775),
    6: Cost(32.22, 4893),
}


def scalars(curve: str, samples: int) -> list[int]:
    generator, order = random.Random(2006), curve_by_name(curve).order
    return [generator.randrange(1, order) for _ in range(samples)]


def additions(curve: str, column: str, samples: int) -> float:
    """The mean of d + max b - 1, for expansions of d terms."""
    expansions = (
        expand(curve_by_name(curve), k, *COLUMNS[column]) for k in scalars(curve, samples)
    )
    return mean(len(terms) + max(term.b for term in terms) - 1 for terms in expansions)


def measure(max_b: int, samples: int) -> Cost:
    """`rows` on the simulated K-163 core. Every product is checked against the x86 library."""
    # The paper's first row is plain τNAF, which is the narrowest window.
    overrides: dict[str, str | int] = (
        {"max_b": max_b} if max_b else {"recoder": "window", "width": 2}
    )
    build, library = make_build("K-163", "paper", overrides), kleinian.software()
    ks = scalars("K-163", samples)
    requests = [(k, library.mul("K-163", other)) for k, other in zip(ks, reversed(ks), strict=True)]
    cycles = []
    with kleinian.simulator("K-163", "paper", overrides) as core:
        products = core.mul_many("K-163", requests, "rows", queue=1)
        for (k, point), product in zip(requests, products, strict=True):
            if isinstance(product, kleinian.InputError):
                raise product
            if product.point != library.mul("K-163", k, point) or not product.timing:
                raise kleinian.DeviceError(f"{build.name} is wrong for k = {k:#x}")
            cycles.append(product.timing.engine_cycles)
    return Cost(mean(len(converter_package.terms(build, k)) for k in ks), mean(cycles))


def formula(terms: float, max_b: int) -> float:
    """The paper's own latency."""
    return 104 * terms + 243 * max_b + 84


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, a row at a time."""
    widths = [max(len(name), 15 if name in COLUMNS else 5) for name in heading]

    def show(cells: Iterable[str]) -> None:
        padded = (cell.rjust(width) for cell, width in zip(cells, widths, strict=True))
        print(f"| {' | '.join(padded)} |", flush=True)

    show(heading)
    show("-" * (width - 1) + ":" for width in widths)
    for row in rows:
        show(row)


def report_additions(samples: int) -> None:
    def row(curve: str) -> list[str]:
        pairs = zip(COLUMNS, PUBLISHED_ADDITIONS[curve], strict=True)
        return [curve, *(f"{additions(curve, c, samples):.2f} ({paper:.2f})" for c, paper in pairs)]

    print(f"Mean point additions over {samples:,} scalars, with the published value in brackets\n")
    print_table(["curve", *COLUMNS], map(row, PUBLISHED_ADDITIONS))


def report_cycles(samples: int, svg: Path | None) -> None:
    costs = {max_b: measure(max_b, samples) for max_b in PUBLISHED_COSTS}
    heading = "max b", "terms", "published terms", "RTL cycles", "published cycles", "formula"
    rows = (
        (
            str(max_b),
            f"{costs[max_b].terms:.2f}",
            f"{paper.terms:.2f}",
            f"{costs[max_b].cycles:,.0f}",
            f"{paper.cycles:,.0f}",
            f"{formula(costs[max_b].terms, max_b):,.0f}",
        )
        for max_b, paper in PUBLISHED_COSTS.items()
    )
    print(f"\nMean engine cycles of `rows` on the K-163 `paper` core, over {samples:,} scalars.")
    print("The formula is the paper's 104 d + 243 max b + 84, on the terms found here.\n")
    print_table(heading, rows)
    if svg:
        svg.parent.mkdir(parents=True, exist_ok=True)
        svg.write_text(plot(costs), encoding="utf-8")
        print(f"\nThe plot is in {svg}")


def plot(costs: dict[int, Cost]) -> str:
    series = {
        ("the paper's formula, on our terms", "#999999"): {
            max_b: formula(cost.terms, max_b) for max_b, cost in costs.items()
        },
        ("published", "#d55e00"): {max_b: cost.cycles for max_b, cost in PUBLISHED_COSTS.items()},
        ("this RTL", "#0072b2"): {max_b: cost.cycles for max_b, cost in costs.items()},
    }
    values = [cycles for points in series.values() for cycles in points.values()]
    low, high = int(min(values) // 500 * 500), int(max(values) // 500 * 500 + 500)

    def x(max_b: int) -> int:
        return 90 + 85 * max_b

    def y(cycles: float) -> int:
        return round(320 - 280 * (cycles - low) / (high - low))

    def text(left: int, top: int, words: object, anchor: str = "middle", fill: str = "#222") -> str:
        return f'<text x="{left}" y="{top}" text-anchor="{anchor}" fill="{fill}">{words}</text>'

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="375"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="640" height="375" fill="white"/>',
        text(345, 22, "Mean engine cycles of kP on K-163, row by row"),
        text(345, 364, "largest b"),
        *(text(x(max_b), 340, max_b) for max_b in range(7)),
    ]
    for cycles in range(low, high + 1, 500):
        parts.append(f'<path d="M70 {y(cycles)}H620" stroke="#ddd"/>')
        parts.append(text(62, y(cycles) + 4, f"{cycles:,}", "end"))
    for line, ((name, colour), points) in enumerate(series.items()):
        marks = [(x(max_b), y(cycles)) for max_b, cycles in points.items()]
        path = " ".join(f"{left},{top}" for left, top in marks)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += (f'<circle cx="{left}" cy="{top}" r="4" fill="{colour}"/>' for left, top in marks)
        parts.append(text(470, 56 + 17 * line, name, "end", colour))
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000, help="scalars behind each mean")
    parser.add_argument("--table", choices=["additions", "cycles"], help="only this one")
    parser.add_argument("--svg", type=Path, help="where to draw the cycles")
    args = parser.parse_args()
    if args.samples < 1:
        parser.error("--samples must be at least 1")
    try:
        if args.table != "cycles":
            report_additions(args.samples)
        if args.table != "additions":
            report_cycles(args.samples, args.svg)
    except kleinian.Error as error:
        sys.exit(f"kleinian: {error}")


if __name__ == "__main__":
    main()
