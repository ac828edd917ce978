"""The cache of all that Verilator builds. An entry is found by the content of its sources."""

import hashlib
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from .locking import locked, locked_if_free
from .toolchain import ToolError, cache_directory, check_tool, find_tool

_NOT_SOURCES = {"__pycache__", "share", "tests"}


def cached_file(
    name: str,
    inputs: Iterable[Path],
    make: Callable[[Path], Path],
    options: Sequence[str] = (),
    quiet: bool = False,
) -> Path:
    """The file that `make` leaves in an empty folder, made anew when an input or Verilator changes.

    `inputs` are files and folders, whose places do not count. `options` are anything else that
    the file depends on. A `quiet` build is a step of another, which reports for it.
    """
    entry = entry_path(name, inputs, options)
    if not (found := _content(entry)):
        with sole_builder(entry.name):
            found = _content(entry) or _fill(entry, name, make, quiet)
    return found


def _content(entry: Path) -> Path | None:
    """An entry is a folder with one file. A cleaner may have taken the file and left the folder."""
    return next(entry.glob("*"), None)


def _fill(entry: Path, name: str, make: Callable[[Path], Path], quiet: bool) -> Path:
    """An entry appears by a rename, whole or not at all, so that its readers need no lock."""
    check_tool("verilator")
    task = f"compiling the model of {name}, which is kept for later runs"
    with scratch(entry.name) as directory:
        work, finished = directory / "work", directory / "finished"
        work.mkdir()
        finished.mkdir()
        try:
            with nullcontext() if quiet else progress(task):
                made = make(work)
        except ToolError as error:
            if quiet:
                raise
            log = _models() / f"{name}.log"
            log.write_text(error.log)
            raise ToolError(f"{error}; its output is in {log}", error.log) from None
        made.rename(finished / made.name)
        finished.rename(entry)
    return entry / made.name


def _models() -> Path:
    return cache_directory() / "models"


def entry_path(name: str, inputs: Iterable[Path], options: Sequence[str] = ()) -> Path:
    verilator = find_tool("verilator").resolve()
    digest = hashlib.sha256(f"{verilator} {verilator.stat().st_mtime_ns} {options!r}".encode())
    for file in (file for path in inputs for file in source_files(path)):
        digest.update(os.fsencode(file.name) + hashlib.sha256(file.read_bytes()).digest())
    return _models() / f"{name}-{digest.hexdigest()[:16]}"


def source_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if child.name not in _NOT_SOURCES and not child.name.startswith("."):
            yield from source_files(child)


@contextmanager
def sole_builder(name: str) -> Iterator[None]:
    message = f"kleinian: waiting for another process that is building {name}"
    with locked(_models() / f"{name}.lock", lambda: print(message, file=sys.stderr, flush=True)):
        yield


@contextmanager
def scratch(name: str) -> Iterator[Path]:
    """An empty folder for the holder of the lock `name`. It clears what killed builders left."""
    for stale in _models().glob("*.scratch"):
        with locked_if_free(stale.with_suffix(".lock")) as free:
            if free or stale.stem == name:
                shutil.rmtree(stale, ignore_errors=True)
    directory = _models() / f"{name}.scratch"
    directory.mkdir()
    try:
        yield directory
    finally:
        shutil.rmtree(directory, ignore_errors=True)


@contextmanager
def progress(task: str) -> Iterator[None]:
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
