"""Hex and text, as people type them and as other programs save them."""

import codecs
import re

from .errors import InputError

_HEX = re.compile(r"[0-9a-fA-F]+")
_PREFIX = re.compile(r"^0[xX]")
_SEPARATORS = re.compile(r"[\s:]+")
_SPREADSHEET_NUMBER = re.compile(r"[0-9]+([.,][0-9]+)?[eE]\+[0-9]+|[0-9]+\.[0-9]+")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b"))


def detect_encoding(start: bytes) -> str:
    """The codec for text that begins with these bytes. Windows shells write UTF-16."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(start) >= 2 and start[:2].count(0) == 1:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8"


def visible(text: str) -> str:
    """The text without byte-order marks, zero-width spaces and the blanks around it."""
    return (text if text.isascii() else text.translate(_INVISIBLE)).strip()


def decode_lines(data: bytes) -> list[str]:
    text = data.decode(detect_encoding(data), errors="replace")
    return [visible(line) for line in re.split(r"\r*\n|\r", text)]


def hex_groups(text: str, what: str) -> list[str]:
    """The runs of digits, between spaces and colons."""
    if _HEX.fullmatch(text):
        return [text]
    text = visible(text)
    groups = [_PREFIX.sub("", group) for group in _SEPARATORS.split(text) if group]
    if not groups:
        raise InputError(f"the {what} is empty")
    if all(_HEX.fullmatch(group) for group in groups):
        return groups
    if _SPREADSHEET_NUMBER.fullmatch(text):
        raise InputError(
            f"the {what} is a decimal fraction, as a spreadsheet writes one; "
            "store the column as text"
        )
    if text.startswith("-"):
        raise InputError(f"the {what} is negative")
    raise InputError(f"the {what} is not hex")


def hex_digits(text: str, what: str) -> str:
    groups = hex_groups(text, what)
    if len(groups) > 1 and any(len(group) != 2 for group in groups):
        raise InputError(f"the {what} is ambiguous: it is split, but not into bytes of two digits")
    return "".join(groups)


def parse_number(text: str, what: str = "scalar") -> int:
    return int(hex_digits(text, what), 16)


def parse_bytes(text: str, what: str = "point") -> bytes:
    digits = hex_digits(text, what)
    if len(digits) % 2:
        raise InputError(f"the {what} has an odd number of hex digits; a leading 0 may be lost")
    return bytes.fromhex(digits)


def without_comments(data: bytes) -> str:
    """The content of a file that holds one hex value, on one line or several."""
    return " ".join(line.partition("#")[0] for line in decode_lines(data))
