"""The ASN.1 structures of keys and signatures, for asn1crypto to read and write.

Its own key classes derive sizes that are wrong for binary curves.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from asn1crypto import core
from asn1crypto.keys import ECDomainParameters

from .errors import Error, InputError

EC_PUBLIC_KEY = "1.2.840.10045.2.1"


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


class Signature(core.Sequence):
    _fields = [("r", core.Integer), ("s", core.Integer)]


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """asn1crypto parses lazily and fails in many ways, with messages that may quote a key."""
    try:
        yield
    except Error:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise InputError(f"the {what} is damaged: it is not valid DER") from None
