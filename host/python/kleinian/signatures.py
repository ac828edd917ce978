"""ECDSA signatures, between DER and the bare numbers r and s."""

from cryptography.hazmat.primitives.asymmetric import utils
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature

from . import raw
from .curve import AnyCurve, as_curve
from .errors import InputError
from .raw import ByteOrder

__all__ = ["decode_dss_signature", "encode_dss_signature", "signature_from_raw", "signature_to_raw"]

MAX_SIGNATURE = 153  # two numbers of 72 bytes, each with a sign byte, and three headers


def decode_dss_signature(signature: bytes) -> tuple[int, int]:
    """Takes DER alone, so that a signature has one encoding."""
    try:
        return utils.decode_dss_signature(bytes(memoryview(signature)))
    except ValueError:
        raise InputError("the signature is damaged: it is not valid DER") from None


def signature_to_raw(
    curve: AnyCurve, signature: bytes, byteorder: ByteOrder = "big", width: int | None = None
) -> bytes:
    """r and then s, at the width of n unless told."""
    curve = as_curve(curve)
    if len(signature) > MAX_SIGNATURE:
        raise InputError(f"the signature is malformed: it is longer than {MAX_SIGNATURE} bytes")
    r, s = numbers = decode_dss_signature(signature)
    if not (0 < r < curve.order and 0 < s < curve.order):
        raise InputError(f"the signature is malformed: r or s is out of range for {curve.name}")
    if width is None:
        return r.to_bytes(curve.order_bytes, byteorder) + s.to_bytes(curve.order_bytes, byteorder)
    return raw.join(numbers, curve.order_bytes, width, byteorder)


def signature_from_raw(curve: AnyCurve, data: bytes, byteorder: ByteOrder = "big") -> bytes:
    """DER from r and then s, at the width of n, of the field, or padded further."""
    least = as_curve(curve).order_bytes
    return encode_dss_signature(*raw.split_pair(data, least, byteorder, "signature"))
