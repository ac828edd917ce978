"""A certificate authority, for tests."""

from ctypes import byref
from typing import Any

from .. import _native
from .._native import Output, lib
from ..ec import EllipticCurvePrivateKey, EllipticCurvePublicKey, generate_private_key
from ..errors import InputError
from ._binding import CFields, aes, exactly, run
from .certificate import CURVES, FOR_EVER, Certificate
from .errors import WrongSuite

_SMART_ENERGY_PROFILE = bytes.fromhex("0109")


def certify(
    ca_key: EllipticCurvePrivateKey,
    request: EllipticCurvePublicKey,
    subject: bytes,
    issuer: bytes,
    *,
    attributes: bytes | None = None,
    serial: bytes | None = None,
    valid_from: int | None = None,
    valid_for: int | None = None,
    key_agreement: bool = True,
    digital_signature: bool = True,
) -> tuple[Certificate, bytes]:
    """Acts as an authority, for tests. Gives a certificate for the holder of `request`, and the
    contribution that it needs for Certificate.private_key. The curve of the keys sets the suite."""
    curve = ca_key.curve
    if curve.name not in CURVES.values():
        raise WrongSuite(f"the CA key is on {curve.name}; the suites use K-163 and K-283")
    fields = CFields(
        subject=tuple(exactly(subject, "subject")), issuer=tuple(exactly(issuer, "issuer"))
    )
    if curve.name == CURVES[1]:
        if (serial, valid_from, valid_for) != (None,) * 3 or not key_agreement & digital_signature:
            raise InputError("suite 1 has no serial number, time of validity or key usage")
        attributes = _SMART_ENERGY_PROFILE + bytes(8) if attributes is None else attributes
        fields.attributes = tuple(exactly(attributes, "attributes", 10))
    else:
        if attributes is not None:
            raise InputError("suite 2 has no attributes")
        fields.serial = tuple(exactly(bytes(8) if serial is None else serial, "serial number"))
        fields.valid_from = _within(valid_from or 0, "start of validity", bits=40)
        fields.valid_for = _within(
            FOR_EVER if valid_for is None else valid_for, "validity", bits=32
        )
        fields.key_usage = _native.ZIGBEE_KEY_AGREEMENT * key_agreement
        fields.key_usage |= _native.ZIGBEE_DIGITAL_SIGNATURE * digital_signature
    certificate, contribution = Output(), Output()
    outputs = (*certificate.arguments, *contribution.arguments)
    inputs = (byref(fields), request._c_point(curve), *ca_key._d, aes(), lib.system_random())
    run(ca_key.engine, lib.zigbee_issue, curve, *outputs, *inputs)
    return Certificate(certificate.take()), contribution.take()


def issue(
    ca_key: EllipticCurvePrivateKey, subject: bytes, issuer: bytes, **fields: Any
) -> tuple[Certificate, EllipticCurvePrivateKey]:
    """A test certificate with its private key. `fields` are those of `certify`."""
    request = generate_private_key(ca_key.curve).on(ca_key.engine)
    certificate, contribution = certify(ca_key, request.public_key(), subject, issuer, **fields)
    key = certificate.private_key(request, contribution)
    certificate.check_key(ca_key.public_key(), key)
    return certificate, key


def _within(seconds: int, what: str, bits: int) -> int:
    if not 0 <= seconds < 1 << bits:
        raise InputError(f"the {what} must be from 0 to 2^{bits} - 1 seconds")
    return seconds
