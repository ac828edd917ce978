"""Hex and text, as people type them and as other programs save them."""

import base64
import re
from json import detect_encoding  # UTF-8, 16 or 32, with or without a byte-order mark

from .errors import InputError

_HEX = re.compile(r"[0-9a-fA-F]+")
_PREFIX = re.compile(r"^0[xX]")
_SEPARATORS = re.compile(r"[\s:]+")
_SPREADSHEET_NUMBER = re.compile(r"[0-9]+([.,][0-9]+)?[eE]\+[0-9]+|[0-9]+\.[0-9]+")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b"))

_COMMENT = re.compile(r"(#|//)[^\r\n]*|/\*.*?(\*/|\Z)", re.DOTALL)
_C_DECLARATION = re.compile(r"[^{}]*\{([^{}]*)\}[^{}]*")
_C_BYTE = re.compile(r"0[xX]([0-9a-fA-F]{1,2})[uU]?")
_WORD_DIGITS = 16  # of the widest integer in a C array


def decode(data: bytes) -> str:
    return data.decode(detect_encoding(data), errors="replace")


def visible(text: str) -> str:
    """The text without byte-order marks, zero-width spaces and the blanks around it."""
    return (text if text.isascii() else text.translate(_INVISIBLE)).strip()


def decode_lines(data: bytes) -> list[str]:
    return [visible(line) for line in re.split(r"\r{0,2}\n|\r", decode(data))]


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
    """Of a value that may stand beside others, so that only its bytes may be split."""
    if _HEX.fullmatch(text):
        return text
    groups = hex_groups(text, what)
    if len(groups) > 1 and any(len(group) != 2 for group in groups):
        raise InputError(f"the {what} is ambiguous: it is split, but not into bytes of two digits")
    return "".join(groups)


def value_digits(text: str, what: str) -> str:
    """Of a value that stands alone: it may also be wrapped, in groups, or a C array of bytes."""
    text = visible(_COMMENT.sub(" ", text))
    if declaration := _C_DECLARATION.fullmatch(text):
        text = declaration[1]
    if "," in text:
        items = [_C_BYTE.fullmatch(item) for item in text.replace(",", " ").split()]
        if not items or not all(items):
            raise InputError(f"the {what} has commas, but is not a C array of bytes such as 0x1f")
        return "".join(item[1].zfill(2) for item in items if item)
    groups = hex_groups(text, what)
    width = max(map(len, groups))
    if text.lower().count("0x") > 1 and 2 < width <= _WORD_DIGITS:
        raise InputError(f"the {what} is ambiguous: its words may stand in either order")
    # A short group at one end is the remainder. Elsewhere, it may have lost a leading zero.
    short = [index for index, group in enumerate(groups) if len(group) < width]
    regular = short in ([], [0]) or (short == [len(groups) - 1] and len(groups[-1]) % 2 == 0)
    if len(groups) > 1 and (width % 2 or not regular):
        raise InputError(f"the {what} is ambiguous: it is split, but not into groups of one length")
    return "".join(groups)


def parse_number(text: str, what: str = "scalar") -> int:
    return int(hex_digits(text, what), 16)


def parse_bytes(text: str, what: str = "point") -> bytes:
    return _whole_bytes(hex_digits(text, what), what)


def parse_value(text: str, what: str, number: bool = False) -> bytes:
    """The bytes of a value that stands alone. A big-endian `number` may lack its first digit."""
    digits = value_digits(text, what)
    return _whole_bytes("0" * (number and len(digits) % 2) + digits, what)


def _whole_bytes(digits: str, what: str) -> bytes:
    if len(digits) % 2:
        raise InputError(f"the {what} has an odd number of hex digits; a leading 0 may be lost")
    return bytes.fromhex(digits)


def parse_base64(lines: list[str]) -> bytes:
    try:
        text = "".join(line for line in lines if not line.startswith("#"))
        return base64.b64decode("".join(text.split()), validate=True)
    except ValueError:
        raise InputError("the text is not valid base64") from None
