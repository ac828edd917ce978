"""The `kleinian` command."""

import errno
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from ..errors import DeviceError, Error, Unsupported
from .arguments import parse
from .console import DEVICE_FAILED, REFUSED, USAGE, UsageError, complain


def main(argv: Sequence[str] | None = None) -> int:
    _hold_closed_descriptors()
    try:
        try:
            args = parse(argv)
            module, _, function = args.run.partition(":")  # a command imports only what it needs
            return getattr(import_module(f".{module}", __name__), function)(args) or 0
        finally:
            _flush_output()
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        complain("interrupted")
        return 128 + signal.SIGINT
    except (UsageError, Unsupported) as error:
        complain(error)
        return USAGE
    except DeviceError as error:
        complain(error)
        return DEVICE_FAILED
    except Error as error:
        complain(error)
        return REFUSED
    except OSError as error:
        complain(
            f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
        )
        return REFUSED
    except Exception as error:
        if os.environ.get("KLEINIAN_DEBUG"):
            raise
        # Its message was not written with secrets in mind.
        complain(f"internal error ({type(error).__name__}); KLEINIAN_DEBUG=1 shows where")
        return os.EX_SOFTWARE


def _hold_closed_descriptors() -> None:
    """Otherwise a key file or a device, opened later, would become standard output or error."""
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is not None:
            continue
        # A folder can be neither read nor written, so a use still fails. Messages are dropped.
        place, flags = (os.devnull, os.O_WRONLY) if name == "stderr" else ("/", os.O_PATH)
        os.dup2(os.open(place, flags), descriptor)
    if sys.stdout is None:
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(_ClosedOutput()))
    if sys.stderr is None:
        sys.stderr = os.fdopen(2, "w", errors="replace", closefd=False)


class _ClosedOutput(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, _: object) -> int:
        raise OSError(errno.EBADF, "standard output is closed")


def _flush_output() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()  # or Python's own flush at exit would fail once more
        raise
