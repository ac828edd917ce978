"""Reads and writes key files: PKCS#8, SEC 1, SubjectPublicKeyInfo and X.509, in PEM and DER."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from asn1crypto import core, parser
from asn1crypto.keys import ECDomainParameters
from kleinian_model.curves import curve_by_name

from . import asn1, pem
from .curve import Curve, curves
from .errors import InputError, PassphraseRequired
from .text import decode_lines

MAX_KEY_FILE = 256 * 1024

# A function is called only if the key turns out to be encrypted.
Passphrase: TypeAlias = bytes | Callable[[], bytes | None] | None

_PRIVATE_LABELS = ("PRIVATE KEY", "EC PRIVATE KEY", "ENCRYPTED PRIVATE KEY")
_PUBLIC_LABELS = ("PUBLIC KEY", "CERTIFICATE", "X509 CERTIFICATE", "TRUSTED CERTIFICATE")
_INTEGER, _BIT_STRING, _OCTET_STRING, _SEQUENCE = 2, 3, 4, 16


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
    elif data[:1] == b"\x30" and not (data.isascii() and "".join(lines).isprintable()):
        key = _read_der(data, passphrase, curve)
    elif any(lines):
        raise InputError("this is neither PEM nor DER; a raw or hex key needs its format named")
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
        found = ", ".join(sorted({block.label for block in blocks})[:4]) or "no PEM block"
        raise InputError(f"there is no elliptic-curve key here, only {found}")
    block = keys[0]
    # Certificates do not count as rivals: a chain begins with its owner's.
    rivals = (b for b in keys if b.der != block.der and "CERTIFICATE" not in b.label)
    if rival := next(rivals, None):
        raise InputError(
            f"the file is ambiguous: keys begin on lines {block.line} and {rival.line}"
        )
    parameters = next((b.der for b in blocks if b.label == "EC PARAMETERS"), None)
    if parameters is not None and curve is None:
        with asn1.parsing("EC PARAMETERS block"):
            curve = _read_curve(parameters)
    if dek_info := block.headers.get("DEK-Info"):
        from .encryption import decrypt_pem

        with asn1.parsing("key"):
            return _read_decrypted(decrypt_pem(dek_info, block.der, _ask(passphrase)), curve)
    return _read_der(block.der, passphrase, curve)


def _read_der(der: bytes, passphrase: Passphrase, curve: Curve | None) -> StoredKey:
    """The types of the first two members tell the structures apart."""
    with asn1.parsing("key"):
        _, _, _, _, content, _ = parser.parse(der)
        shape = (parser.parse(content)[2], parser.parse(content[parser.peek(content) :])[2])
        if shape == (_SEQUENCE, _SEQUENCE):
            from asn1crypto.x509 import Certificate  # slow to import

            return _read_public(
                Certificate.load(der)["tbs_certificate"]["subject_public_key_info"].dump()
            )
        if der[parser.peek(der) :].strip(b" \t\r\n\0"):
            raise InputError("the key is followed by other data")
        if shape == (_INTEGER, _OCTET_STRING):
            return _read_sec1(der, curve)
        if shape == (_INTEGER, _SEQUENCE):
            return _read_pkcs8(der)
        if shape == (_SEQUENCE, _BIT_STRING):
            return _read_public(der)
        if shape == (_SEQUENCE, _OCTET_STRING):
            from .encryption import decrypt_pkcs8  # slow to import

            return _read_decrypted(decrypt_pkcs8(der, _ask(passphrase)), curve)
    raise InputError("this is DER, but not an elliptic-curve key or a certificate")


def _ask(passphrase: Passphrase) -> bytes:
    answer = passphrase() if callable(passphrase) else passphrase
    if answer is None:
        raise PassphraseRequired(
            "the key is encrypted: give its passphrase, "
            "or convert it with `openssl pkey -in OLD -out NEW`"
        )
    return answer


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
        curve = _read_curve(key["parameters"].chosen.dump())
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
    if algorithm["oid"].dotted != asn1.EC_PUBLIC_KEY:
        raise InputError("this is a key of another kind, not one for ECDH and ECDSA")
    return _read_curve(algorithm["parameters"].dump())


def _read_curve(der: bytes) -> Curve:
    parameters = ECDomainParameters.load(der)
    if parameters.name == "named":
        for curve in curves():
            if curve.oid == parameters.chosen.dotted:
                return curve
        raise InputError(f"the key is on {parameters.native:.40}, not on a binary curve of SEC 2")
    if parameters.name == "specified":
        stated = parameters.native
        for curve in curves():
            if _describes(stated, curve):
                return curve
        raise InputError("the key's explicit parameters are not those of a binary curve of SEC 2")
    raise InputError("the key does not name its curve")


def _describes(stated: dict[str, Any], curve: Curve) -> bool:
    """Only compares, so that made-up parameters cause no arithmetic."""
    if stated["field_id"]["field_type"] != "characteristic_two_field":
        return False
    known, basis = curve_by_name(curve.name), stated["field_id"]["parameters"]
    middle = basis["parameters"]
    exponents = list(middle.values()) if isinstance(middle, dict) else [middle]
    compressed, whole = (curve.encode_point(curve.generator, form) for form in (True, False))
    hybrid = bytes([compressed[0] + 4]) + whole[1:]
    return (
        [basis["m"], *reversed(exponents), 0] == list(known.field.exponents)
        and int.from_bytes(stated["curve"]["a"]) == known.a
        and int.from_bytes(stated["curve"]["b"]) == known.b
        and stated["base"] in (compressed, whole, hybrid)
        and stated["order"] == known.order
        and stated["cofactor"] in (None, known.cofactor)
    )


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
