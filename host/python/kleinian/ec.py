"""Keys on binary curves, shaped like cryptography.hazmat.primitives.asymmetric.ec.

A `backend` argument is accepted and ignored, as it is there.
"""

from cryptography.hazmat.primitives.asymmetric.ec import ECDH, ECDSA

from ._hashing import RawDigest
from ._native import CPoint, Output, check, lib
from .curve import Curve, Scalar, as_curve
from .engine import Engine, software
from .keys import (
    EllipticCurvePrivateKey,
    EllipticCurvePrivateNumbers,
    EllipticCurvePublicKey,
    EllipticCurvePublicNumbers,
    InvalidSignature,
)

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
    "EllipticCurvePrivateKey",
    "EllipticCurvePrivateNumbers",
    "EllipticCurvePublicKey",
    "EllipticCurvePublicNumbers",
    "InvalidSignature",
    "RawDigest",
    "derive_private_key",
    "ecqv_private_key",
    "ecqv_public_key",
    "generate_private_key",
]


class _ByName(type):
    """Makes `isinstance(key.curve, SECT163K1)` hold wherever the key came from."""

    name: str

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Curve) and instance.name == cls.name


class _NamedCurve(Curve, metaclass=_ByName):
    def __init__(self) -> None:
        super().__init__(self.name)


class SECT163K1(_NamedCurve):
    name = "sect163k1"


class SECT163R1(_NamedCurve):
    name = "sect163r1"


class SECT163R2(_NamedCurve):
    name = "sect163r2"


class SECT193R1(_NamedCurve):
    name = "sect193r1"


class SECT193R2(_NamedCurve):
    name = "sect193r2"


class SECT233K1(_NamedCurve):
    name = "sect233k1"


class SECT233R1(_NamedCurve):
    name = "sect233r1"


class SECT239K1(_NamedCurve):
    name = "sect239k1"


class SECT283K1(_NamedCurve):
    name = "sect283k1"


class SECT283R1(_NamedCurve):
    name = "sect283r1"


class SECT409K1(_NamedCurve):
    name = "sect409k1"


class SECT409R1(_NamedCurve):
    name = "sect409r1"


class SECT571K1(_NamedCurve):
    name = "sect571k1"


class SECT571R1(_NamedCurve):
    name = "sect571r1"


def generate_private_key(
    curve: Curve | str, backend: object = None, *, engine: Engine | None = None
) -> EllipticCurvePrivateKey:
    """From the operating system's random source."""
    curve, engine, d = as_curve(curve), engine or software(), Output()
    engine._run(lib.keygen, curve, *d.arguments, None, lib.system_random())
    return EllipticCurvePrivateKey(curve, d.take(), engine)


def derive_private_key(
    private_value: Scalar,
    curve: Curve | str,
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
