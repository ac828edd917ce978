"""Figures that take minutes to measure, kept so that a stopped run goes on where it was."""

import hashlib
import json
from collections.abc import Callable

from kleinian_builder.toolchain import cache_directory
from kleinian_fpga.design import Design

Row = dict[str, float]


def sources_digest(design: Design) -> str:
    sources = b"".join(path.read_bytes() for path in design.write_sources())
    return hashlib.sha256(sources).hexdigest()[:16]


def kept(page: str, design: Design, measure: Callable[[Design], Row]) -> Row:
    """Measured again when a source changes. After a change to the flow, delete build/figures."""
    name = f"{page}-{design.directory.name}-{sources_digest(design)}.json"
    path = cache_directory() / "figures" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text(json.dumps(measure(design)))
        path.with_suffix(".part").replace(path)
    row: Row = json.loads(path.read_text())
    print(design.directory.name, row, flush=True)
    return row
