"""Recomputes the two tables of Dimitrov, Järvinen, Jacobson, Chan and Huang, "FPGA Implementation
of Point Multiplication on Koblitz Curves Using Kleinian Integers" (2006)."""

import argparse
import random
import sys
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import kleinian
from kleinian_model import converter
from kleinian_model.curves import curve_by_name
from kleinian_model.profiles import make_build
from kleinian_model.recoding.expand import expand

from .cycles import mean_cycles
from .markdown import table
from .plot import BLUE, GREY, ORANGE, figure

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
    """`rows` on the simulated K-163 core."""
    # The paper's first row is plain τNAF, which is the narrowest window.
    overrides: dict[str, str | int] = (
        {"max_b": max_b} if max_b else {"recoder": "window", "width": 2}
    )
    build = make_build("K-163", "paper", overrides)
    terms = mean(len(converter.terms(build, k)) for k in scalars("K-163", samples))
    return Cost(terms, mean_cycles("K-163", "paper", overrides, "rows", samples).engine)


def formula(terms: float, max_b: int) -> float:
    """The paper's own latency."""
    return 104 * terms + 243 * max_b + 84


def report_additions(samples: int) -> None:
    def row(curve: str) -> list[str]:
        pairs = zip(COLUMNS, PUBLISHED_ADDITIONS[curve], strict=True)
        return [curve, *(f"{additions(curve, c, samples):.2f} ({paper:.2f})" for c, paper in pairs)]

    print(f"Mean point additions over {samples:,} scalars, with the published value in brackets\n")
    print(table(["curve", *COLUMNS], map(row, PUBLISHED_ADDITIONS)), flush=True)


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
    print(f"Mean engine cycles of `rows` on the K-163 `paper` core, over {samples:,} scalars.")
    print("The formula is the paper's 104 d + 243 max b + 84, on the terms found here.\n")
    print(table(heading, rows, names=0))
    if svg:
        draw(costs, svg)
        print(f"The plot is in {svg}")


def draw(costs: dict[int, Cost], svg: Path) -> None:
    series = {
        ("the paper's formula, on our terms", GREY): [formula(costs[b].terms, b) for b in costs],
        ("published", ORANGE): [cost.cycles for cost in PUBLISHED_COSTS.values()],
        ("this RTL", BLUE): [cost.cycles for cost in costs.values()],
    }
    with figure(svg, 6.5, 3.6) as axes:
        for (name, colour), cycles in series.items():
            axes.plot([*costs], cycles, "o-", color=colour, label=name)
        axes.set(xlabel="largest b", ylabel="mean engine cycles of rows on K-163")
        axes.grid(axis="y", alpha=0.3)
        axes.legend(frameon=False)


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
