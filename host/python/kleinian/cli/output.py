"""Writes a result so that nothing is lost, and no part of it is left behind."""

import errno
import hashlib
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError
from .console import UsageError

_MAX_LINKS = 40  # as Linux follows
# The file system has no unnamed files or no links, or /proc is not mounted.
_UNSUPPORTED = (errno.EOPNOTSUPP, errno.EISDIR, errno.EPERM, errno.ENOENT, errno.EXDEV)


def write_standard_output(data: bytes, binary: bool) -> None:
    if binary and sys.stdout.isatty():
        raise UsageError("binary output is not for a terminal: give -o FILE, or a text format")
    sys.stdout.flush()
    sys.stdout.buffer.write(data)


def is_stream(name: str) -> bool:
    """Whether it is an open descriptor, a pipe or a device: written to, and never replaced."""
    return _descriptor_link(name) is not None or (os.path.exists(name) and not os.path.isfile(name))


def write_file(name: str, data: bytes, private: bool, replace: bool) -> None:
    """The file appears whole or not at all. Only its owner can read a private one."""
    try:
        if is_stream(name):
            _write_stream(name, data)
        else:
            # The system judges the folder: a Path would take both KEY/ and GONE/../KEY for KEY.
            os.stat(name and os.path.join(os.path.dirname(name), "."))
            target = Path(os.path.realpath(name) if replace else name)
            with _stop_signals_held():
                _write_whole(target, data, 0o600 if private else 0o666, replace)
    except FileExistsError:
        raise InputError(f"{name} exists; --force replaces it") from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None


def _descriptor_link(name: str) -> Path | None:
    """The /proc/PID/fd/N to which a name such as /dev/stdout leads."""
    path = Path(name)
    for _ in range(_MAX_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if path.is_relative_to("/proc") and path.parent.name == "fd" and path.name.isdigit():
            return path
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _write_stream(name: str, data: bytes) -> None:
    """Our own descriptor is used as it is, since opening it again would lose its position."""
    link = _descriptor_link(name)
    ours = link and link.is_relative_to(os.path.realpath("/proc/self")) and link.exists()
    flags = os.O_WRONLY | (os.O_APPEND if link else 0)
    with open(os.dup(int(link.name)) if link and ours else os.open(name, flags), "wb") as file:
        file.write(data)


@contextmanager
def _stop_signals_held() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _write_whole(target: Path, data: bytes, mode: int, replace: bool) -> None:
    """The content has no name while it is written, so a killed run leaves nothing.

    A rename needs a spare name, as does a file system without unnamed files. That name is fixed,
    so that the next run removes what a killed one left there.
    """
    tag = hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]
    spare = target.parent / f".kleinian-{tag}"
    spare.unlink(missing_ok=True)
    try:
        if not _link_unnamed(spare if replace else target, data, mode):
            with _filled(os.open(spare, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), data):
                pass
            if not replace:
                _create(spare, target)
        if replace:
            os.replace(spare, target)
    finally:
        spare.unlink(missing_ok=True)


def _link_unnamed(name: Path, data: bytes, mode: int) -> bool:
    try:
        with _filled(os.open(name.parent, os.O_WRONLY | os.O_TMPFILE, mode), data) as descriptor:
            # Python follows the link only if it is given a folder, which the full path overrides.
            os.link(f"/proc/self/fd/{descriptor}", name, src_dir_fd=descriptor)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
        return False
    return True


@contextmanager
def _filled(descriptor: int, data: bytes) -> Iterator[int]:
    with open(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(descriptor)
        yield descriptor


def _create(spare: Path, target: Path) -> None:
    """Unlike a rename, a link fails if the name was taken meanwhile."""
    try:
        os.link(spare, target)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
        target.touch(0o600, exist_ok=False)  # FAT has no links: claim the name instead
        os.replace(spare, target)
