"""The commands on keys: keygen, convert, pubkey, ecdh, sign and verify."""

import hashlib
from argparse import Namespace

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric.utils import Prehashed

from .. import ec, raw
from .._hashing import HASHES, new_hash
from ..curve import Curve
from ..engine import Engine
from ..errors import InputError, Unsupported
from ..keyfile import StoredKey
from ..serialization import private_key_from
from ..signatures import signature_from_raw, signature_to_raw
from ..text import parse_bytes, without_comments
from . import keyfiles
from .engines import open_engine
from .files import naming, open_input
from .keyfiles import byte_order, check_options, read_key, read_private_key, read_small


def keygen(args: Namespace) -> None:
    check_options(args, [args.format])
    keyfiles.write_private_key(args, ec.generate_private_key(Curve(args.curve)))


def convert(args: Namespace) -> None:
    check_options(args, [args.format, args.key_format])
    keyfiles.write_private_key(args, read_private_key(args))


def pubkey(args: Namespace) -> None:
    check_options(args, [args.format, args.key_format])
    stored = read_key(args, args.key, args.key_format, private=True)
    with open_engine(args, stored.curve) as engine:
        keyfiles.write_public_key(args, _public_key(args.key, stored, engine))


def ecdh(args: Namespace) -> None:
    check_options(args, ["hex"])
    key = read_private_key(args)
    stored = read_key(args, args.peer, args.peer_format or args.key_format, False, key.curve)
    with open_engine(args, key.curve) as engine:
        peer = _public_key(args.peer, stored, engine)
        secret = key.on(engine).exchange(
            ec.ECDH(), peer, cofactor=args.cofactor, whole_point=args.whole_point
        )
    width = key.curve.field_bytes
    numbers = [int.from_bytes(secret[i : i + width]) for i in range(0, len(secret), width)]
    print(raw.join(numbers, width, args.pad, byte_order(args)).hex())


def sign(args: Namespace) -> None:
    check_options(args, [args.key_format, args.signature_format])
    name, key = _hash_name(args.hash), read_private_key(args)
    digest = _digest(args, name)
    with open_engine(args, key.curve) as engine:
        signature = key.on(engine).sign(digest, _scheme(name, not args.randomized))
    if args.signature_format != "der":
        signature = signature_to_raw(key.curve, signature, byte_order(args), args.pad)
    keyfiles.write_output(args, signature, args.signature_format)


def verify(args: Namespace) -> None:
    check_options(args, [args.key_format, args.signature_format])
    name, stored = _hash_name(args.hash), read_key(args, args.key, args.key_format, private=False)
    signature, digest = _read_signature(args, stored.curve), _digest(args, name)
    with open_engine(args, stored.curve) as engine:
        _public_key(args.key, stored, engine).verify(signature, digest, _scheme(name))
    print("the signature is right")


def _public_key(name: str, stored: StoredKey, engine: Engine) -> ec.EllipticCurvePublicKey:
    with naming(name):
        if stored.private is None and stored.public is not None:
            return ec.EllipticCurvePublicKey(stored.curve, stored.public, engine)
        return private_key_from(stored).on(engine).public_key()


def _read_signature(args: Namespace, curve: Curve) -> bytes:
    with naming(args.signature):
        data = read_small(args.signature)
        if args.signature_format == "der":
            if data[:1] != b"\x30":
                raise InputError("this is not a DER signature; see --signature-format for others")
            return data
        if args.signature_format == "hex":
            data = parse_bytes(without_comments(data), "signature")
        return signature_from_raw(curve, data, byte_order(args))


def _hash_name(typed: str) -> str:
    """SHA-256, sha256 and SHA3_256 are all in use."""
    punctuation = str.maketrans("", "", "-_/")
    for name in HASHES:
        if name.translate(punctuation) == typed.lower().translate(punctuation):
            return name
    raise Unsupported(f"unknown hash {typed!r}; the hashes are {', '.join(HASHES)}")


def _digest(args: Namespace, name: str) -> bytes:
    if args.prehashed:
        with naming(args.message):
            return read_small(args.message)
    with open_input(args.message) as file:
        return bytes(hashlib.file_digest(file, lambda: new_hash(name)).digest())


def _scheme(name: str, deterministic: bool = False) -> ec.ECDSA:
    algorithm = getattr(hashes, name.upper().replace("-", "_"))()
    return ec.ECDSA(Prehashed(algorithm), deterministic)
