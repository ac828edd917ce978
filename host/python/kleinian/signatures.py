"""ECDSA signatures, between DER and the bare numbers r and s."""

from . import asn1, raw
from .curve import Curve, as_curve
from .errors import InputError
from .raw import ByteOrder


def encode_dss_signature(r: int, s: int) -> bytes:
    return bytes(asn1.Signature({"r": r, "s": s}).dump())


def decode_dss_signature(signature: bytes) -> tuple[int, int]:
    """Takes DER alone, so that a signature has one encoding."""
    with asn1.parsing("signature"):
        numbers = asn1.Signature.load(bytes(signature), strict=True)
        r, s = numbers["r"].native, numbers["s"].native
    if r < 0 or s < 0 or encode_dss_signature(r, s) != signature:
        raise InputError("the signature is damaged: it is not valid DER")
    return r, s


def signature_to_raw(
    curve: Curve | str, signature: bytes, byteorder: ByteOrder = "big", width: int | None = None
) -> bytes:
    """r and then s, at the width of n unless told."""
    curve, numbers = as_curve(curve), decode_dss_signature(signature)
    if not all(0 < number < curve.order for number in numbers):
        raise InputError(f"the signature is malformed: r or s is out of range for {curve.name}")
    return raw.join(numbers, curve.order_bytes, width, byteorder)


def signature_from_raw(curve: Curve | str, data: bytes, byteorder: ByteOrder = "big") -> bytes:
    """DER from r and then s, at the width of n, of the field, or padded further."""
    least = as_curve(curve).order_bytes
    return encode_dss_signature(*raw.split_pair(data, least, byteorder, "signature"))
