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
_LONG_HEX = re.compile(r"([0-9a-fA-F][ :]?){33}")  # longer than a UUID or a serial number


class OpenQuote(InputError):
    """It is not known where the next row begins, so the batch cannot go on."""


class Table:
    def __init__(self, header: Header, field_bytes: int) -> None:
        self._header = header
        self._field_bytes = field_bytes
        self._operands = sorted(i for i in (header.scalar, header.point) if i is not None)
        # Whether a delimiter in some text could push an operand out of its column.
        self._text_first = self._operands[-1] >= len(self._operands)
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
        self._check_width(cells)
        if not cells[scalar]:
            raise InputError("the scalar's column is empty")
        encoding = cells[point] if point is not None and point < len(cells) else ""
        encoding = self._unnamed_point(cells) or encoding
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
        cells = self._split(line, lines)
        if len(cells) - 1 in self._operands and is_wrapped(last := COMMENT.sub("", cells[-1])):
            cells[-1:] = self._header.cells([unwrap(last, lines)])
        for column in self._operands:
            if column < len(cells) and (comment := COMMENT.search(cells[column])):
                cells[column:] = [cells[column][: comment.start()]]
        return [bare(cell) for cell in cells]

    def _split(self, line: str, lines: Lines) -> list[str]:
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
            if len(taken) > 1:  # a stray quote must not swallow the rows up to the next one
                self._header.cells(taken, strict=True)
        except csv.Error:
            raise OpenQuote(f"a quote is not closed within {MAX_LINE} characters") from None
        return cells

    def _check_width(self, cells: list[str]) -> None:
        width = self._header.width
        counts = f"the row has {len(cells)} of the header's {width} cells"
        if len(cells) <= self._header.scalar:
            raise InputError(f"{counts}, and ends before the scalar's column")
        if self._text_first and len(cells) > width:
            text = (cell for column, cell in enumerate(cells) if column not in self._operands)
            if any(cells[width:]) or any(map(_LONG_HEX.search, text)):
                raise InputError(
                    f"the row has {len(cells)} cells, and the header {width}; "
                    f"put quotes around text that holds {self._header.delimiter!r}"
                )

    def _unnamed_point(self, cells: list[str]) -> str | None:
        """A column of unknown name is passed over, unless it may hold the point."""
        header = self._header
        for column, cell in enumerate(cells):
            if column in self._operands or column in header.labels or not _LONG_HEX.search(cell):
                continue
            if header.point is None and (header.scalar, column) == (0, 1) and not any(cells[2:]):
                return cell  # where a line without a header has it too
            if header.point is None or header.point >= len(cells) or not cells[header.point]:
                raise InputError(
                    f"column {column + 1} may hold a point; "
                    "in the header, name it `point`, or `note` to pass it over"
                )
        return None
