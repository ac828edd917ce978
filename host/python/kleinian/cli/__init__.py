"""The `kleinian` command."""

import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from ..errors import DeviceError, Error, Unsupported
from .arguments import parse
from .console import DEVICE_FAILED, REFUSED, USAGE, UsageError, complain


def main(argv: Sequence[str] | None = None) -> int:
    try:
        args = parse(argv)
        module, _, function = args.run.partition(":")  # a command imports only what it needs
        status: int = getattr(import_module(f".{module}", __name__), function)(args) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        _discard_output()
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
        try:
            sys.stdout.flush()
        except OSError:
            _discard_output()
        return REFUSED
    except Exception as error:
        if os.environ.get("KLEINIAN_DEBUG"):
            raise
        # Its message was not written with secrets in mind.
        complain(f"internal error ({type(error).__name__}); KLEINIAN_DEBUG=1 shows where")
        return os.EX_SOFTWARE


def _discard_output() -> None:
    """Keeps Python's flush at exit from failing once more."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
