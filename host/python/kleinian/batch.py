"""Reads a batch as a stream: a scalar and an optional point on each line."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from json import detect_encoding
from typing import NamedTuple, TextIO

from .errors import InputError
from .text import hex_groups, parse_bytes, parse_number, visible

MAX_LINE = 4096
_MAX_SKIPPED = 1 << 26  # of a longer line, before we conclude that this is no batch

_DELIMITERS = re.compile(r"[,;\t]")
_QUOTES = "\"'\u2018\u2019\u201c\u201d= \u00a0"
_WRAPPED = re.compile(r"(^|[\s,;:])[0-9a-fA-F]{2}:$")
_SCALAR_NAMES = {"scalar", "scalars", "k", "d", "priv", "private", "secret", "multiplier"}
_POINT_NAMES = {"point", "points", "p", "q", "pub", "public", "peer", "base"}
_LABEL_NAMES = {"id", "index", "name", "label", "note", "notes", "comment"}
_FILLER_WORDS = {"hex", "key", "sec", "value", "optional", "input"}


class Request(NamedTuple):
    line: int
    scalar: int
    point: bytes | None


class Refusal(NamedTuple):
    line: int
    error: InputError


@dataclass(frozen=True)
class _Header:
    """Where the scalar and any point stand, if a header row says so."""

    columns: tuple[int, ...] = ()


def read_batch(stream: io.BufferedReader, field_bytes: int) -> Iterator[Request | Refusal]:
    """One item for each request, in order. `field_bytes` is the size of a coordinate."""
    text = io.TextIOWrapper(stream, detect_encoding(stream.peek(4)[:4]), errors="replace")
    header: _Header | None = None  # settled by a header row, or by the first request
    try:
        for number, line in _unwrap(_lines(text)):
            if isinstance(line, InputError):
                yield Refusal(number, line)
                continue
            fields = [visible(field).strip(_QUOTES) for field in _DELIMITERS.split(line)]
            if not any(fields) or (header is None and fields[0].lower() == "sep"):
                continue
            if header is None and (header := _read_header(fields)):
                continue
            try:
                request = _read_request(_select(fields, header or _Header()), field_bytes)
            except InputError as error:
                yield Refusal(number, error)
            else:
                header = header or _Header()
                yield Request(number, *request)
    finally:
        if not stream.closed:
            text.detach()  # the stream is the caller's to close


def _lines(text: TextIO) -> Iterator[tuple[int, str | InputError]]:
    number = 0
    while line := text.readline(MAX_LINE + 1):
        number += 1
        content, comment, _ = line.partition("#")
        too_long = len(line) > MAX_LINE and not line.endswith("\n")
        if too_long and not comment:
            yield number, InputError(f"the line is longer than {MAX_LINE} characters")
        else:
            yield number, content.rstrip("\n")
        if too_long:
            _skip_line(text, number)


def _skip_line(text: TextIO, number: int) -> None:
    chunk = 1 << 16
    for _ in range(_MAX_SKIPPED // chunk):
        rest = text.readline(chunk)
        if not rest or rest.endswith("\n"):
            return
    raise InputError(f"line {number} does not end within 64 MiB, so this is not a batch")


def _unwrap(
    lines: Iterator[tuple[int, str | InputError]],
) -> Iterator[tuple[int, str | InputError]]:
    """Joins a value that goes on after a final colon, as `openssl -text` wraps them."""
    for number, line in lines:
        while isinstance(line, str) and _WRAPPED.search(visible(line)[-4:]):
            _, rest = next(lines, (0, ""))
            if isinstance(rest, InputError) or len(line) + len(rest) > MAX_LINE:
                line = InputError(f"the wrapped line is longer than {MAX_LINE} characters")
            elif not visible(rest):
                line = InputError("the line ends in a colon, and nothing continues it")
            else:
                line = line.rstrip() + visible(rest)
        yield number, line


def _read_header(fields: list[str]) -> _Header | None:
    """A first row is a header only if it reads as one: a mistyped scalar must not vanish."""
    if not re.search(r"[g-z]", re.sub(r"\b0x", "", " ".join(fields).lower())):
        return None
    if any(re.search(r"[0-9]{2}|^[0-9]", field) for field in fields):
        return None
    words = [set(re.findall(r"[a-z]+", field.lower())) - _FILLER_WORDS for field in fields]
    scalar = [i for i, name in enumerate(words) if name and name <= _SCALAR_NAMES]
    point = [i for i, name in enumerate(words) if name and name <= _POINT_NAMES]
    # Without a point's column, one with an unknown name might hold points: it is not passed over.
    only_labels = sum(bool(name - _LABEL_NAMES) for name in words) == 1
    if len(scalar) == 1 and (len(point) == 1 or (only_labels and sum(map(bool, words)) > 1)):
        return _Header((*scalar, *point))
    named = [name for name in words if name]
    if named and named[0] & _SCALAR_NAMES and named[0] <= _SCALAR_NAMES | _POINT_NAMES:
        return _Header()
    return None


def _select(fields: list[str], header: _Header) -> list[str]:
    if header.columns and len(fields) > 1:
        fields = [fields[i] if i < len(fields) else "" for i in header.columns]
        if not fields[0]:
            raise InputError("the scalar's column is empty")
    return [field for field in fields if field]


def _read_request(fields: list[str], field_bytes: int) -> tuple[int, bytes | None]:
    if len(fields) == 1:
        fields = _split_at_space(fields[0], field_bytes)
    if len(fields) > 2:
        raise InputError(f"the line has {len(fields)} fields, not a scalar and an optional point")
    return parse_number(fields[0]), parse_bytes(fields[1]) if len(fields) == 2 else None


def _split_at_space(text: str, field_bytes: int) -> list[str]:
    """A space may part two bytes, or the scalar from the point. A point's length tells which."""
    words = [word.strip(_QUOTES) for word in text.split()]
    if len(words) == 1:
        return words
    if len(words) == 2 and any(len(word.lower().removeprefix("0x")) != 2 for word in words):
        return words
    sizes = {2 * (1 + field_bytes): ("02", "03"), 2 * (1 + 2 * field_bytes): ("04", "06", "07")}
    digits, starts = "", []
    for index in range(len(words) - 1, 0, -1):
        digits = "".join(hex_groups(words[index], "line")) + digits
        if digits[:2] in sizes.get(len(digits), ()):
            starts.append(index)
    if starts:  # of two candidates, the later would leave too long a scalar
        return [" ".join(words[: starts[-1]]), " ".join(words[starts[-1] :])]
    if len(words) == 2 and digits == "00":
        raise InputError(
            "the line is ambiguous: 00 is a byte of the scalar, or the point at infinity; "
            "remove the space, or use a comma"
        )
    return [text]
