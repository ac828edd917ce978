"""DER: finding it in a file, and the structures of keys, for asn1crypto to read and write.

Its own key classes derive sizes that are wrong for binary curves.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from asn1crypto import core, parser
from asn1crypto.keys import ECDomainParameters

from .errors import Error, InputError
from .text import decode, decode_lines, parse_base64, parse_value

EC_PUBLIC_KEY = "1.2.840.10045.2.1"
INTEGER, BIT_STRING, OCTET_STRING, SEQUENCE = 0x02, 0x03, 0x04, 0x30

# A sequence, and soon a tag that is no character of text. In UTF-16, "0" is 30 00.
_BINARY = re.compile(rb"\x30[^\0].{0,12}[\x02-\x06]", re.DOTALL)
# A tag or an arc of an OID goes on while the top bit is set, and takes quadratic time to read.
_ENDLESS_NUMBER = re.compile(rb"(?<![\x80-\xff])[\x80-\xff]{1024}")


class Algorithm(core.Sequence):
    _fields = [("oid", core.ObjectIdentifier), ("parameters", core.Any, {"optional": True})]


class ECPrivateKey(core.Sequence):
    """SEC 1, C.4."""

    _fields = [
        ("version", core.Integer),
        ("private", core.OctetString),
        ("parameters", ECDomainParameters, {"explicit": 0, "optional": True}),
        ("public", core.OctetBitString, {"explicit": 1, "optional": True}),
    ]


class PrivateKeyInfo(core.Sequence):
    """PKCS#8, as RFC 5958 extends it."""

    _fields = [
        ("version", core.Integer),
        ("algorithm", Algorithm),
        ("private", core.OctetString),
        ("attributes", core.SetOf, {"implicit": 0, "optional": True}),
        ("public", core.OctetBitString, {"implicit": 1, "optional": True}),
    ]


class PublicKeyInfo(core.Sequence):
    _fields = [("algorithm", Algorithm), ("public", core.OctetBitString)]


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """asn1crypto parses lazily and fails in many ways, with messages that may quote a key."""
    try:
        yield
    except Error:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise InputError(f"the {what} is damaged: it is not valid DER") from None


def find_der(data: bytes) -> bytes | None:
    """The DER that a file holds: in binary, or as nothing but its hex or its base64."""
    if _BINARY.match(data):
        return data
    with suppress(InputError):
        if is_sequence(der := parse_value(decode(data), "file")):
            return der
    with suppress(InputError):
        if is_sequence(der := parse_base64(decode_lines(data))):
            return der
    return None


def is_sequence(data: bytes) -> bool:
    """Whether it is one sequence, from its first byte to its last."""
    with suppress(InputError), parsing("sequence"):
        return bool(_BINARY.match(data)) and parser.peek(checked(data)) == len(data)
    return False


def checked(der: bytes) -> bytes:
    """Refuses what asn1crypto would take seconds over."""
    if _ENDLESS_NUMBER.search(der):
        raise InputError("the file is damaged: a tag or a number in it runs on for over 1 KiB")
    return der


def members(der: bytes, most: int) -> list[bytes]:
    """The first members of a sequence, each with its tag as its first byte."""
    rest = parser.parse(der)[4] if der[0] == SEQUENCE else b""
    found: list[bytes] = []
    while rest and len(found) < most:
        length = parser.peek(rest)
        found.append(rest[:length])
        rest = rest[length:]
    return found


def shape(der: bytes) -> tuple[int, ...]:
    """The tags of the first two members, which tell the structures of keys apart."""
    return tuple(member[0] for member in members(der, 2))
