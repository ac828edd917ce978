"""Writes a key in the encoding and the format that pyca/cryptography's options name."""

from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    KeySerializationEncryption,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from . import keyfile, pem
from .curve import Curve, Point
from .errors import Unsupported, require_type


def public_bytes(curve: Curve, point: Point, encoding: Encoding, format: PublicFormat) -> bytes:
    require_type(encoding, Encoding, "encoding")
    require_type(format, PublicFormat, "format")
    compressed = format is PublicFormat.CompressedPoint
    if encoding is Encoding.X962 and (compressed or format is PublicFormat.UncompressedPoint):
        return curve.encode_point(point, compressed)
    if format is not PublicFormat.SubjectPublicKeyInfo:
        raise Unsupported("the format must be SubjectPublicKeyInfo, or a point with X962")
    return _armour(encoding, "PUBLIC KEY", keyfile.write_public(curve, curve.encode_point(point)))


def private_bytes(
    curve: Curve,
    private: bytes,
    point: Point,
    encoding: Encoding,
    format: PrivateFormat,
    encryption: KeySerializationEncryption,
) -> bytes:
    require_type(encoding, Encoding, "encoding")
    require_type(format, PrivateFormat, "format")
    require_type(encryption, KeySerializationEncryption, "encryption algorithm")
    if format is PrivateFormat.PKCS8:
        label, write = "PRIVATE KEY", keyfile.write_pkcs8
    elif format is PrivateFormat.TraditionalOpenSSL:
        label, write = "EC PRIVATE KEY", keyfile.write_sec1
    else:
        raise Unsupported("the format must be PKCS8 or TraditionalOpenSSL")
    der = write(curve, private, curve.encode_point(point))
    if isinstance(encryption, NoEncryption):
        return _armour(encoding, label, der)
    if not isinstance(encryption, BestAvailableEncryption):
        raise Unsupported("the encryption must be NoEncryption or BestAvailableEncryption")
    from .encryption import encrypt_pem, encrypt_pkcs8  # slow to import

    if format is PrivateFormat.PKCS8:
        return _armour(encoding, f"ENCRYPTED {label}", encrypt_pkcs8(der, encryption.password))
    if encoding is not Encoding.PEM:
        raise Unsupported("TraditionalOpenSSL is encrypted only in PEM; PKCS8 also is in DER")
    headers, content = encrypt_pem(der, encryption.password)
    return pem.write_block(label, content, headers)


def _armour(encoding: Encoding, label: str, der: bytes) -> bytes:
    if encoding not in (Encoding.PEM, Encoding.DER):
        raise Unsupported("the encoding must be PEM or DER")
    return pem.write_block(label, der) if encoding is Encoding.PEM else der
