"""Draws an expansion as text."""

from collections import defaultdict
from collections.abc import Iterable

from .term import Term


def draw_grid(terms: Iterable[Term], columns: int = 60) -> str:
    """a runs to the right and b upwards, in panels of `columns` places.

    A cell shows the sign of its term, or * where it has several. Three-base terms get a row for
    each pair of b and c in use.
    """
    cells: dict[tuple[int, int, int], list[Term]] = defaultdict(list)
    for term in terms:
        if not term.empty:
            cells[term.c, term.b, term.a].append(term)
    if not cells:
        return "(no terms)"

    def mark(c: int, b: int, a: int) -> str:
        here = cells.get((c, b, a), [])
        return "." if not here else "*" if here[1:] else "-" if here[0].negative else "+"

    max_c, max_b, max_a = map(max, zip(*cells, strict=True))
    panels = []
    for start in range(0, max_a + 1, columns):
        places = range(start, min(start + columns, max_a + 1))
        if max_c:
            used = sorted({(c, b) for c, b, a in cells if a in places})
            rows = {f"c={c} b={b}": (c, b) for c, b in used}
        else:
            rows = {f"b={b}": (0, b) for b in range(max_b + 1)}
        margin = max(map(len, rows), default=2)
        lines = [
            f"{label:<{margin}} {''.join(mark(c, b, a) for a in places)}"
            for label, (c, b) in reversed(rows.items())
        ]
        lines.append(f"{'a=':<{margin}} {''.join(f'{a:<10}' for a in places[::10])}".rstrip())
        panels.append("\n".join(lines))
    return "\n\n".join(panels)
