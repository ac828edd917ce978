"""The rows below a header, in which text may stand beside the scalar and the point."""

import csv
from collections.abc import Iterator
from itertools import dropwhile

from ..errors import InputError
from ..text import parse_bytes, parse_number, visible
from .header import Header
from .lines import (
    COMMENT,
    LONG_HEX,
    MAX_LINE,
    Lines,
    bare,
    check_length,
    is_comment,
    is_wrapped,
    unwrap,
)
from .plain import Operands, read_line


class OpenQuote(InputError):
    """It is not known where the next row begins, so the batch cannot go on."""


class Table:
    def __init__(self, header: Header) -> None:
        self._header = header
        self._operands = sorted(i for i in (header.scalar, header.point) if i is not None)
        self._known = {*self._operands, *header.labels}

    def has_scalar(self, line: str) -> bool:
        cells, scalar = self._header.cells([line]), self._header.scalar
        return 0 < scalar < len(cells) and _is_number(cells[scalar])

    def read_row(self, line: str, lines: Lines, field_bytes: int) -> Operands | None:
        """None if the row holds no value."""
        cells = self._cells(line, lines)
        scalar, point, width = self._header.scalar, self._header.point, self._header.width
        if not any(cells[1:]) and (not any(cells) or is_comment(cells[0])):
            return None  # it may be a comment that a spreadsheet has put in quotes
        if len(cells) == 1 and scalar == 0:
            return read_line(cells[0], lines, field_bytes)
        if len(cells) <= scalar:
            raise InputError(
                f"the row has {len(cells)} of {width} cells, and ends before the scalar's column"
            )
        if not cells[scalar]:
            raise InputError("the scalar's column is empty")
        encoding = cells[point] if point is not None and point < len(cells) else ""
        if self._header.point_is_guessed and not LONG_HEX.search(encoding):
            encoding = ""
        if not encoding:
            self._check_unknown_columns(cells)
        return parse_number(cells[scalar]), parse_bytes(encoding) if encoding else None

    def _cells(self, line: str, lines: Lines) -> list[str]:
        """Without their quotes, and up to a comment, which may hold stray quotes and be long."""
        header = self._header
        unquoted, quote, _ = line.partition('"')
        cells = header.cells([unquoted])
        if quote and not ("#" in unquoted and self._cut_comment(cells.copy())):
            cells = self._quoted_cells(check_length(line), lines)
        if line[:1] == header.delimiter:
            cells = self._without_indent(cells)
        if ":" in line and len(cells) - 1 in self._operands:
            last = visible(COMMENT.sub("", cells[-1]))
            may_be_text = len(cells) - 1 == header.point and header.point_is_guessed
            if is_wrapped(last) and (not may_be_text or LONG_HEX.search(last)):
                # Only from its colon on: quotes may have hidden a delimiter or a line break before.
                rest, *later = header.cells([unwrap(last, lines)[len(last) - 1 :]])
                cells[-1:] = [last[:-1] + rest, *later]
        if header.scalar and len(cells) > header.width:
            self._check_scalar_in_place(cells)
        if not ("#" in line and self._cut_comment(cells)):
            check_length(line)
        return list(map(bare, cells))

    def _cut_comment(self, cells: list[str]) -> bool:
        """In the text of any column but the last, # is text."""
        for column in (*self._operands, *range(self._header.width - 1, len(cells))):
            if column < len(cells) and (comment := COMMENT.search(cells[column])):
                cells[column:] = [cells[column][: comment.start()]]
                return True
        return False

    def _without_indent(self, cells: list[str]) -> list[str]:
        """A row stays as it is if its first cells could as well be empty."""
        header, rest = self._header, list(dropwhile(lambda cell: not cell, cells))
        if header.scalar == 0 and header.point_is_guessed:
            indented = len(cells) > header.width or self._has_long_scalar(rest)
        else:
            moved = self._has_long_scalar(rest) and not self._has_long_scalar(cells)
            overflows = any(COMMENT.sub("", cell) for cell in cells[header.width :])
            indented = header.delimiter == "\t" and overflows and (header.scalar == 0 or moved)
        return rest if indented else cells

    def _has_long_scalar(self, cells: list[str]) -> bool:
        scalar = self._header.scalar
        return scalar < len(cells) and bool(LONG_HEX.search(COMMENT.sub("", cells[scalar])))

    def _quoted_cells(self, line: str, lines: Lines) -> list[str]:
        taken = [line]

        def row_lines() -> Iterator[str]:
            yield line
            length = len(line)
            for _, more in lines:  # `csv` asks for more only within quotes
                taken.append(f"\n{more}")
                if (length := length + 1 + len(more)) > MAX_LINE:
                    break
                yield taken[-1]
            raise csv.Error

        try:
            cells = self._header.cells(row_lines())
            # A stray quote must not swallow the rows up to the next one.
            if any("\n" in cell and not is_wrapped(cell.partition("\n")[0]) for cell in cells):
                next(csv.reader(taken, self._header.dialect, strict=True))
        except csv.Error:
            raise OpenQuote(f"a quote is not closed within {MAX_LINE} characters") from None
        return cells

    def _check_scalar_in_place(self, cells: list[str]) -> None:
        """Each cell too many may come from a delimiter in some text, and move the scalar on."""
        scalar, width = self._header.scalar, self._header.width
        columns = range(scalar + 1, scalar + 1 + len(cells) - width)
        later = [cells[i] for i in columns if i != self._header.point]
        if self._has_long_scalar(cells):
            moved = "#" not in cells[scalar] and any(
                map(LONG_HEX.search, filter(_is_number, later))
            )
        elif "#" in cells[scalar]:  # the rest is a comment, unless it has a long scalar
            moved = any(LONG_HEX.search(cells[i]) for i in columns)
        else:
            moved = any(map(_is_number, later))
        if moved:
            raise InputError(
                f"the row has {len(cells)} cells, and the header {width}; "
                f"put quotes around text that holds {self._header.delimiter!r}"
            )

    def _check_unknown_columns(self, cells: list[str]) -> None:
        """They are passed over, unless one may hold the point."""
        for column, cell in enumerate(cells):
            if column not in self._known and LONG_HEX.search(cell):
                raise InputError(
                    f"column {column + 1} may hold a point; "
                    "in the header, name it `point`, or `note` to pass it over"
                )


def _is_number(cell: str) -> bool:
    try:
        parse_number(bare(COMMENT.sub("", cell)))
    except InputError:
        return False
    return True
