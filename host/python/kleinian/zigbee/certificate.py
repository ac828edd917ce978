"""The certificates of both suites, and the keys that follow from them."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref
from typing import TypeAlias

from .. import _native
from .._native import CPoint, Output, lib
from ..curve import Curve, as_curve
from ..ec import EllipticCurvePrivateKey, EllipticCurvePublicKey
from ..engine import Engine, software
from ..errors import InputError, InvalidPoint
from ._binding import CFields, aes, check, run, sized
from .errors import WrongSuite
from .signatures import aes_mmo, verify

Authority: TypeAlias = bytes | EllipticCurvePublicKey  # its public key; as bytes, compressed

CURVES = {1: "sect163k1", 2: "sect283k1"}  # by suite
FOR_EVER = 0xFFFFFFFF  # as a certificate's valid_for


class Certificate:
    """An implicit certificate, whose length tells its suite. What a suite lacks is None.

    It holds no signature, so a forged one gives a public key too: one whose private half nobody
    knows. Only a right MAC or signature proves the certificate.
    """

    def __init__(self, data: "bytes | Certificate") -> None:
        self.data: bytes = data.data if isinstance(data, Certificate) else sized(data)[0]
        fields = CFields()
        status = lib.zigbee_parse(byref(fields), *sized(self.data))
        check(status, f"; it has {len(self.data)}" * (status == _native.ERR_CERTIFICATE_LENGTH))
        self.suite: int = fields.suite
        self.curve = as_curve(CURVES[self.suite])
        self.subject, self.issuer = bytes(fields.subject), bytes(fields.issuer)
        self.reconstruction = bytes(fields.reconstruction)[: 1 + self.curve.field_bytes]
        self.key_agreement = bool(fields.key_usage & _native.ZIGBEE_KEY_AGREEMENT)
        self.digital_signature = bool(fields.key_usage & _native.ZIGBEE_DIGITAL_SIGNATURE)
        second = self.suite == 2
        self.attributes = None if second else bytes(fields.attributes)
        self.serial = bytes(fields.serial) if second else None
        self.valid_from: int | None = fields.valid_from if second else None  # Unix time
        self.valid_for: int | None = fields.valid_for if second else None  # seconds, or FOR_EVER

    def public_key(self, ca: Authority, *, engine: Engine | None = None) -> EllipticCurvePublicKey:
        """The subject's, on `engine`; by default in software, or on that of a key `ca`."""
        return self._public_key(ca, engine, usage=0)

    def check_key(self, ca: Authority, private_key: EllipticCurvePrivateKey) -> None:
        """Raises InputError unless this is the private key that `ca` has certified here."""
        self._require_suite(private_key.curve, "private key")
        if self.public_key(ca, engine=private_key.engine) != private_key.public_key():
            raise InputError(
                "the private key does not belong to the certificate, "
                "or the CA key is not that of its issuer"
            )

    def private_key(
        self, request_key: EllipticCurvePrivateKey, contribution: bytes
    ) -> EllipticCurvePrivateKey:
        """The subject's, from the private half of its request and from what `certify` gave."""
        self._require_suite(request_key.curve, "request")
        key, numbers = Output(), (*request_key._d, *sized(contribution))
        digest = sized(aes_mmo(self.data))
        check(lib.ecqv_private_key(self.curve._handle, *key.arguments, *numbers, *digest))
        return EllipticCurvePrivateKey(self.curve, key.take(), request_key.engine)

    def verify(
        self, ca: Authority, signature: bytes, message: bytes, *, engine: Engine | None = None
    ) -> None:
        """`verify` with the subject's key, if the certificate allows signatures."""
        verify(self._public_key(ca, engine, _native.ZIGBEE_DIGITAL_SIGNATURE), signature, message)

    def __bytes__(self) -> bytes:
        return self.data

    def __eq__(self, other: object) -> bool:
        return self.data == other.data if isinstance(other, Certificate) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.data)

    def __repr__(self) -> str:
        return f"<Certificate of suite {self.suite} for {self.subject.hex()}>"

    def _public_key(
        self, ca: Authority, engine: Engine | None, usage: int
    ) -> EllipticCurvePublicKey:
        engine = engine or (ca.engine if isinstance(ca, EllipticCurvePublicKey) else software())
        point, arguments = CPoint(), (*sized(self.data), *sized(self._authority(ca)))
        with naming_point(self.curve, "the certificate's point", self.reconstruction):
            run(engine, lib.zigbee_public_key, self.curve, point, *arguments, usage, aes())
        return EllipticCurvePublicKey(self.curve, self.curve._finite(point), engine)

    def _authority(self, ca: Authority) -> bytes:
        """Its key, checked and compressed."""
        if not isinstance(ca, EllipticCurvePublicKey):
            data = sized(ca)[0]
            curves = (as_curve(name) for name in CURVES.values())
            curve = next((c for c in curves if len(data) == 1 + c.field_bytes), self.curve)
            self._require_suite(curve, "CA key")
            with naming_point(curve, "the CA key", data):
                ca = EllipticCurvePublicKey(curve, data)
        self._require_suite(ca.curve, "CA key")
        return ca.curve.encode_point(ca.point, compressed=True)

    def _require_suite(self, curve: Curve, what: str) -> None:
        if curve != self.curve:
            raise WrongSuite(
                f"the certificate is of suite {self.suite}, on {self.curve.name}, "
                f"but the {what} is on {curve.name}"
            )


@contextmanager
def naming_point(curve: Curve, what: str, data: bytes) -> Iterator[None]:
    """A call may take several points. If it refuses one, and this one is bad, says so by name."""
    try:
        yield
    except InvalidPoint:
        if len(data) != 1 + curve.field_bytes:
            raise InvalidPoint(
                f"{what} has {len(data)} bytes, "
                f"where a compressed point on {curve.name} has {1 + curve.field_bytes}"
            ) from None
        if data[0] not in (2, 3):
            raise InvalidPoint(f"{what} must begin with 02 or 03, as a compressed point") from None
        try:
            software().decode_point(curve, data)
        except InvalidPoint as error:
            raise type(error)(f"{what}: {error}") from None
        raise
