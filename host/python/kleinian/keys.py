"""Key objects. `kleinian.ec` offers them under the names of pyca/cryptography."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from cryptography import exceptions
from cryptography.hazmat.primitives.asymmetric import ec as pyca
from cryptography.hazmat.primitives.asymmetric.ec import ECDH, ECDSA
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    KeySerializationEncryption,
    PrivateFormat,
    PublicFormat,
)

from . import _native, formats, raw
from ._hashing import c_hash, digest_for
from ._native import CPoint, Output, lib
from .curve import AnyCurve, Curve, Point, Scalar, as_curve
from .engine import Engine, software
from .errors import InputError, Unsupported, WrongType, require_type
from .named_curves import key_curve
from .raw import ByteOrder
from .signatures import encode_dss_signature, signature_to_raw


class InvalidSignature(InputError, exceptions.InvalidSignature):
    """A signature is wrong or malformed. Handlers of pyca/cryptography's exception catch it too."""


class KeyNotReduced(InputError):
    """A private key is at or above n."""

    def __init__(self, problem: str, option: str = "reduce=True") -> None:
        super().__init__(problem, option)

    def __str__(self) -> str:
        return "{}; {} takes it modulo n".format(*self.args)


@pyca.EllipticCurvePublicKey.register
class EllipticCurvePublicKey:
    """A point of order n. The key's engine checks it here, and runs its operations."""

    def __init__(
        self, curve: AnyCurve, point: tuple[int, int] | bytes, engine: Engine | None = None
    ) -> None:
        self.curve = key_curve(curve)
        self.engine = engine or software()
        if isinstance(point, tuple):
            self.engine.check_point(self.curve, point)
            self.point = Point(*point)
        else:
            self.point = self.engine.decode_point(self.curve, bytes(memoryview(point)))
        self._in_c = self.curve._to_c(self.point)

    @classmethod
    def from_encoded_point(
        cls, curve: AnyCurve, data: bytes, *, engine: Engine | None = None
    ) -> "EllipticCurvePublicKey":
        return cls(curve, data, engine)

    @classmethod
    def from_raw_bytes(
        cls,
        curve: AnyCurve,
        data: bytes,
        byteorder: ByteOrder = "big",
        *,
        engine: Engine | None = None,
    ) -> "EllipticCurvePublicKey":
        """From x and then y, each at the field's width or padded alike."""
        curve = as_curve(curve)
        return cls(curve, raw.split_pair(data, curve.field_bytes, byteorder, "public key"), engine)

    @property
    def key_size(self) -> int:
        return self.curve.key_size

    def on(self, engine: Engine) -> "EllipticCurvePublicKey":
        """The same key, on another engine."""
        return EllipticCurvePublicKey(self.curve, self.point, engine)

    def public_numbers(self) -> "EllipticCurvePublicNumbers":
        return EllipticCurvePublicNumbers(*self.point, self.curve)

    def public_bytes(self, encoding: Encoding, format: PublicFormat) -> bytes:
        return formats.public_bytes(self.curve, self.point, encoding, format)

    def public_bytes_raw(self, byteorder: ByteOrder = "big", width: int | None = None) -> bytes:
        """x and then y, at the field's width unless told."""
        return raw.join(self.point, self.curve.field_bytes, width, byteorder)

    def verify(self, signature: bytes, data: bytes, signature_algorithm: ECDSA) -> None:
        """Raises InvalidSignature unless the DER signature is right."""
        digest, _ = digest_for(data, signature_algorithm)
        try:
            numbers = signature_to_raw(self.curve, signature)
        except InputError as error:
            raise InvalidSignature(str(error)) from None
        arguments = (numbers, len(numbers), self._c_point(), digest, len(digest))
        status = self.engine._invoke(lib.ecdsa_verify, self.curve, *arguments)
        if status in (_native.ERR_SIGNATURE, _native.ERR_SIGNATURE_FORMAT):
            raise InvalidSignature(str(_native.exception(status)))
        self.engine._check(status, self.curve)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, EllipticCurvePublicKey):
            return NotImplemented
        return (self.curve, self.point) == (other.curve, other.point)

    def __hash__(self) -> int:
        return hash((self.curve, self.point))

    def __copy__(self) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<EllipticCurvePublicKey on {self.curve.name}>"

    @classmethod
    def _unchecked(cls, curve: Curve, point: Point, engine: Engine) -> Self:
        key = cls.__new__(cls)
        key.curve, key.engine, key.point, key._in_c = curve, engine, point, curve._to_c(point)
        return key

    def _c_point(self, expected: Curve | None = None) -> CPoint:
        if expected is not None and expected is not self.curve:
            _require_same(self.curve, expected)
        return self._in_c


@pyca.EllipticCurvePrivateKey.register
class EllipticCurvePrivateKey:
    """A number d with 0 < d < n. Its operations take the constant-time path of its engine.

    With `reduce`, a value of up to the field's bytes is taken modulo n.
    """

    def __init__(
        self,
        curve: AnyCurve,
        value: Scalar,
        engine: Engine | None = None,
        *,
        reduce: bool = False,
    ) -> None:
        self.curve = key_curve(curve)
        self.engine = engine or software()
        self.engine._require_curve(self.curve)
        message = (
            f"the private key is out of range: it must be from 1 to n - 1 on {self.curve.name}"
        )
        if not isinstance(value, int):
            value = bytes(memoryview(value))
        try:
            d, length = self.curve._scalar(value)
        except InputError:
            raise InputError(message) from None
        if reduce:
            d = (int.from_bytes(d) % self.curve.order).to_bytes(length)
        status = lib.private_key_check(self.curve._handle, d, length)
        if status == _native.ERR_KEY:
            raise KeyNotReduced(message) if any(d) else InputError(message)
        self.engine._check(status, self.curve)
        width = self.curve.order_bytes
        self._d = (d.rjust(width, b"\0")[-width:], width)

    @classmethod
    def from_raw_bytes(
        cls,
        curve: AnyCurve,
        data: bytes,
        byteorder: ByteOrder = "big",
        *,
        engine: Engine | None = None,
        reduce: bool = False,
    ) -> "EllipticCurvePrivateKey":
        """From a bare number, with or without padding."""
        return cls(curve, {"big": data, "little": data[::-1]}[byteorder], engine, reduce=reduce)

    @property
    def key_size(self) -> int:
        return self.curve.key_size

    def on(self, engine: Engine) -> "EllipticCurvePrivateKey":
        """The same key, on another engine."""
        return EllipticCurvePrivateKey(self.curve, self._d[0], engine)

    def public_key(self) -> EllipticCurvePublicKey:
        return self._public_key

    def private_numbers(self) -> "EllipticCurvePrivateNumbers":
        public = self.public_key().public_numbers()
        return EllipticCurvePrivateNumbers(int.from_bytes(self._d[0]), public)

    def private_bytes(
        self,
        encoding: Encoding,
        format: PrivateFormat,
        encryption_algorithm: KeySerializationEncryption,
    ) -> bytes:
        key = (self.curve, self._d[0], self.public_key().point)
        return formats.private_bytes(*key, encoding, format, encryption_algorithm)

    def private_bytes_raw(self, byteorder: ByteOrder = "big", width: int | None = None) -> bytes:
        """The bare number, at the width of n unless told."""
        return raw.join([int.from_bytes(self._d[0])], self.curve.order_bytes, width, byteorder)

    def exchange(
        self,
        algorithm: ECDH,
        peer_public_key: EllipticCurvePublicKey,
        *,
        cofactor: bool = False,
        whole_point: bool = False,
    ) -> bytes:
        """x of dQ, or of hdQ with `cofactor`, at the field's width; `whole_point` appends y."""
        if not isinstance(algorithm, ECDH):
            raise Unsupported("the exchange algorithm must be ECDH")
        flags = _native.ECDH_COFACTOR * cofactor | _native.ECDH_WHOLE_POINT * whole_point
        secret, peer = Output(), _own_public_key(peer_public_key)._c_point(self.curve)
        self._ecdh(secret, peer, flags)
        return secret.take()

    def exchange_mqv(
        self,
        ephemeral_key: "EllipticCurvePrivateKey",
        peer_static_key: EllipticCurvePublicKey,
        peer_ephemeral_key: EllipticCurvePublicKey,
    ) -> bytes:
        """The ECMQV secret, with this key as the static one."""
        _require_same(ephemeral_key.curve, self.curve)
        secret, peer = Output(), (peer_static_key, peer_ephemeral_key)
        self._ecmqv(secret, ephemeral_key, *(key._c_point(self.curve) for key in peer))
        return secret.take()

    def sign(self, data: bytes, signature_algorithm: ECDSA) -> bytes:
        """A DER signature. The nonce is RFC 6979's, with fresh randomness mixed in unless the
        algorithm has deterministic_signing."""
        digest, hash_name = digest_for(data, signature_algorithm)
        signature = Output()
        self._sign(signature, digest, hash_name, signature_algorithm.deterministic_signing)
        numbers, width = signature.take(), self.curve.order_bytes
        return encode_dss_signature(
            int.from_bytes(numbers[:width]), int.from_bytes(numbers[width:])
        )

    def __copy__(self) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<EllipticCurvePrivateKey on {self.curve.name}>"

    @cached_property
    def _public_key(self) -> EllipticCurvePublicKey:
        point = CPoint()
        self.engine._run(lib.public_key, self.curve, point, *self._d)
        return EllipticCurvePublicKey(self.curve, self.curve._finite(point), self.engine)

    # The calls that use the number. A key in a slot has its own.

    def _sign(self, out: Output, digest: bytes, hash_name: str, deterministic: bool) -> None:
        arguments = (*out.arguments, *self._d, digest, len(digest), c_hash(hash_name))
        if deterministic:
            self.engine._run(lib.ecdsa_sign, self.curve, *arguments)
        else:
            self.engine._run(lib.ecdsa_sign_randomized, self.curve, *arguments, lib.system_random())

    def _ecdh(self, out: Output, peer: CPoint, flags: int) -> None:
        self.engine._run(lib.ecdh, self.curve, *out.arguments, *self._d, peer, flags)

    def _ecmqv(self, out: Output, ephemeral: "EllipticCurvePrivateKey", *peer: CPoint) -> None:
        own = (*self._d, *ephemeral._d, ephemeral.public_key()._c_point())
        self.engine._run(lib.ecmqv, self.curve, *out.arguments, *own, *peer, 0)


@dataclass(frozen=True)
class EllipticCurvePublicNumbers:
    x: int
    y: int
    curve: Curve

    def __post_init__(self) -> None:
        require_type(self.x, int, "coordinate x")
        require_type(self.y, int, "coordinate y")
        object.__setattr__(self, "curve", key_curve(self.curve))

    def public_key(self, backend: object = None) -> EllipticCurvePublicKey:
        return EllipticCurvePublicKey(self.curve, (self.x, self.y))

    def __repr__(self) -> str:
        return f"<EllipticCurvePublicNumbers(curve={self.curve.name}, x={self.x}, y={self.y})>"


@dataclass(frozen=True)
class EllipticCurvePrivateNumbers:
    private_value: int = field(repr=False)
    public_numbers: EllipticCurvePublicNumbers

    def __post_init__(self) -> None:
        if not isinstance(self.private_value, int | bytes):
            raise WrongType("the private value must be an integer")
        require_type(self.public_numbers, EllipticCurvePublicNumbers, "public numbers")

    def private_key(self, backend: object = None) -> EllipticCurvePrivateKey:
        key = EllipticCurvePrivateKey(self.public_numbers.curve, self.private_value)
        require_pair(key, self.public_numbers.public_key())
        return key


def require_pair(private: EllipticCurvePrivateKey, public: EllipticCurvePublicKey) -> None:
    if private.public_key() != public:
        raise InputError("the key is damaged: its public half does not belong to its private half")


def _require_same(found: Curve, expected: Curve) -> None:
    if found != expected:
        raise InputError(f"the keys are on different curves: {expected.name} and {found.name}")


def own_private_key(key: object) -> EllipticCurvePrivateKey:
    """Ours as it stands, or a copy of pyca's."""
    if isinstance(key, EllipticCurvePrivateKey):
        return key
    if not isinstance(key, pyca.EllipticCurvePrivateKey):
        raise WrongType("the key must be an EllipticCurvePrivateKey")
    return EllipticCurvePrivateKey(key.curve, key.private_numbers().private_value)


def _own_public_key(key: object) -> EllipticCurvePublicKey:
    """A peer's key may also be pyca's, as from a certificate that its version 46 has read."""
    if isinstance(key, EllipticCurvePublicKey):
        return key
    if not isinstance(key, pyca.EllipticCurvePublicKey):
        raise WrongType("the peer's key must be an EllipticCurvePublicKey")
    numbers = key.public_numbers()
    return EllipticCurvePublicKey(numbers.curve, (numbers.x, numbers.y))
