"""`kleinian zigbee`: certificates and key establishment of Zigbee Smart Energy."""

import json
import os
from argparse import Namespace
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from .. import ec, keyfile, zigbee
from ..curve import Curve
from ..engine import Engine
from ..errors import InputError
from ..keyfile import NoKeyStructure
from ..serialization import Encoding, NoEncryption, PrivateFormat
from ..text import decode, parse_value
from ..zigbee import Certificate
from . import keyfiles
from .console import UsageError, print_table
from .engines import open_engine
from .files import naming
from .output import is_stream, write_file, write_standard_output
from .slots import KeyInSlot

_LAST_FORM = 4  # a certificate or a point begins with a byte up to this, as text does not
_LAST_DATE = 253402300799  # the end of the year 9999


class Step(NamedTuple):
    name: str  # the standard's
    meaning: str
    value: bytes
    secret: bool = False


def show(args: Namespace) -> None:
    certificate = _certificate(args.certificate)
    facts: dict[str, object] = {"suite": certificate.suite, "curve": certificate.curve.name}
    for name in ("subject", "issuer", "attributes", "serial", "valid_from", "valid_for"):
        facts[name] = getattr(certificate, name)
    if certificate.suite == 2:
        facts["key_agreement"] = certificate.key_agreement
        facts["digital_signature"] = certificate.digital_signature
    facts["reconstruction"] = certificate.reconstruction
    facts["digest"] = zigbee.aes_mmo(certificate.data)
    present = {name: value for name, value in facts.items() if value is not None}
    if args.json:
        print(json.dumps(present, default=bytes.hex))
    else:
        print_table([[name.replace("_", " "), _in_words(name, present[name])] for name in present])


def pubkey(args: Namespace) -> None:
    keyfiles.check_options(args, [args.format])
    certificate = _certificate(args.certificate)
    ca = _authority(args.ca)
    with open_engine(args, certificate.curve) as engine:
        keyfiles.write_public_key(args, certificate.public_key(ca, engine=engine))


def check(args: Namespace) -> None:
    keyfiles.check_options(args, [])
    certificate = _certificate(args.certificate)
    ca, key = _authority(args.ca), _long_term_key(args, certificate.curve)
    with open_engine(args, key.curve) as engine:
        certificate.check_key(ca, key.on(engine))
    print("the private key belongs to the certificate")


def issue(args: Namespace) -> None:
    keyfiles.check_options(args, [])
    outputs = [args.key_output, args.output or "-"]
    files = [name for name in outputs if name != "-" and not is_stream(name)]
    if len(set(map(os.path.realpath, files))) < len(files):
        raise UsageError("the certificate and its key need a file each")
    new_files = [name for name in files if not os.path.lexists(name)]
    for name in files:  # neither can be made again, and one is of no use without the other
        if name not in new_files and not args.force:
            raise InputError(f"{name} exists; --force replaces it")

    authority = keyfiles.read_private_key(args)
    typed = {name: getattr(args, name) for name in ("subject", "issuer", "attributes", "serial")}
    with open_engine(args, authority.curve) as engine:
        certificate, key = zigbee.issue(
            authority.on(engine),
            **{name: parse_value(text, name) for name, text in typed.items() if text is not None},
            valid_from=args.valid_from,
            valid_for=args.valid_for,
            key_agreement=args.usage != "signature",
            digital_signature=args.usage != "key-agreement",
        )
        pem = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    raw = args.format == "raw"
    data = certificate.data if raw else f"{certificate.data.hex()}\n".encode()
    _write(args, args.key_output, pem, private=True)
    try:
        _write(args, args.output or "-", data, binary=raw)
    except BaseException:
        if args.key_output in new_files:
            os.unlink(args.key_output)
        raise


def trace(args: Namespace) -> None:
    """Prints the steps as far as they succeed, so that a failure shows where it was."""
    keyfiles.check_options(args, [])
    own = _certificate(args.certificate)
    with open_engine(args, own.curve) as engine:
        for step in _steps(args, own, engine):
            value = None if step.secret and not args.show_secrets else step.value.hex()
            if args.json:
                print(json.dumps({"name": step.name, "value": value}))
            else:
                print(f"{step.name:8} {step.meaning:33} {value or '(see --show-secrets)'}")
    if args.peer_mac is not None and not args.json:
        print("the peer's MAC is right")


def _steps(args: Namespace, own: Certificate, engine: Engine) -> Iterator[Step]:
    """The standard calls the initiator U and the responder V."""
    curve, ca, peer = own.curve, _authority(args.ca), _certificate(args.peer)
    key = _long_term_key(args, curve).on(engine)
    ephemeral = _private_key(args, args.ephemeral_key, curve).on(engine)
    side = zigbee.KeyEstablishment(args.role, ca, own, key, ephemeral)
    peer_data = parse_value(args.peer_data, "peer's ephemeral data")
    parties = [(own, side.ephemeral_data), (peer, peer_data)]
    initiator, responder = parties if args.role == "initiator" else parties[::-1]

    for letter, role, (certificate, data) in (
        ("U", "initiator", initiator),
        ("V", "responder", responder),
    ):
        yield Step(f"ID{letter}", f"{role}'s address", certificate.subject)
        yield Step(f"e{letter}", "digest of its certificate", zigbee.aes_mmo(certificate.data))
        public = certificate.public_key(ca, engine=engine)
        yield Step(f"Q{letter}", "its public key", curve.encode_point(public.point, True))
        yield Step(f"QE{letter}", "its ephemeral data", data)

    side.receive(peer, peer_data)
    peer_ephemeral = ec.EllipticCurvePublicKey(curve, peer_data, engine)
    secret = key.exchange_mqv(ephemeral, peer.public_key(ca, engine=engine), peer_ephemeral)
    keys = zigbee.derive_keys(secret, initiator, responder)
    yield Step("Z", "shared secret, from ECMQV", secret, secret=True)
    yield Step("MacKey", "key of the MACs", keys.mac_key, secret=True)
    yield Step("MACU", "MAC that the initiator sends", keys.initiator_mac)
    yield Step("MACV", "MAC that the responder sends", keys.responder_mac)
    if args.peer_mac is not None:
        side.confirm(parse_value(args.peer_mac, "peer's MAC"))
    yield Step("KeyData", "link key", keys.link_key, secret=True)


def _certificate(name: str) -> Certificate:
    with naming(name):
        return Certificate(_hex_or_raw(keyfiles.read_small(name), "certificate"))


def _authority(name: str) -> bytes | ec.EllipticCurvePublicKey:
    with naming(name):
        data = keyfiles.read_small(name)
        try:
            return _hex_or_raw(data, "CA key")
        except InputError as not_bare:
            try:
                stored = keyfile.read_key(data, prefer_private=False)
            except NoKeyStructure:
                raise not_bare from None
        if stored.public is None:
            raise InputError("this is a private key; `kleinian pubkey` writes its public half")
        return ec.EllipticCurvePublicKey(stored.curve, stored.public)


def _hex_or_raw(data: bytes, what: str) -> bytes:
    try:
        return parse_value(decode(data), what)
    except InputError:
        if data and data[0] <= _LAST_FORM:
            return data
        raise


def _long_term_key(args: Namespace, curve: Curve) -> ec.EllipticCurvePrivateKey | KeyInSlot:
    slot = keyfiles.named_slot(args, args.key)
    return _private_key(args, args.key, curve) if slot is None else KeyInSlot(args, slot, curve)


def _private_key(args: Namespace, name: str, curve: Curve) -> ec.EllipticCurvePrivateKey:
    stored = keyfiles.read_key(args, name, args.key_format, True, curve)
    with naming(name):
        return keyfiles.private_key(args, stored)


def _write(
    args: Namespace, name: str, data: bytes, private: bool = False, binary: bool = False
) -> None:
    if name == "-":
        write_standard_output(data, binary)
    else:
        write_file(name, data, private, replace=args.force)


def _in_words(name: str, value: object) -> str:
    match value:
        case bytes():
            return value.hex()
        case bool():
            return "yes" if value else "no"
        case int() if name == "valid_from" and value <= _LAST_DATE:
            return f"{value} ({datetime.fromtimestamp(value, UTC):%Y-%m-%d %H:%M:%S} UTC)"
        case int() if name == "valid_for":
            return "ever" if value == zigbee.FOR_EVER else f"{value} seconds"
    return str(value)
