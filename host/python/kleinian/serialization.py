"""Loads keys, like cryptography.hazmat.primitives.serialization. Its option types are reused."""

from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    KeySerializationEncryption,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from .curve import AnyCurve, Curve, as_curve
from .engine import Engine
from .errors import InputError
from .keyfile import Passphrase, StoredKey, read_key
from .keys import EllipticCurvePrivateKey, EllipticCurvePublicKey, require_pair

__all__ = [
    "BestAvailableEncryption",
    "Encoding",
    "KeySerializationEncryption",
    "NoEncryption",
    "PrivateFormat",
    "PublicFormat",
    "load_der_private_key",
    "load_der_public_key",
    "load_pem_private_key",
    "load_pem_public_key",
    "load_private_key",
    "load_public_key",
]


def load_private_key(
    data: bytes,
    password: Passphrase = None,
    backend: object = None,
    *,
    curve: AnyCurve | None = None,
    engine: Engine | None = None,
    reduce: bool = False,
) -> EllipticCurvePrivateKey:
    """PKCS#8 or SEC 1, in PEM or DER. `curve`, if given, is the one that the key must be on."""
    key = private_key_from(
        read_key(bytes(memoryview(data)), True, password, _optional(curve)), reduce
    )
    return key.on(engine) if engine else key


def load_public_key(
    data: bytes,
    backend: object = None,
    *,
    curve: AnyCurve | None = None,
    engine: Engine | None = None,
) -> EllipticCurvePublicKey:
    """SubjectPublicKeyInfo, or the key in a certificate or a request, which is not verified."""
    stored = read_key(bytes(memoryview(data)), False, None, _optional(curve))
    if stored.private is not None or stored.public is None:
        raise InputError("this is a private key, where a public key is needed")
    return EllipticCurvePublicKey(stored.curve, stored.public, engine)


def private_key_from(stored: StoredKey, reduce: bool = False) -> EllipticCurvePrivateKey:
    if stored.private is None:
        raise InputError("this is a public key, where a private key is needed")
    key = EllipticCurvePrivateKey(stored.curve, stored.private, reduce=reduce)
    if stored.public is not None:
        require_pair(key, EllipticCurvePublicKey(stored.curve, stored.public))
    return key


def _optional(curve: AnyCurve | None) -> Curve | None:
    return None if curve is None else as_curve(curve)


# The content tells PEM from DER.
load_pem_private_key = load_der_private_key = load_private_key
load_pem_public_key = load_der_public_key = load_public_key
