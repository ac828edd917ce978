"""Reads a batch as a stream of requests, each a scalar and an optional point."""

import io
import re
from collections.abc import Iterator
from json import detect_encoding
from typing import NamedTuple

from ..errors import InputError
from .header import read_header
from .lines import MAX_LINE, Lines, bare, is_comment, numbered_lines
from .plain import read_line
from .table import OpenQuote, Table

__all__ = ["MAX_LINE", "Refusal", "Request", "read_batch"]

_EXCEL_HINT = re.compile(r"sep=?([,;\t].*)?", re.IGNORECASE)
# A letter that is no hex digit, and no slip within a run of them.
_WORDS = re.compile(r"(?<![0-9a-fA-F]{2})(?<!0)[^\W\d_a-fA-F]")


class Request(NamedTuple):
    line: int
    scalar: int
    point: bytes | None


class Refusal(NamedTuple):
    line: int
    error: InputError


def read_batch(stream: io.BufferedReader, field_bytes: int) -> Iterator[Request | Refusal]:
    """One item for each request, in order. `field_bytes` is the size of a coordinate."""
    text = io.TextIOWrapper(stream, detect_encoding(stream.peek(4)), errors="replace")
    try:
        yield from _requests(numbered_lines(text), field_bytes)
    finally:
        if not stream.closed:
            text.detach()  # the stream is the caller's to close


def _requests(lines: Lines, field_bytes: int) -> Iterator[Request | Refusal]:
    header = table = None
    begun = False  # a header counts only before the first request
    hidden_row = 0  # the line of the first comment that would read as a row
    for number, line in lines:
        if not (begun or table):
            if _EXCEL_HINT.fullmatch(bare(line)):
                continue
            if found := read_header(line[:MAX_LINE]):
                header = found
                table = Table(found) if found.width > 1 and not found.tentative else None
                continue
            if header and header.tentative and not is_comment(line) and header.fits(line):
                table = Table(header)
        if is_comment(line):
            if table and not (begun or hidden_row) and table.has_scalar(line[:MAX_LINE]):
                hidden_row = number
            continue
        try:
            operands = (table.read_row if table else read_line)(line, lines, field_bytes)
        except OpenQuote as error:
            raise InputError(f"line {number}: {error}") from None
        except InputError as error:
            begun |= table is not None
            may_be_title = not begun and _WORDS.search(line.partition("#")[0])
            yield Refusal(number, _as_title(error) if may_be_title else error)
        else:
            if operands:
                begun = True
                yield Request(number, *operands)
    if hidden_row and not begun:
        cause = "every row begins with #, as a comment does; put quotes around an id such as #1"
        yield Refusal(hidden_row, InputError(cause))


def _as_title(error: InputError) -> InputError:
    cause = "the line is not hex" if "not hex" in str(error) else error
    return InputError(
        f"{cause}; a title row needs # before it, and a table a header row with one `scalar`"
    )
