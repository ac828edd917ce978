"""A batch that is no table: on each line a scalar, an optional point, and no other text."""

import re
from typing import TypeAlias

from ..errors import InputError
from ..text import hex_groups, parse_bytes, parse_number
from .lines import COMMENT, LONG_HEX, MAX_LINE, Lines, bare, check_length, unwrap

Operands: TypeAlias = tuple[int, bytes | None]

_CLEAN = re.compile(r"([0-9a-fA-F]+)(?:[ ,;\t]([0-9a-fA-F]{4,}))?")
_SEPARATORS = re.compile(r"[,;\t]")  # none can be part of a value
# As in `Bed #2,1f3a...`, whose name would pass for a scalar, and whose scalar for a comment.
_NAME_AND_SCALAR = re.compile(
    r"([^0-9#]+#[^\s,;]|[^#]+#[0-9])[^,;\t]*[,;\t]\W*(0[xX])?[0-9a-fA-F]{16}"
)


def read_line(line: str, lines: Lines, field_bytes: int) -> Operands | None:
    """None if the line holds no value."""
    if (clean := _CLEAN.fullmatch(line)) and len(line) <= MAX_LINE:
        scalar, point = clean.groups()
        if not point or len(point) % 2 == 0:
            return int(scalar, 16), bytes.fromhex(point) if point else None
    text = unwrap(check_length(COMMENT.sub("", line)), lines)
    fields = [field for field in map(bare, _SEPARATORS.split(text)) if field]
    if not fields:
        return None
    if len(fields) == 1 and not LONG_HEX.search(text) and _NAME_AND_SCALAR.match(line):
        raise InputError(
            "the line is ambiguous: # begins a comment, or is part of a name; "
            "put a space after it, or name the columns in a header row"
        )
    if len(fields) == 1:
        fields = _split_at_space(fields[0], field_bytes)
    if len(fields) > 2:
        raise InputError(f"the line has {len(fields)} fields, not a scalar and an optional point")
    return parse_number(fields[0]), parse_bytes(fields[1]) if len(fields) == 2 else None


def _split_at_space(text: str, field_bytes: int) -> list[str]:
    """A space may part two bytes, or the scalar from the point. A point's length tells which."""
    words = [bare(word) for word in text.split()]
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
