"""Reads and writes key files: PKCS#8, SEC 1, SubjectPublicKeyInfo and X.509, in PEM and DER."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from asn1crypto import core, parser
from asn1crypto.keys import ECDomainParameters

from . import asn1, pem
from .asn1 import BIT_STRING, INTEGER, OCTET_STRING, SEQUENCE
from .curve import Curve
from .errors import InputError, PassphraseRequired, UnsupportedKey, WrongType
from .parameters import read_curve
from .text import decode_lines

MAX_KEY_FILE = 256 * 1024
MAX_KEY_DER = 4096  # the longest key, encrypted and with explicit parameters, takes under 1,000

# A function is called only if the key turns out to be encrypted.
Passphrase: TypeAlias = bytes | Callable[[], bytes | None] | None

_PRIVATE_LABELS = ("PRIVATE KEY", "EC PRIVATE KEY", "ENCRYPTED PRIVATE KEY")
_PUBLIC_LABELS = (
    *("PUBLIC KEY", "CERTIFICATE", "X509 CERTIFICATE", "TRUSTED CERTIFICATE"),
    *("CERTIFICATE REQUEST", "NEW CERTIFICATE REQUEST"),
)
_ALGORITHMS = (asn1.EC_PUBLIC_KEY, "1.3.132.1.12", "1.3.132.1.13")  # or id-ecDH, id-ecMQV

# By their first bytes, since other programs write these in BER.
_PKCS12 = re.compile(rb"\x30.{1,4}\x02\x01\x03\x30", re.DOTALL)
_PKCS7 = re.compile(rb"\x30.{1,4}\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07", re.DOTALL)


class Pkcs12(InputError):
    """A container that we do not open, and that may hold a private key."""


class NoKeyStructure(InputError):
    """The file may hold a bare number, whose format the caller has to name."""


@dataclass(frozen=True)
class StoredKey:
    """What a file holds, with its numbers not yet checked."""

    curve: Curve
    private: bytes | None = field(repr=False)
    public: bytes | None  # in SEC 1


def read_key(
    data: bytes, prefer_private: bool, passphrase: Passphrase = None, curve: Curve | None = None
) -> StoredKey:
    """Tells the format by the content. `curve`, if given, must agree with the file."""
    check_size(data)
    lines = decode_lines(data)
    if any("-----BEGIN " in line for line in lines):
        key = _read_pem(list(pem.read_blocks(lines)), prefer_private, passphrase, curve)
    elif der := asn1.find_der(data):
        key = _read_der(der, passphrase, curve)
    elif any(lines):
        raise NoKeyStructure("this is neither PEM nor DER; a raw or hex key needs its format named")
    else:
        raise InputError("the file is empty")
    _agree(key.curve, curve)
    return key


def check_size(data: bytes) -> None:
    if len(data) > MAX_KEY_FILE:
        raise InputError(f"the file is larger than the limit of {MAX_KEY_FILE // 1024} KiB")


def _read_pem(
    blocks: list[pem.Block], prefer_private: bool, passphrase: Passphrase, curve: Curve | None
) -> StoredKey:
    private = [block for block in blocks if block.label in _PRIVATE_LABELS]
    public = [block for block in blocks if block.label in _PUBLIC_LABELS]
    keys = (private or public) if prefer_private else (public or private)
    if not keys:
        found = ", ".join(sorted({block.label for block in blocks})[:4]) or "a broken BEGIN line"
        raise InputError(f"there is no elliptic-curve key here, only {found}")
    block = min(keys, key=lambda block: "REQUEST" in block.label)  # the first, but a request last
    # Certificates do not count as rivals: a chain begins with its owner's.
    rivals = (b for b in keys if b.der != block.der and "CERTIFICATE" not in b.label)
    if rival := next(rivals, None):
        raise InputError(
            f"the file is ambiguous: keys begin on lines {block.line} and {rival.line}"
        )
    parameters = next((b.der for b in blocks if b.label == "EC PARAMETERS"), None)
    if parameters is not None and curve is None:
        with asn1.parsing("EC PARAMETERS block"):
            curve = read_curve(_small(parameters))
    if dek_info := block.headers.get("DEK-Info"):
        from .encryption import decrypt_pem

        with asn1.parsing("key"):
            der = decrypt_pem(dek_info, _small(block.der), _ask(passphrase))
            return _read_decrypted(der, curve)
    return _read_der(block.der, passphrase, curve)


def _read_der(der: bytes, passphrase: Passphrase, curve: Curve | None) -> StoredKey:
    if _PKCS12.match(der):
        raise Pkcs12("this is PKCS#12; convert it with `openssl pkcs12 -nodes -in OLD -out NEW`")
    if _PKCS7.match(der):
        raise InputError(
            "this is PKCS#7; convert it with "
            "`openssl pkcs7 -print_certs -inform DER -in OLD -out NEW`"
        )
    with asn1.parsing("key"):
        shape = asn1.shape(asn1.checked(der))
        if shape == (SEQUENCE, SEQUENCE):
            return _read_certified(der)
        length = parser.peek(der)
        if der[length:].strip(b" \t\r\n\0"):
            raise InputError("the key is followed by other data")
        der = _small(der[:length])
        if shape == (INTEGER, OCTET_STRING):
            return _read_sec1(der, curve)
        if shape == (INTEGER, SEQUENCE):
            return _read_pkcs8(der)
        if shape == (SEQUENCE, BIT_STRING):
            return _read_public(der)
        if shape == (SEQUENCE, OCTET_STRING):
            from .encryption import decrypt_pkcs8  # slow to import

            return _read_decrypted(decrypt_pkcs8(der, _ask(passphrase)), curve)
    raise InputError("this is DER, but not an elliptic-curve key or a certificate")


def _small(der: bytes) -> bytes:
    if len(der) > MAX_KEY_DER:
        raise InputError(f"the key has {len(der):,} bytes, where the limit is {MAX_KEY_DER:,}")
    return der


def _read_certified(der: bytes) -> StoredKey:
    """The key is the seventh member of what a certificate signs, and the third in a request."""
    (signed,) = asn1.members(der, 1)
    for member in asn1.members(signed, 7):
        if asn1.shape(member) == (SEQUENCE, BIT_STRING):
            return _read_public(_small(member))
    raise InputError("this is DER, but it holds no key; it may be a revocation list")


def _ask(passphrase: Passphrase) -> bytes:
    answer = passphrase() if callable(passphrase) else passphrase
    if answer is None:
        raise PassphraseRequired(
            "the key is encrypted: give its passphrase, "
            "or convert it with `openssl pkey -in OLD -out NEW`"
        )
    if not isinstance(answer, bytes | bytearray | memoryview):
        raise WrongType("the password must be bytes")
    return bytes(answer)


def _read_decrypted(der: bytes, curve: Curve | None) -> StoredKey:
    from .encryption import WRONG_PASSPHRASE

    try:
        core.Sequence.load(der, strict=True)  # a wrong passphrase may still give valid padding
    except (ValueError, TypeError):
        raise InputError(WRONG_PASSPHRASE) from None
    return _read_der(der, None, curve)


def _read_sec1(der: bytes, outer_curve: Curve | None) -> StoredKey:
    key = asn1.ECPrivateKey.load(der)
    if key["version"].native != 1:
        raise InputError("the key has an unknown version")
    if isinstance(key["parameters"], core.Void):
        if outer_curve is None:
            raise InputError("the key does not name its curve")
        curve = outer_curve
    else:
        curve = read_curve(key["parameters"].chosen.dump())
        _agree(curve, outer_curve)
    return StoredKey(curve, key["private"].native, key["public"].native)


def _read_pkcs8(der: bytes) -> StoredKey:
    info = asn1.PrivateKeyInfo.load(der)
    key = _read_sec1(info["private"].native, _read_algorithm(info["algorithm"]))
    return StoredKey(key.curve, key.private, key.public or info["public"].native)


def _read_public(der: bytes) -> StoredKey:
    info = asn1.PublicKeyInfo.load(der)
    return StoredKey(_read_algorithm(info["algorithm"]), None, info["public"].native)


def _agree(found: Curve, expected: Curve | None) -> None:
    if expected is not None and found != expected:
        raise InputError(f"the key is on {found.name}, where {expected.name} is expected")


def _read_algorithm(algorithm: asn1.Algorithm) -> Curve:
    if algorithm["oid"].dotted not in _ALGORITHMS:
        raise UnsupportedKey("this is a key of another kind, not one for ECDH and ECDSA")
    return read_curve(algorithm["parameters"].dump())


def write_sec1(curve: Curve, private: bytes, public: bytes) -> bytes:
    fields = {"version": 1, "private": private, "parameters": _named(curve), "public": public}
    return bytes(asn1.ECPrivateKey(fields).dump())


def write_pkcs8(curve: Curve, private: bytes, public: bytes) -> bytes:
    key = asn1.ECPrivateKey({"version": 1, "private": private, "public": public})
    fields = {"version": 0, "algorithm": _algorithm(curve), "private": key.dump()}
    return bytes(asn1.PrivateKeyInfo(fields).dump())


def write_public(curve: Curve, public: bytes) -> bytes:
    return bytes(asn1.PublicKeyInfo({"algorithm": _algorithm(curve), "public": public}).dump())


def _named(curve: Curve) -> ECDomainParameters:
    if curve.oid is None:
        raise InputError(f"{curve.name} has no identifier for PEM and DER; write a raw or hex key")
    return ECDomainParameters(name="named", value=curve.oid)


def _algorithm(curve: Curve) -> dict[str, object]:
    return {"oid": asn1.EC_PUBLIC_KEY, "parameters": _named(curve).chosen}
