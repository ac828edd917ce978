"""The hash AES-MMO, and ECDSA with it."""

from ctypes import byref

from .. import ec
from .._native import lib
from ..ec import EllipticCurvePrivateKey, EllipticCurvePublicKey
from ..errors import InputError
from ..signatures import signature_from_raw, signature_to_raw
from ._binding import AES_BYTES, Block, CMmo, aes, check, sized


def aes_mmo(data: bytes) -> bytes:
    """Zigbee's hash, of 16 bytes."""
    state, digest = CMmo(), Block()
    lib.mmo_start(byref(state), aes())
    lib.mmo_update(byref(state), *sized(data))
    check(lib.mmo_finish(byref(state), digest))
    return bytes(digest)


def sign(private_key: EllipticCurvePrivateKey, message: bytes) -> bytes:
    """ECDSA over the message's AES-MMO digest. The signature is r and then s."""
    signature = private_key.sign(aes_mmo(message), ec.ECDSA(ec.RawDigest(AES_BYTES)))
    return signature_to_raw(private_key.curve, signature)


def verify(public_key: EllipticCurvePublicKey, signature: bytes, message: bytes) -> None:
    """Raises ec.InvalidSignature unless this is a signature of the kind that `sign` makes."""
    try:
        der = signature_from_raw(public_key.curve, signature)
    except InputError as error:
        raise ec.InvalidSignature(str(error)) from None
    public_key.verify(der, aes_mmo(message), ec.ECDSA(ec.RawDigest(AES_BYTES)))
