"""The look of the manual's plots."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib import pyplot

BLUE, ORANGE, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#999999"

# Text stays text, and the same figures give the same file.
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "kleinian",
    "font.family": "sans-serif",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


@contextmanager
def figure(path: Path, width: float, height: float) -> Iterator[Any]:
    """Yields the axes, and writes the SVG afterwards. Sizes are in inches."""
    with pyplot.rc_context(_STYLE):
        whole, axes = pyplot.subplots(figsize=(width, height), layout="constrained")
        yield axes
        path.parent.mkdir(parents=True, exist_ok=True)
        whole.savefig(path, metadata={"Date": None, "Creator": None})
