"""Draws the output of `kleinian-bench --json`, from standard input, as one bar a method."""

import json
import sys
from typing import Any

from kleinian_builder.toolchain import ROOT

from .plot import BLUE, ORANGE, figure

Result = dict[str, Any]

ALIASES = ("secret", "public")


def bars(lines: list[Result]) -> list[Result]:
    """Those of the fastest back end, by curve, operation and speed."""
    products = [line for line in lines if line["section"] == "product" and "ratio" in line]
    backend = products[0]["backend"]
    chosen = [p for p in products if p["backend"] == backend and p["method"] not in ALIASES]
    groups = [(p["subject"], p["operation"]) for p in chosen]
    return sorted(chosen, key=lambda p: (groups.index((p["subject"], p["operation"])), p["ns"]))


def main() -> None:
    results = bars([json.loads(line) for line in sys.stdin])
    with figure(ROOT / "docs/design/software-methods.svg", 7.5, 1 + 0.17 * len(results)) as axes:
        for secret, colour, name in (True, BLUE, "constant time"), (False, ORANGE, "public scalar"):
            rows = {i: r for i, r in enumerate(results) if r["constant_time"] == secret}
            drawn = axes.barh(
                [*rows], [r["ratio"] for r in rows.values()], color=colour, label=name
            )
            axes.bar_label(drawn, [f"{r['ns'] / 1000:.1f} µs" for r in rows.values()], padding=3)
        labels = [f"{r['subject']}  {r['operation']}  {r['method']}" for r in results]
        axes.set_yticks(range(len(results)), labels)
        axes.set_ylim(len(results), -1)
        axes.set_xlabel(f"times OpenSSL's variable-point kP on K-283 ({results[0]['backend']})")
        axes.legend(frameon=False)


if __name__ == "__main__":
    main()
