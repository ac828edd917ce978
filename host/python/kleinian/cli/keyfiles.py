"""Keys in the files and formats that the command line names."""

import codecs
import getpass
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import suppress
from json import detect_encoding

from .. import asn1, keyfile, pem, raw
from ..curve import Curve
from ..engine import software
from ..errors import InputError, InvalidPoint, KeyStaysInCore, PassphraseRequired
from ..keyfile import MAX_KEY_FILE, NoKeyStructure, Pkcs12, StoredKey
from ..keys import EllipticCurvePrivateKey, EllipticCurvePublicKey, KeyNotReduced
from ..serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
    private_key_from,
)
from ..text import decode, parse_value
from .console import UsageError
from .engines import chosen_curve, has_slots
from .files import is_same_file, naming, read_at_most
from .output import is_stream, write_file, write_standard_output

BARE_FORMATS = ("raw", "hex")
_BYTE_ORDER_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_ZIGBEE_CERTIFICATE_BYTES = {"sect163k1": 48, "sect283k1": 74}
_INPUTS = (
    *("key", "peer", "signature", "message", "passphrase_file", "new_passphrase_file"),
    *("certificate", "ca", "ephemeral_key"),
)


def check_options(args: Namespace, formats: Iterable[str | None]) -> None:
    """`formats` are those that --little-endian could apply to."""
    if [getattr(args, name, None) for name in _INPUTS].count("-") > 1:
        raise UsageError("only one file can come from standard input")
    if args.little_endian and not any(format in BARE_FORMATS for format in formats):
        raise UsageError("--little-endian goes with a raw or hex format")


def byte_order(args: Namespace) -> raw.ByteOrder:
    return "little" if args.little_endian else "big"


def read_small(name: str) -> bytes:
    data = read_at_most(name, MAX_KEY_FILE)
    keyfile.check_size(data)
    return data


def read_value(name: str, format: str, what: str) -> bytes:
    """The one value of a raw or hex file."""
    data = read_small(name)
    return parse_value(decode(data), what) if format == "hex" else data


def named_slot(args: Namespace, name: str) -> int | None:
    """The number in slot:N, or None for the name of a file."""
    if not (match := re.fullmatch(r"slot:([0-9]{1,9})", name)):
        return None
    if os.path.lexists(name):
        if not has_slots(args):
            return None
        raise UsageError(f"{name} names both a slot and a file; write ./{name} for the file")
    return int(match[1])


def read_key(
    args: Namespace, name: str, format: str | None, private: bool, curve: Curve | None = None
) -> StoredKey:
    """`private` says which half is wanted, where the file could give either."""
    curve = curve or chosen_curve(args)
    if named_slot(args, name) is not None:
        raise KeyStaysInCore(f"this needs the private number, which never leaves {name}")
    with naming(name):
        data = read_small(name)
        if format in BARE_FORMATS and curve is None:
            raise UsageError(f"a {format} key needs --curve")
        if format in BARE_FORMATS and curve:
            if b"-----BEGIN " in data:
                raise InputError(f"this is PEM, not a {format} key")
            if format == "hex":
                data = parse_value(decode(data), "key", number=private and not args.little_endian)
            try:
                return _bare_key(curve, data, byte_order(args), private)
            except InputError:
                if not asn1.is_sequence(data):
                    raise
        try:
            return keyfile.read_key(data, private, lambda: _passphrase(args, name), curve)
        except NoKeyStructure as error:
            flag = "--peer-format" if name == getattr(args, "peer", None) else "--key-format"
            raise InputError(f"{error}, with {flag} hex or {flag} raw") from None


def _bare_key(curve: Curve, data: bytes, order: raw.ByteOrder, private: bool) -> StoredKey:
    """A private key fits the field's bytes, and a public key is longer."""
    number = data[::-1] if order == "little" else data
    if private and len(number.lstrip(b"\0")) <= curve.field_bytes:
        return StoredKey(curve, number, None)
    try:
        point = _sec1(curve, data, order)
        if point[:1] == bytes([asn1.SEQUENCE]):
            raise InvalidPoint("the point begins with 30, as no SEC 1 form does")
        if private:  # a mistyped private key must not be blamed as a point
            software().decode_point(curve, point)
    except InputError:
        if len(data) == _ZIGBEE_CERTIFICATE_BYTES.get(curve.name):
            raise InputError(
                "this is no key; if it is a Zigbee certificate, use `kleinian zigbee pubkey`"
            ) from None
        if private:
            raise InputError(
                f"the key is out of range for a private key on {curve.name}, which has up to "
                f"{curve.field_bytes} bytes, and is no public key either"
            ) from None
        raise
    return StoredKey(curve, None, point)


def _sec1(curve: Curve, data: bytes, order: raw.ByteOrder) -> bytes:
    """The length tells SEC 1 from bare coordinates."""
    if order == "big" and (len(data) % 2 or len(data) < 2 * curve.field_bytes):
        return data
    x, y = raw.split_pair(data, curve.field_bytes, order, "public key")
    return b"\4" + curve._element(x) + curve._element(y)


def read_private_key(args: Namespace) -> EllipticCurvePrivateKey:
    stored = read_key(args, args.key, args.key_format, private=True)
    with naming(args.key):
        return private_key(args, stored)


def private_key(args: Namespace, stored: StoredKey) -> EllipticCurvePrivateKey:
    try:
        return private_key_from(stored, args.reduce_key)
    except KeyNotReduced as error:
        raise KeyNotReduced(error.args[0], "--reduce-key") from None


def _passphrase(args: Namespace, name: str) -> bytes:
    if args.passphrase_file:
        return read_passphrase(args.passphrase_file)
    if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        try:
            return getpass.getpass(f"Passphrase of {name}: ").encode()
        except EOFError:
            pass
    raise PassphraseRequired(
        "the key is encrypted: give its passphrase with --passphrase-file, "
        "or convert it with `openssl pkey -in OLD -out NEW`"
    )


def read_passphrase(name: str) -> bytes:
    """Stored keys depend on every byte of this rule, also where the file is not text."""
    data = read_small(name)
    start = data[:4] if data.startswith(_BYTE_ORDER_MARKS) else data[:2]
    if start != b"\0\0" and (encoding := detect_encoding(start)) != "utf-8":
        data = data.decode(encoding, errors="replace").encode()
    return (data.removeprefix(codecs.BOM_UTF8).splitlines() or [b""])[0]


def write_private_key(args: Namespace, key: EllipticCurvePrivateKey) -> None:
    encryption: NoEncryption | BestAvailableEncryption = NoEncryption()
    if args.format in BARE_FORMATS and args.sec1:
        raise UsageError("--sec1 goes with PEM or DER")
    if args.new_passphrase_file:
        if args.format in BARE_FORMATS or args.sec1:
            raise UsageError("only PKCS#8, in PEM or DER, is written under a passphrase")
        if not (passphrase := read_passphrase(args.new_passphrase_file)):
            raise InputError(f"{args.new_passphrase_file}: the passphrase is empty")
        encryption = BestAvailableEncryption(passphrase)
    if args.format in BARE_FORMATS:
        data = key.private_bytes_raw(byte_order(args), args.pad)
    else:
        structure = PrivateFormat.TraditionalOpenSSL if args.sec1 else PrivateFormat.PKCS8
        encoding = Encoding.PEM if args.format == "pem" else Encoding.DER
        data = key.private_bytes(encoding, structure, encryption)
    write_output(args, data, args.format, private=True)


def write_public_key(args: Namespace, key: EllipticCurvePublicKey) -> None:
    write_output(args, _public_bytes(args, key), args.format)


def check_public_output(args: Namespace, curve: Curve) -> None:
    """Refuses the options that write_public_key would, for a key that is yet to be made."""
    _public_bytes(args, EllipticCurvePublicKey(curve, curve.generator))
    if args.output not in (None, "-") and not args.force:
        _protect(args, replaces=not is_stream(args.output))


def _public_bytes(args: Namespace, key: EllipticCurvePublicKey) -> bytes:
    bare_format = args.format in BARE_FORMATS
    if args.bare or args.pad or (args.little_endian and bare_format):
        if args.compressed or not bare_format:
            raise UsageError("x and y alone are written only as raw or hex, and not compressed")
        data = key.public_bytes_raw(byte_order(args), args.pad)
    else:
        data = key.curve.encode_point(key.point, args.compressed)
    if not bare_format:
        data = keyfile.write_public(key.curve, data)
    return pem.write_block("PUBLIC KEY", data) if args.format == "pem" else data


def write_output(args: Namespace, data: bytes, format: str, private: bool = False) -> None:
    if args.pad and format not in BARE_FORMATS:
        raise UsageError("--pad goes with a raw or hex format")
    if format == "hex":
        data = f"{data.hex()}\n".encode()
    if args.output in (None, "-"):
        write_standard_output(data, binary=format in ("der", "raw"))
        return
    if not args.force:
        _protect(args, replaces=not (private or is_stream(args.output)))
    write_file(args.output, data, private, replace=args.force or not private)


def _protect(args: Namespace, replaces: bool) -> None:
    """A public key or a signature replaces an older one, but not what cannot be made again."""
    target = os.path.realpath(args.output)
    inputs = (getattr(args, name, None) for name in _INPUTS)
    if any(name and is_same_file(name, target) for name in inputs):
        raise InputError(f"{args.output} is an input of this command; --force replaces it")
    if replaces and os.path.isfile(target) and _holds_key(args, read_at_most(target, MAX_KEY_FILE)):
        raise InputError(f"{args.output} holds a private key; --force replaces it")


def _holds_key(args: Namespace, data: bytes) -> bool:
    """A bare number counts where the command takes one, which may have come through a pipe."""
    format = getattr(args, "key_format", None)
    if format in BARE_FORMATS and (curve := chosen_curve(args)):
        with suppress(InputError):
            value = parse_value(decode(data), "key", number=True) if format == "hex" else data
            if format == "hex" or len(value) >= curve.order_bytes:  # not any short file
                return _bare_key(curve, value, byte_order(args), private=True).private is not None
    try:
        return keyfile.read_key(data, prefer_private=True).private is not None
    except InputError as error:
        return isinstance(error, PassphraseRequired | Pkcs12) or "PRIVATE KEY-" in decode(data)
