"""Exit statuses, messages and progress."""

import os
import re
import sys
import time
from typing import Self

REFUSED, USAGE, DEVICE_FAILED = 1, 2, 3

# A key pasted where a file name or an option belongs would otherwise come back in the message.
_KEY_LIKE = re.compile(
    r"-----BEGIN.*"
    r"|(?<![/\w])(0x)?[0-9a-fA-F]([: ]?(\r?\n *)?[0-9a-fA-F]){31,}"  # hex, split or wrapped
    r"|(0[xX][0-9a-fA-F]+[uU]?(,\s*|\s+|\b)){4,}"  # a C array
    r"|(?<![/\w])M[A-Za-z0-9+/]{47}[A-Za-z0-9+/=\s]*",  # DER in base64
    re.DOTALL,
)


class UsageError(Exception):
    """The command line makes no sense."""


def complain(message: object) -> None:
    text = _KEY_LIKE.sub("[not shown]", str(message))
    line = "".join(letter if letter.isprintable() else " " for letter in text)
    erase = "\r\x1b[K" if sys.stderr.isatty() else ""
    try:
        print(f"{erase}kleinian: {line}", file=sys.stderr, flush=True)
    except OSError:  # the results and the exit status matter more than the message
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


class Progress:
    """Counts on a terminal, once a run has lasted long enough for that to help."""

    def __init__(self, unit: str, total: int | None = None, enabled: bool = True) -> None:
        self.count = 0
        self._unit = f"of {total:,} {unit}" if total else unit
        self._enabled = enabled and sys.stderr.isatty()
        self._start = self._shown = time.monotonic()

    def advance(self, steps: int = 1) -> None:
        self.count += steps
        if self._enabled and (now := time.monotonic()) - self._shown > 0.25:
            self._shown = now
            rate = self.count / (now - self._start)
            self._show(f"{self.count:,} {self._unit}, {rate:,.0f} a second")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown != self._start:
            self._show("")

    @staticmethod
    def _show(text: str) -> None:
        print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
