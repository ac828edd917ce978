"""Builds each simulation model once, and finds it again by the content of its sources."""

import argparse
import hashlib
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import kleinian_microcode
import kleinian_model
from kleinian_model.profiles import PROFILES, Build, make_build

from .locking import locked
from .toolchain import ROOT, RTL, ToolError, cache_directory, check_tool, find_tool

_PACKAGE = Path(__file__).parent
_MODEL = Path(kleinian_model.__file__).parent
_HARNESS = [
    _PACKAGE / "harness",
    ROOT / "host/include/kleinian/device.h",
    _PACKAGE / "verilate.py",
    _MODEL / "clocks.py",
]
_GENERATORS = [_PACKAGE, Path(kleinian_microcode.__file__).parent, _MODEL, RTL]
_LOADED = time.time()
_NOT_SOURCES = {"__pycache__", "share", "tests"}


def model_path(build: Build) -> Path:
    """The model of the whole core, for `--device sim`."""
    # Generating the RTL takes seconds, so a link named after what generates it leads straight to
    # the model. An edit that leaves the RTL as it was makes a new link to the same model.
    link = _entry(build.name, _GENERATORS + _HARNESS).with_suffix(".link")
    if link.exists():
        return link.resolve()
    with _sole_builder(build.name), _scratch(f"{build.name}.rtl") as directory:
        if link.exists():
            return link.resolve()
        model = _generate_and_build(build, directory)
        # After an edit, this process may have run older code than the link's name stands for.
        if all(file.stat().st_mtime < _LOADED for path in _GENERATORS for file in _files(path)):
            link.unlink(missing_ok=True)  # it dangles if its model was deleted
            link.symlink_to(model.relative_to(link.parent))
        return model.resolve()


def cached_file(name: str, inputs: Iterable[Path], make: Callable[[Path], Path]) -> Path:
    """The file that `make` leaves in an empty folder, made anew when an input or Verilator changes.

    `inputs` are files and folders. Their places do not count.
    """
    entry = _entry(name, inputs)
    if not entry.exists():
        with _sole_builder(name):
            _fill(entry, name, make)
    return next(entry.iterdir())


def _generate_and_build(build: Build, directory: Path) -> Path:
    from .generate import generate  # both are slow to import, and not needed for a cached model
    from .verilate import build_model

    with _progress(f"generating {build.name}"):
        sources = generate(build, directory)
    entry = _entry(build.name, sources + _HARNESS)
    _fill(entry, build.name, lambda work: build_model(build, sources, work))
    return next(entry.iterdir())


def _fill(entry: Path, name: str, make: Callable[[Path], Path]) -> None:
    """An entry appears by a rename, whole or not at all, so that its readers need no lock."""
    if entry.exists():
        return
    check_tool("verilator")
    with _scratch(f"{name}.work") as work, _scratch(f"{name}.done") as finished:
        try:
            with _progress(f"compiling the model of {name}, which is kept for later runs"):
                made = make(work)
        except ToolError as error:
            log = _models() / f"{name}.log"
            log.write_text(error.log)
            raise ToolError(f"{error}; its output is in {log}", error.log) from None
        made.rename(finished / made.name)
        finished.rename(entry)


def _models() -> Path:
    return cache_directory() / "models"


def _entry(name: str, inputs: Iterable[Path]) -> Path:
    verilator = find_tool("verilator").resolve()
    digest = hashlib.sha256(f"{verilator} {verilator.stat().st_mtime_ns}".encode())
    for file in (file for path in inputs for file in _files(path)):
        digest.update(os.fsencode(file.name) + hashlib.sha256(file.read_bytes()).digest())
    return _models() / f"{name}-{digest.hexdigest()[:16]}"


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if child.name not in _NOT_SOURCES and not child.name.startswith("."):
            yield from _files(child)


@contextmanager
def _sole_builder(name: str) -> Iterator[None]:
    message = f"kleinian: waiting for another process that is building {name}"
    with locked(_models() / f"{name}.lock", lambda: print(message, file=sys.stderr, flush=True)):
        yield


@contextmanager
def _scratch(name: str) -> Iterator[Path]:
    """An empty folder. Its name is fixed, so the next builder clears what a killed one left."""
    directory = _models() / name
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True, exist_ok=True)
    try:
        yield directory
    finally:
        shutil.rmtree(directory, ignore_errors=True)


@contextmanager
def _progress(task: str) -> Iterator[None]:
    """One line on standard error; on a terminal it counts the seconds."""
    line = f"kleinian: {task}"
    if not sys.stderr.isatty():
        print(line, file=sys.stderr, flush=True)
        yield
        return
    start, finished = time.monotonic(), threading.Event()

    def count() -> None:
        while True:
            seconds = time.monotonic() - start
            print(f"\r{line}: {seconds:.0f} s", end="", file=sys.stderr, flush=True)
            if finished.wait(1):
                return

    counter = threading.Thread(target=count)
    counter.start()
    try:
        yield
    finally:
        finished.set()
        counter.join()
        print(file=sys.stderr)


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
