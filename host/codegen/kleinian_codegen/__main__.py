"""Usage: python -m kleinian_codegen DIRECTORY [--curve NAME]...

The library is every C file in DIRECTORY and under host/src. DIRECTORY/toy holds what a test
build adds or replaces, and DIRECTORY/bench what the benchmark adds.
"""

import argparse
from pathlib import Path

from kleinian_model.curve import Curve
from kleinian_model.curves import CURVES, RANDOM_TOY_CURVES, TOY_CURVES, curve_by_name
from kleinian_model.k4 import K4_149

from . import backends, bench, library
from .literals import HEADER


def _curve(name: str) -> Curve:
    return K4_149 if name.lower() == K4_149.name else curve_by_name(name)


def _write(directory: Path, sources: dict[str, str]) -> None:
    """Leaves unchanged files alone, so that make does not compile them again."""
    directory.mkdir(parents=True, exist_ok=True)
    for stale in directory.glob("*.c"):
        if stale.name not in sources and stale.read_text().startswith(HEADER):
            stale.unlink()
    for name, text in sources.items():
        path = directory / name
        if not path.exists() or path.read_text() != HEADER + text:
            path.write_text(HEADER + text)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the generated C sources of the library.")
    parser.add_argument("directory", type=Path)
    parser.add_argument("--curve", action="append", type=_curve, help="only this curve")
    arguments = parser.parse_args()
    # kln_curve_at needs the SEC 2 curves first.
    curves = sorted(arguments.curve or (*CURVES, K4_149), key=lambda curve: curve.oid is None)
    _write(arguments.directory, library.sources(curves, curves) | backends.sources())
    if not arguments.curve:
        toys = (*TOY_CURVES, *RANDOM_TOY_CURVES)
        _write(arguments.directory / "toy", library.sources((*curves, *toys), toys))
        _write(arguments.directory / "bench", bench.sources())


main()
