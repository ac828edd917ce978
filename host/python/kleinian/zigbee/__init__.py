"""Zigbee Smart Energy: certificates, key establishment and signatures, in suites 1 and 2.

All arguments but keys are bytes, as on the wire. An address has eight bytes, the most significant
first. Operations run on the engine of the private key.
"""

from .authority import certify, issue
from .certificate import FOR_EVER, Certificate
from .errors import (
    InvalidCertificate,
    OwnCertificate,
    WrongCertificateLength,
    WrongIssuer,
    WrongKeyUsage,
    WrongMac,
    WrongSubject,
    WrongSuite,
)
from .establishment import KeyEstablishment, Keys, derive_keys
from .signatures import aes_mmo, sign, verify

__all__ = [
    "FOR_EVER",
    "Certificate",
    "InvalidCertificate",
    "KeyEstablishment",
    "Keys",
    "OwnCertificate",
    "WrongCertificateLength",
    "WrongIssuer",
    "WrongKeyUsage",
    "WrongMac",
    "WrongSubject",
    "WrongSuite",
    "aes_mmo",
    "certify",
    "derive_keys",
    "issue",
    "sign",
    "verify",
]
