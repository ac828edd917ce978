"""Tables in Markdown."""

from collections.abc import Iterable, Sequence


def table(heading: Sequence[str], rows: Iterable[Sequence[str]], names: int = 1) -> str:
    """The first `names` columns are aligned left, and the figures after them right."""
    rule = ["---"] * names + ["--:"] * (len(heading) - names)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (heading, rule, *rows))
