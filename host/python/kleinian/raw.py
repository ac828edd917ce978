"""Bare numbers, side by side, in either byte order and padded with zeros."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from .errors import InputError

ByteOrder: TypeAlias = Literal["big", "little"]

MAX_WIDTH = 128


def join(numbers: Iterable[int], least: int, width: int | None, byteorder: ByteOrder) -> bytes:
    """`least` is the natural width, and the default."""
    width = least if width is None else width
    if not least <= width <= MAX_WIDTH:
        raise InputError(f"the width must be from {least} to {MAX_WIDTH} bytes, not {width}")
    return b"".join(number.to_bytes(width, byteorder) for number in numbers)


def split_pair(data: bytes, least: int, byteorder: ByteOrder, what: str) -> tuple[int, int]:
    width, odd = divmod(len(data), 2)
    if odd or not least <= width <= MAX_WIDTH:
        raise InputError(
            f"the {what} has {len(data)} bytes, which are not two numbers "
            f"of {least} bytes each, or padded alike"
        )
    return int.from_bytes(data[:width], byteorder), int.from_bytes(data[width:], byteorder)
