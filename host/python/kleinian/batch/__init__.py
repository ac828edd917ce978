"""Reads a batch as a stream of requests, each a scalar and an optional point."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from json import detect_encoding
from typing import NamedTuple

from ..errors import InputError
from .header import read_header
from .lines import MAX_LINE, Lines, bare, numbered_lines
from .plain import Operands, read_line
from .table import OpenQuote, Table

__all__ = ["MAX_LINE", "Refusal", "Request", "read_batch"]

_CODE_FENCE = re.compile(r"```[a-z]*")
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
    read: Callable[[str, Lines], Operands | None] = partial(read_line, field_bytes=field_bytes)
    begun = False  # a header counts only before the first request, and a table has one
    for number, line in lines:
        if _CODE_FENCE.fullmatch(line) or (not begun and _EXCEL_HINT.fullmatch(bare(line))):
            continue  # what Markdown or Excel puts around the lines
        if not begun and (header := read_header(line[:MAX_LINE])):
            if header.width > 1:
                read, begun = Table(header, field_bytes).read_row, True
            continue
        try:
            operands = read(line, lines)
        except OpenQuote as error:
            raise InputError(f"line {number}: {error}") from None
        except InputError as error:
            may_be_title = not begun and _WORDS.search(line.partition("#")[0])
            yield Refusal(number, _as_title(error) if may_be_title else error)
        else:
            if operands:
                begun = True
                yield Request(number, *operands)


def _as_title(error: InputError) -> InputError:
    cause = "the line is not hex" if "not hex" in str(error) else error
    return InputError(
        f"{cause}; a title row needs # before it, and a table a header row with one `scalar`"
    )
