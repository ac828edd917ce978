"""Opens and reads the inputs of a command."""

import io
import os
import select
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

from ..errors import InputError


@contextmanager
def open_input(name: str) -> Iterator[io.BufferedReader]:
    if name != "-":
        with open(name, "rb") as file:
            yield file
    elif sys.stdin is None:
        raise InputError("standard input is closed")
    else:
        yield cast(io.BufferedReader, sys.stdin.buffer)


def watched(file: io.BufferedReader, before_wait: Callable[[], None]) -> io.BufferedReader:
    """The same bytes, with a call of `before_wait` whenever a pipe or a terminal has none yet."""

    class Watched(io.RawIOBase):
        def readable(self) -> bool:
            return True

        def readinto(self, buffer: Any) -> int:
            if not select.select([file], [], [], 0)[0]:
                before_wait()
            data = file.read1(len(buffer))
            buffer[: len(data)] = data
            return len(data)

    return file if file.seekable() else cast(io.BufferedReader, io.BufferedReader(Watched()))


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts the file's name before a refusal of its content."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{'standard input' if name == '-' else name}: {error}") from None


def read_at_most(name: str, limit: int) -> bytes:
    """One byte more if the file is longer, so that the caller can tell."""
    with open_input(name) as file:
        return file.read(limit + 1)


def is_same_file(name: str, output: str | int) -> bool:
    """Whether the input of this name, which may be -, is the regular file `output`."""
    with suppress(OSError):
        source = os.stat(0 if name == "-" else name)
        return stat.S_ISREG(source.st_mode) and os.path.samestat(source, os.stat(output))
    return False
