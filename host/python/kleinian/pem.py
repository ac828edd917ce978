"""PEM armour, in files with any text around it."""

import base64
import re
from collections.abc import Iterator
from typing import NamedTuple

from .errors import InputError
from .text import parse_base64

_BOUNDARY = re.compile(r"-----(BEGIN|END) ([A-Z0-9 ]{1,40})-----")
_HEADER = re.compile(r"(Proc-Type|DEK-Info):(.*)")


class Block(NamedTuple):
    line: int
    label: str
    headers: dict[str, str]
    der: bytes


def read_blocks(lines: list[str]) -> Iterator[Block]:
    start, label = 0, ""
    body: list[str] = []
    headers: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if line.startswith("#"):
            continue
        # A key that went through a form or a variable may have lost its line breaks.
        text, *rest = _BOUNDARY.split(line.replace("\\r", " ").replace("\\n", " "))
        if header := _HEADER.fullmatch(text):
            headers[header[1]] = header[2].strip()
        else:
            body.append(text)
        for edge, name, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if edge == "BEGIN" and not label:
                start, label, body, headers = number, name, [text], {}
            elif edge == "END" and name == label:
                yield Block(start, label, headers, _decode(body, start))
                label = ""
            elif label:
                raise InputError(f"line {number}: the PEM block from line {start} has not ended")
            else:
                raise InputError(f"line {number}: a PEM block ends that did not begin")
    if label:
        raise InputError(f"line {start}: the PEM block has no END line; the file may be cut short")


def _decode(body: list[str], line: int) -> bytes:
    try:
        return parse_base64(body)
    except InputError:
        raise InputError(f"line {line}: the PEM block is not valid base64") from None


def write_block(label: str, der: bytes, headers: dict[str, str] | None = None) -> bytes:
    text = base64.b64encode(der).decode()
    body = "".join(f"{text[i : i + 64]}\n" for i in range(0, len(text), 64))
    if headers:
        body = "".join(f"{name}: {value}\n" for name, value in headers.items()) + f"\n{body}"
    return f"-----BEGIN {label}-----\n{body}-----END {label}-----\n".encode()
