"""Usage: plot.py FIGURES.json OUTPUT.svg

Draws the output of `kleinian-bench --json` as bars: one panel a curve, one bar a method.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Figure = dict[str, Any]

WIDTH, LABELS, BARS, ROW = 720, 190, 420, 17
COLOURS = {True: "#1f5f9e", False: "#d9822b"}
ALIASES = ("secret", "public")
FONT = 'font-family="sans-serif" font-size="12"'


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y + 12:.0f}" {attributes}>{content}</text>'


def bar(x: float, y: float, length: float, constant_time: bool) -> str:
    size = f'width="{length:.0f}" height="{ROW - 4}"'
    return f'<rect x="{x:.0f}" y="{y + 2:.0f}" {size} fill="{COLOURS[constant_time]}"/>'


def rows(figures: list[Figure]) -> Iterator[Figure | str]:
    """Each curve's name, then its figures by operation and speed."""
    for curve in dict.fromkeys(figure["subject"] for figure in figures):
        yield curve
        own = [figure for figure in figures if figure["subject"] == curve]
        for operation in dict.fromkeys(figure["operation"] for figure in own):
            group = (figure for figure in own if figure["operation"] == operation)
            yield from sorted(group, key=lambda figure: figure["ns"])


def draw(lines: list[Figure]) -> str:
    products = [line for line in lines if line["section"] == "product" and "ratio" in line]
    backend = products[0]["backend"]
    figures = [f for f in products if f["backend"] == backend and f["method"] not in ALIASES]
    scale = BARS / max(figure["ratio"] for figure in figures)
    title = f"Speed over OpenSSL's variable-point kP on K-283, {backend} back end"
    shapes = [text(10, 6, title, 'font-weight="bold"')]
    for x, constant_time, name in (LABELS, True, "constant time"), (320, False, "public scalars"):
        shapes += [bar(x, 28, 14, constant_time), text(x + 20, 28, name)]
    y = 34
    for row in rows(figures):
        y += ROW
        if isinstance(row, str):
            y += 6
            shapes.append(text(10, y, row, 'font-weight="bold"'))
            continue
        length = row["ratio"] * scale
        shapes += [
            text(20, y, row["operation"]),
            text(75, y, row["method"]),
            bar(LABELS, y, length, row["constant_time"]),
            text(LABELS + length + 6, y, f"{row['ratio']:.0f}× ({row['ns'] / 1000:.1f} µs)"),
        ]
    size = f'width="{WIDTH}" height="{y + 2 * ROW}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} {FONT}>',
            f'<rect {size} fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    target.write_text(draw(list(map(json.loads, source.read_text().splitlines()))), "utf-8")
