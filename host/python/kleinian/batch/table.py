"""The rows below a header, in which text may stand beside the scalar and the point."""

import csv
import re
from collections.abc import Iterator

from ..errors import InputError
from ..text import parse_bytes, parse_number, visible
from .header import Header
from .lines import COMMENT, MAX_LINE, Lines, bare, check_length, is_wrapped, unwrap
from .plain import Operands, read_line

_HEX = re.compile(r"[0-9a-fA-FxX :]+")
# Longer than a UUID or a serial number, or the first line of a wrapped value.
_LONG_HEX = re.compile(r"([0-9a-fA-F][ :]?){33}|([0-9a-fA-F]{2}:){12}")


class OpenQuote(InputError):
    """It is not known where the next row begins, so the batch cannot go on."""


class Table:
    def __init__(self, header: Header, field_bytes: int) -> None:
        self._header = header
        self._field_bytes = field_bytes
        self._operands = sorted(i for i in (header.scalar, header.point) if i is not None)
        # Whether a delimiter in some text could push an operand out of its column.
        self._text_first = self._operands[-1] >= len(self._operands)
        self._known = {*self._operands, *header.labels}
        self._ids_have_hashes = True  # until a row shows otherwise

    def read_row(self, line: str, lines: Lines) -> Operands | None:
        """None if the row is empty or a comment."""
        if self._is_comment(line):
            return None
        cells = self._cells(check_length(line), lines)
        if not any(cells):
            return None
        scalar, point = self._header.scalar, self._header.point
        if len(cells) == 1 and scalar == 0:
            return read_line(cells[0], lines, self._field_bytes)
        if len(cells) != self._header.width:
            self._check_width(cells)
        if not cells[scalar]:
            raise InputError("the scalar's column is empty")
        encoding = cells[point] if point is not None and point < len(cells) else ""
        if self._header.point_is_guessed and not _LONG_HEX.search(encoding):
            encoding = ""
        if not encoding:
            self._check_unknown_columns(cells)
        return parse_number(cells[scalar]), parse_bytes(encoding) if encoding else None

    def _is_comment(self, line: str) -> bool:
        """A line that begins with # may also be a row, whose first cell is an id such as #1."""
        line, scalar = visible(line), self._header.scalar
        if not COMMENT.match(line):
            self._ids_have_hashes &= not line
            return False
        if self._operands[0] == 0 or not line[1:2].strip():
            return True
        cells = self._header.cells([line])
        if len(cells) <= scalar or not _HEX.fullmatch(bare(cells[scalar])):
            return True
        if self._ids_have_hashes and line[1].isdigit():
            return False
        raise InputError(
            "the line is ambiguous: # begins a comment, or the first cell; "
            "put a space after it, or quote the cell"
        )

    def _cells(self, line: str, lines: Lines) -> list[str]:
        """Up to a comment, which only begins in the cell of an operand."""
        cells = self._quoted_cells(line, lines) if '"' in line else self._header.cells([line])
        if "#" not in line and ":" not in line and '"' not in line:
            return list(map(bare, cells))
        last, column = COMMENT.sub("", cells[-1]), len(cells) - 1
        may_be_text = column == self._header.point and self._header.point_is_guessed
        if (
            column in self._operands
            and is_wrapped(last)
            and (not may_be_text or _LONG_HEX.search(last))
        ):
            cells[-1:] = self._header.cells([unwrap(last, lines)])
        for column in self._operands:
            if column < len(cells) and (comment := COMMENT.search(cells[column])):
                if self._text_first and any(map(_LONG_HEX.search, cells[self._header.width :])):
                    break  # rather text that has pushed the scalar out of its column
                cells[column:] = [cells[column][: comment.start()]]
        return list(map(bare, cells))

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
                self._header.cells(taken, strict=True)
        except csv.Error:
            raise OpenQuote(f"a quote is not closed within {MAX_LINE} characters") from None
        return cells

    def _check_width(self, cells: list[str]) -> None:
        width = self._header.width
        if len(cells) <= self._header.scalar:
            raise InputError(
                f"the row has {len(cells)} of {width} cells, and ends before the scalar's column"
            )
        if self._text_first and len(cells) > width:
            text = (cell for column, cell in enumerate(cells) if column not in self._operands)
            surplus = any(cells[width:]) and "#" not in cells[width - 1]  # or it is a comment
            if surplus or any(map(_LONG_HEX.search, text)):
                raise InputError(
                    f"the row has {len(cells)} cells, and the header {width}; "
                    f"put quotes around text that holds {self._header.delimiter!r}"
                )

    def _check_unknown_columns(self, cells: list[str]) -> None:
        """They are passed over, unless one may hold the point."""
        for column, cell in enumerate(cells):
            if column not in self._known and _LONG_HEX.search(cell):
                raise InputError(
                    f"column {column + 1} may hold a point; "
                    "in the header, name it `point`, or `note` to pass it over"
                )
