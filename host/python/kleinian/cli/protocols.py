"""The commands on keys: keygen, convert, pubkey, ecdh, sign and verify."""

import hashlib
from argparse import Namespace

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric.utils import Prehashed

from .. import asn1, ec, raw
from .._hashing import HASHES, RawDigest, new_hash
from ..curve import Curve
from ..engine import Engine
from ..errors import InputError, Unsupported
from ..keyfile import StoredKey
from ..signatures import signature_from_raw, signature_to_raw
from . import keyfiles
from .engines import open_engine
from .files import naming, open_input
from .keyfiles import byte_order, check_options, read_key, read_private_key, read_small
from .slots import KeyInSlot, key_in_slot

_ZIGBEE_DIGEST = 16  # bytes, from AES-MMO
_SHA2 = ("224", "256", "384", "512")


def keygen(args: Namespace) -> None:
    check_options(args, [args.format])
    keyfiles.write_private_key(args, ec.generate_private_key(Curve(args.curve)))


def convert(args: Namespace) -> None:
    check_options(args, [args.format, args.key_format])
    keyfiles.write_private_key(args, read_private_key(args))


def pubkey(args: Namespace) -> None:
    check_options(args, [args.format, args.key_format])
    stored = _find_key(args, args.key, args.key_format, private=True)
    with open_engine(args, stored.curve) as engine:
        keyfiles.write_public_key(args, _public_key(args, args.key, stored, engine))


def ecdh(args: Namespace) -> None:
    check_options(args, ["hex"])
    key = _find_private_key(args)
    stored = _find_key(args, args.peer, args.peer_format or args.key_format, False, key.curve)
    with open_engine(args, key.curve) as engine:
        peer = _public_key(args, args.peer, stored, engine)
        secret = key.on(engine).exchange(
            ec.ECDH(), peer, cofactor=args.cofactor, whole_point=args.whole_point
        )
    width = key.curve.field_bytes
    numbers = [int.from_bytes(secret[i : i + width]) for i in range(0, len(secret), width)]
    print(raw.join(numbers, width, args.pad, byte_order(args)).hex())


def sign(args: Namespace) -> None:
    check_options(args, [args.key_format, args.signature_format])
    name, key = _hash_name(args.hash), _find_private_key(args)
    digest, algorithm = _digest(args, name)
    with open_engine(args, key.curve) as engine:
        signature = key.on(engine).sign(digest, ec.ECDSA(algorithm, not args.randomized))
    if args.signature_format != "der":
        signature = signature_to_raw(key.curve, signature, byte_order(args), args.pad)
    keyfiles.write_output(args, signature, args.signature_format)


def verify(args: Namespace) -> None:
    check_options(args, [args.key_format, args.signature_format])
    name, stored = _hash_name(args.hash), _find_key(args, args.key, args.key_format, private=False)
    signature = _read_signature(args, stored.curve)
    digest, algorithm = _digest(args, name)
    with open_engine(args, stored.curve) as engine:
        _public_key(args, args.key, stored, engine).verify(signature, digest, ec.ECDSA(algorithm))
    print("the signature is right")


def _find_key(
    args: Namespace, name: str, format: str | None, private: bool, curve: Curve | None = None
) -> StoredKey | KeyInSlot:
    return key_in_slot(args, name, curve) or read_key(args, name, format, private, curve)


def _find_private_key(args: Namespace) -> ec.EllipticCurvePrivateKey | KeyInSlot:
    return key_in_slot(args, args.key) or read_private_key(args)


def _public_key(
    args: Namespace, name: str, stored: StoredKey | KeyInSlot, engine: Engine
) -> ec.EllipticCurvePublicKey:
    if isinstance(stored, KeyInSlot):
        return stored.on(engine).public_key()
    with naming(name):
        if stored.private is None and stored.public is not None:
            return ec.EllipticCurvePublicKey(stored.curve, stored.public, engine)
        return keyfiles.private_key(args, stored).on(engine).public_key()


def _read_signature(args: Namespace, curve: Curve) -> bytes:
    with naming(args.signature):
        data = keyfiles.read_value(args.signature, args.signature_format, "signature")
        if args.signature_format == "der":
            if der := asn1.find_der(data):
                return der
            raise InputError(
                "this is not a DER signature; "
                "r and then s need --signature-format hex or --signature-format raw"
            )
        try:
            signature = signature_from_raw(curve, data, byte_order(args))
            signature_to_raw(curve, signature)  # refuses r or s out of range
        except InputError:
            if args.signature_format == "hex" and asn1.is_sequence(data):
                return data
            raise
        return signature


def _hash_name(typed: str | None) -> str:
    """SHA-256, sha256, SHA2-256 and SHA3_256 are all in use."""
    punctuation = str.maketrans("", "", "-_/")
    wanted = "sha256" if typed is None else typed.lower().translate(punctuation)
    for name in HASHES:
        short = name.translate(punctuation)
        if wanted == short or (name[3:6] in _SHA2 and wanted == f"sha2{short[3:]}"):
            return name
    raise Unsupported(f"unknown hash {typed!r}; the hashes are {', '.join(HASHES)}")


def _digest(args: Namespace, name: str) -> tuple[bytes, Prehashed]:
    algorithm = Prehashed(getattr(hashes, name.upper().replace("-", "_"))())
    if not args.prehashed:
        with open_input(args.message) as file:
            return hashlib.file_digest(file, lambda: new_hash(name)).digest(), algorithm
    with naming(args.message):
        digest = read_small(args.message)
        if args.hash is None and len(digest) == _ZIGBEE_DIGEST:
            return digest, RawDigest(_ZIGBEE_DIGEST)
        if len(digest) != algorithm.digest_size:
            raise InputError(
                f"the digest has {len(digest)} bytes, not the {algorithm.digest_size} of {name}; "
                f"give it in binary, and name its hash with --hash unless it has {_ZIGBEE_DIGEST}"
            )
        return digest, algorithm
