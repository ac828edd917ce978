"""A class for each curve of SEC 2, as pyca/cryptography had them up to its version 46."""

from functools import cache

from cryptography.hazmat._oid import ObjectIdentifier  # x509, its public home, is slow to import
from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurve

from .curve import AnyCurve, Curve, as_curve
from .errors import Unsupported

EllipticCurve.register(Curve)


class UnknownOid(Unsupported, LookupError):
    """It is a LookupError too, as in pyca/cryptography."""


class _ByName(type):
    """Gives a class the sizes of its curve, and counts any object for that curve as its own."""

    name: str

    @property
    def key_size(cls) -> int:
        return as_curve(cls.name).key_size

    @property
    def group_order(cls) -> int:
        return as_curve(cls.name).order

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, EllipticCurve) and instance.name == cls.name


class _NamedCurve(Curve, metaclass=_ByName):
    def __init__(self) -> None:
        super().__init__(self.name)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), ()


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


_CLASSES = {named.name: named for named in _NamedCurve.__subclasses__()}


def key_curve(curve: AnyCurve) -> Curve:
    """The curve as a key holds it: an instance of its class, where it has one."""
    found = as_curve(curve)
    return found if isinstance(type(found), _ByName) else _instance(found.name)


@cache
def _instance(name: str) -> Curve:
    return _CLASSES[name]() if name in _CLASSES else Curve(name)


class EllipticCurveOID:
    SECT163K1 = ObjectIdentifier("1.3.132.0.1")
    SECT163R1 = ObjectIdentifier("1.3.132.0.2")
    SECT163R2 = ObjectIdentifier("1.3.132.0.15")
    SECT193R1 = ObjectIdentifier("1.3.132.0.24")
    SECT193R2 = ObjectIdentifier("1.3.132.0.25")
    SECT233K1 = ObjectIdentifier("1.3.132.0.26")
    SECT233R1 = ObjectIdentifier("1.3.132.0.27")
    SECT239K1 = ObjectIdentifier("1.3.132.0.3")
    SECT283K1 = ObjectIdentifier("1.3.132.0.16")
    SECT283R1 = ObjectIdentifier("1.3.132.0.17")
    SECT409K1 = ObjectIdentifier("1.3.132.0.36")
    SECT409R1 = ObjectIdentifier("1.3.132.0.37")
    SECT571K1 = ObjectIdentifier("1.3.132.0.38")
    SECT571R1 = ObjectIdentifier("1.3.132.0.39")


def get_curve_for_oid(oid: ObjectIdentifier) -> type[Curve]:
    for named in _CLASSES.values():
        if getattr(EllipticCurveOID, named.__name__) == oid:
            return named
    raise UnknownOid("no binary curve of SEC 2 has this object identifier")
