"""Reads within limits, and writes so that nothing is lost."""

import errno
import io
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import cast

from ..errors import InputError
from .console import UsageError


@contextmanager
def open_input(name: str) -> Iterator[io.BufferedReader]:
    if name != "-":
        with open(name, "rb") as file:
            yield file
    elif sys.stdin is None:
        raise InputError("standard input is closed")
    else:
        yield cast(io.BufferedReader, sys.stdin.buffer)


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


def write_standard_output(data: bytes, binary: bool) -> None:
    if binary and sys.stdout.isatty():
        raise UsageError("binary output is not for a terminal: give -o FILE, or a text format")
    sys.stdout.flush()
    sys.stdout.buffer.write(data)


def write_file(name: str, data: bytes, private: bool, replace: bool) -> None:
    """The file appears whole or not at all. Only its owner can read a private one."""
    if os.path.exists(name) and not os.path.isfile(name):
        Path(name).write_bytes(data)  # a pipe or a device, which a rename would remove
        return
    target = Path(os.path.realpath(name) if replace else name)
    try:
        descriptor, temporary = tempfile.mkstemp(prefix=".kleinian-", dir=target.parent)
        try:
            with open(descriptor, "wb") as file:
                os.fchmod(descriptor, 0o600 if private else 0o666 & ~_umask())
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            if replace:
                os.replace(temporary, target)
            else:
                _create(temporary, target)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(temporary)
    except FileExistsError:
        raise InputError(f"{name} exists; --force replaces it") from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None


def _create(temporary: str, target: Path) -> None:
    """Unlike a rename, a link fails if the name was taken meanwhile."""
    try:
        os.link(temporary, target)
    except OSError as error:
        if error.errno not in (errno.EPERM, errno.EOPNOTSUPP):
            raise
        target.touch(0o600, exist_ok=False)  # FAT has no links: claim the name instead
        os.replace(temporary, target)


def _umask() -> int:
    mask = os.umask(0o077)
    os.umask(mask)
    return mask
