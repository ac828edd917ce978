"""Keys on binary curves, shaped like cryptography.hazmat.primitives.asymmetric.ec.

A `backend` argument is accepted and ignored, as it is there.
"""

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat._oid import ObjectIdentifier
from cryptography.hazmat.primitives.asymmetric.ec import (
    ECDH,
    ECDSA,
    EllipticCurve,
    EllipticCurveSignatureAlgorithm,
)

from ._hashing import RawDigest
from ._native import CPoint, Output, check, lib
from .curve import AnyCurve, Scalar, as_curve
from .engine import Engine, software
from .keys import (
    EllipticCurvePrivateKey,
    EllipticCurvePrivateNumbers,
    EllipticCurvePublicKey,
    EllipticCurvePublicNumbers,
    InvalidSignature,
)
from .many import exchange_many, verify_many
from .named_curves import (
    SECT163K1,
    SECT163R1,
    SECT163R2,
    SECT193R1,
    SECT193R2,
    SECT233K1,
    SECT233R1,
    SECT239K1,
    SECT283K1,
    SECT283R1,
    SECT409K1,
    SECT409R1,
    SECT571K1,
    SECT571R1,
    EllipticCurveOID,
    get_curve_for_oid,
)
from .slot_key import SlotKey

__all__ = [
    "ECDH",
    "ECDSA",
    "SECT163K1",
    "SECT163R1",
    "SECT163R2",
    "SECT193R1",
    "SECT193R2",
    "SECT233K1",
    "SECT233R1",
    "SECT239K1",
    "SECT283K1",
    "SECT283R1",
    "SECT409K1",
    "SECT409R1",
    "SECT571K1",
    "SECT571R1",
    "EllipticCurve",
    "EllipticCurveOID",
    "EllipticCurvePrivateKey",
    "EllipticCurvePrivateKeyWithSerialization",
    "EllipticCurvePrivateNumbers",
    "EllipticCurvePublicKey",
    "EllipticCurvePublicKeyWithSerialization",
    "EllipticCurvePublicNumbers",
    "EllipticCurveSignatureAlgorithm",
    "InvalidSignature",
    "ObjectIdentifier",
    "RawDigest",
    "SlotKey",
    "UnsupportedAlgorithm",
    "derive_private_key",
    "ecqv_private_key",
    "ecqv_public_key",
    "exchange_many",
    "generate_private_key",
    "get_curve_for_oid",
    "verify_many",
]


EllipticCurvePrivateKeyWithSerialization = EllipticCurvePrivateKey
EllipticCurvePublicKeyWithSerialization = EllipticCurvePublicKey


def generate_private_key(
    curve: AnyCurve, backend: object = None, *, engine: Engine | None = None
) -> EllipticCurvePrivateKey:
    """From the operating system's random source."""
    curve, engine, d = as_curve(curve), engine or software(), Output()
    engine._run(lib.keygen, curve, *d.arguments, None, lib.system_random())
    return EllipticCurvePrivateKey(curve, d.take(), engine)


def derive_private_key(
    private_value: Scalar,
    curve: AnyCurve,
    backend: object = None,
    *,
    engine: Engine | None = None,
    reduce: bool = False,
) -> EllipticCurvePrivateKey:
    """With `reduce`, a value at or above n is taken modulo n."""
    return EllipticCurvePrivateKey(curve, private_value, engine, reduce=reduce)


def ecqv_public_key(
    reconstruction: EllipticCurvePublicKey, issuer: EllipticCurvePublicKey, digest: bytes
) -> EllipticCurvePublicKey:
    """The key in an implicit certificate (SEC 4), from its point and the hash of all of it."""
    curve, engine, out = issuer.curve, issuer.engine, CPoint()
    points = (reconstruction._c_point(curve), issuer._c_point())
    engine._run(lib.ecqv_public_key, curve, out, *points, digest, len(digest))
    return EllipticCurvePublicKey(curve, curve._finite(out), engine)


def ecqv_private_key(
    request_key: EllipticCurvePrivateKey, contribution: Scalar, digest: bytes
) -> EllipticCurvePrivateKey:
    """The subject's key, from the key of its request and the number that the issuer sent."""
    curve, d = request_key.curve, Output()
    numbers = (*request_key._d, *curve._scalar(contribution), digest, len(digest))
    check(lib.ecqv_private_key(curve._handle, *d.arguments, *numbers))
    return EllipticCurvePrivateKey(curve, d.take(), request_key.engine)
