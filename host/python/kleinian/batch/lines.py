"""The numbered lines of a batch, their comments, and values that go on in the next line."""

import re
from collections.abc import Iterator
from typing import TextIO, TypeAlias

from ..errors import InputError
from ..text import visible

MAX_LINE = 4096
_MAX_SKIPPED = 1 << 26  # of a longer line, before we conclude that this is no batch

Lines: TypeAlias = Iterator[tuple[int, str]]

# A spreadsheet's #N/A or #REF! stands where a value should, and must not vanish as a comment.
_FAILED_FORMULA = r'(?<! )#(N/A|[A-Z/0]+[!?])"?\s*([,;\t]|$)'
COMMENT = re.compile(rf"(?!{_FAILED_FORMULA})#.*", re.DOTALL)
# Alone on a line, only their English names are told from a comment such as #TODO!
_COMMENT_LINE = re.compile(rf"{COMMENT.pattern}|#(?!REF|VALUE|NAME|NU[ML])[A-Z]+[!?]|```[a-z]*")
# Longer than a UUID or a serial number, or the first line of a wrapped value.
LONG_HEX = re.compile(r"([0-9a-fA-F][ :]?){33}|([0-9a-fA-F]{2}:){12}")
_WRAPPED = re.compile(r"(^|[\s,;:])[0-9a-fA-F]{2}:$")
_DECORATION = "\"'\u2018\u2019\u201c\u201d= \u00a0"  # as in ="12", which keeps a cell as text


def numbered_lines(text: TextIO) -> Lines:
    """Of a line that is too long, gives enough for `check_length` to refuse it."""
    number = 0
    while line := text.readline(MAX_LINE + 1):
        number += 1
        if line[-1] == "\n":
            yield number, line[:-1]
        else:
            yield number, line
            if len(line) > MAX_LINE:
                _skip_line(text, number)


def _skip_line(text: TextIO, number: int) -> None:
    chunk = 1 << 16
    for _ in range(_MAX_SKIPPED // chunk):
        rest = text.readline(chunk)
        if not rest or rest.endswith("\n"):
            return
    raise InputError(f"line {number} does not end within 64 MiB, so this is not a batch")


def check_length(line: str) -> str:
    if len(line) > MAX_LINE:
        raise InputError(f"the line is longer than {MAX_LINE} characters")
    return line


def is_comment(line: str) -> bool:
    """The fence that Markdown puts around the lines counts as one."""
    return ("#" in line or "`" in line) and bool(_COMMENT_LINE.fullmatch(visible(line)))


def bare(cell: str) -> str:
    return visible(cell).strip(_DECORATION)


def is_wrapped(text: str) -> bool:
    """Whether it goes on after a final colon, as `openssl -text` wraps values."""
    return ":" in text and bool(_WRAPPED.search(visible(text)[-4:]))


def unwrap(text: str, lines: Lines) -> str:
    while is_wrapped(text):
        rest = visible(COMMENT.sub("", next(lines, (0, ""))[1]))
        if not rest:
            raise InputError("the line ends in a colon, and nothing continues it")
        text = check_length(text.rstrip() + rest)
    return text
