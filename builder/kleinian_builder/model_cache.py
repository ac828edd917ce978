"""Finds or builds the model of a whole core, which is what `--device sim` loads."""

import argparse
import sys
import time
from functools import partial
from pathlib import Path

import kleinian_microcode
import kleinian_model
from kleinian_model.profiles import PROFILES, Build, make_build

from .cache import cached_file, entry_path, progress, scratch, sole_builder, source_files
from .toolchain import ROOT, RTL, ToolError

_PACKAGE = Path(__file__).parent
_MODEL = Path(kleinian_model.__file__).parent
_HARNESS = [
    _PACKAGE / "harness",
    ROOT / "host/include/kleinian/device.h",
    ROOT / "host/include/kleinian/packet.h",
    _PACKAGE / "verilate.py",
    _MODEL / "clocks.py",
]
_GENERATORS = [_PACKAGE, Path(kleinian_microcode.__file__).parent, _MODEL, RTL]
_LOADED = time.time()


def model_path(build: Build, board: bool = False) -> Path:
    """The model of kln_top, or with `board` that of kln_uart_top."""
    name = "board-" * board + build.name
    # Generating the RTL takes seconds, so a link named after what generates it leads straight to
    # the model. An edit that leaves the RTL as it was makes a new link to the same model.
    link = entry_path(name, _GENERATORS + _HARNESS).with_suffix(".link")
    if link.exists():
        return link.resolve()
    with sole_builder(name), scratch(name) as directory:
        if link.exists():
            return link.resolve()
        model = _generate_and_build(name, build, board, directory)
        # After an edit, this process may have run older code than the link's name stands for.
        files = (file for path in _GENERATORS for file in source_files(path))
        if all(file.stat().st_mtime < _LOADED for file in files):
            link.unlink(missing_ok=True)  # it dangles if its model was deleted
            link.symlink_to(model.relative_to(link.parent))
        return model.resolve()


def _generate_and_build(name: str, build: Build, board: bool, directory: Path) -> Path:
    from .generate import generate  # both are slow to import, and not needed for a cached model
    from .verilate import build_board_model, build_model

    with progress(f"generating {build.name}"):
        sources = generate(build, directory)
    make = build_board_model if board else build_model
    return cached_file(name, sources + _HARNESS, partial(make, build, sources))


def main() -> None:
    parser = argparse.ArgumentParser(description="Build a model if need be, and print its path.")
    parser.add_argument("curve")
    parser.add_argument("profile", choices=PROFILES)
    parser.add_argument("overrides", nargs="*", metavar="NAME=VALUE")
    args = parser.parse_args()
    try:
        overrides = dict(item.partition("=")[::2] for item in args.overrides)
        print(model_path(make_build(args.curve, args.profile, overrides)))
    except (ToolError, ValueError) as error:
        sys.exit(f"kleinian: {error}")


if __name__ == "__main__":
    main()
