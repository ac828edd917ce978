"""The header row of a table: its delimiter, and what its columns hold."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from .lines import LONG_HEX, MAX_LINE, bare

_SCALAR_NAMES = {"scalar", "scalars", "k", "d", "priv", "private", "secret", "multiplier"}
_POINT_NAMES = {"point", "points", "p", "q", "pub", "public", "peer", "base"}
_LABEL_NAMES = {"id", "index", "name", "label", "note", "notes", "comment", "expected", "result"}
_FILLER_WORDS = {"hex", "key", "sec", "value", "optional", "input"}

_NUMBER = re.compile(r"^[0-9]|[0-9a-f]{8}")
_COMMENT = re.compile(r'(?<!")#.*')
_NUMBER_SIGN_COLUMN = re.compile(r"#[,;\t]")
_NO_HEX_DIGIT = re.compile(r"[g-wyz]|(?<!\b0)x")


@dataclass(frozen=True)
class Header:
    width: int
    scalar: int = 0
    point: int | None = None
    point_is_guessed: bool = False  # its name is unknown, so that it may also hold text
    labels: frozenset[int] = frozenset()  # the columns that are known to hold no operand
    delimiter: str = ","
    quoted_rows: bool = False  # each row is one quoted cell, as a spreadsheet saves pasted lines
    # Its first cell, before a tab, may as well begin a comment or an indent above a list.
    tentative: bool = False

    def fits(self, line: str) -> bool:
        """Whether the line has a row's label, and then a cell for each other column."""
        cells = self.cells([line[:MAX_LINE]])
        filled = len(cells) == self.width and all((cells[0], cells[self.scalar]))
        return filled and not LONG_HEX.search(cells[0])

    def cells(self, lines: Iterable[str]) -> list[str]:
        """Of the row that begins in the first line."""
        return next(csv.reader(lines, self.dialect))

    @cached_property
    def dialect(self) -> Any:
        """Taken from a reader, since `csv` would check any other kind anew for each row."""
        return csv.reader(
            [],
            delimiter=self.delimiter,
            quoting=csv.QUOTE_NONE if self.quoted_rows else csv.QUOTE_MINIMAL,
            skipinitialspace=True,
        ).dialect


def read_header(line: str) -> Header | None:
    """A row is a header only if it reads as one: a mistyped scalar must not vanish."""
    line = line.lower().partition(" # ")[0]
    if not (_NUMBER_SIGN_COLUMN.match(line) or _NO_HEX_DIGIT.search(_COMMENT.sub("", line))):
        return None
    for quoted_rows in (False, True):
        for delimiter in ",;\t":
            form = Header(
                0, delimiter=delimiter, quoted_rows=quoted_rows, tentative=line[:2] == "#\t"
            )
            names = [bare(cell).partition("#")[0] for cell in form.cells([line])]
            if len(names) > 1 and (header := _name_columns(form, names)):
                return header
    # Spaces part the columns, or there is only one, so that the lines below are plain.
    line = bare(line).partition("#")[0]
    words = _words(re.split(r"[,;\t]", line)[0])
    plain = words & _SCALAR_NAMES and words <= _SCALAR_NAMES | _POINT_NAMES
    return Header(1) if plain and not re.search(r"[0-9]{2}|^[0-9]", line) else None


def _name_columns(form: Header, names: list[str]) -> Header | None:
    if any(_NUMBER.search(name) for name in names):
        return None
    words = [_words(name) for name in names]
    scalars = [i for i, name in enumerate(words) if name and name <= _SCALAR_NAMES]
    if not scalars and "value" not in names:  # beside a value, a key is only its label
        scalars = [i for i, name in enumerate(names) if name.strip() == "key"]
    points = [i for i, name in enumerate(words) if name and name <= _POINT_NAMES]
    if len(scalars) != 1 or len(points) > 1:
        return None
    labels = frozenset(i for i, name in enumerate(words) if name and name <= _LABEL_NAMES)
    scalar, named = scalars[0], [i for i, name in enumerate(names) if name]
    if named == [scalar] and (scalar == 0 or form.delimiter == "\t") and not form.tentative:
        return Header(1)  # one name, which is padded or indented
    form = replace(form, width=len(names), scalar=scalar, labels=labels)
    if points:
        return replace(form, point=points[0])
    unlabelled = [i for i in named if i not in labels]
    if len(unlabelled) == 2 and unlabelled == named[:2] and named[0] == scalar:
        tentative = scalar > 0 and form.delimiter == "\t"
        return replace(form, point=named[1], point_is_guessed=True, tentative=tentative)
    return form


def _words(name: str) -> set[str]:
    return set(re.findall(r"[a-z]+", name)) - _FILLER_WORDS
