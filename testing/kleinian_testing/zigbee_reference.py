"""Zigbee Smart Energy as its standard writes it, on the affine model and pyca's AES.

It shares no code with the library. `exchange` has the shape of the public vector file."""

from random import Random
from typing import Any

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from kleinian_model.curve import Curve
from kleinian_model.curves import curve_by_name

CURVES = {1: "sect163k1", 2: "sect283k1"}
ROLES = ("initiator", "responder")
ISSUER = b"OWNTESTC"


def aes(key: bytes, block: bytes) -> bytes:
    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(block)


def _xor(a: bytes, b: bytes) -> bytes:
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def mmo(message: bytes) -> bytes:
    bits = 8 * len(message)
    ending = bits.to_bytes(2) if bits < 1 << 16 else bits.to_bytes(4) + bytes(2)
    padded = message + b"\x80" + bytes(-(len(message) + 1 + len(ending)) % 16) + ending
    state = bytes(16)
    for start in range(0, len(padded), 16):
        state = _xor(aes(state, padded[start : start + 16]), padded[start : start + 16])
    return state


def hmac(key: bytes, message: bytes) -> bytes:
    return mmo(_xor(key, b"\x5c" * 16) + mmo(_xor(key, b"\x36" * 16) + message))


def compressed(curve: Curve, k: int) -> bytes:
    """kG."""
    x, y = curve.multiply(k, curve.generator) or (0, 0)
    return bytes([2 | curve.field.div(y, x) & 1]) + x.to_bytes(curve.field.byte_length)


def _party(suite: int, ca: int, subject: bytes, rng: Random) -> dict[str, bytes]:
    curve = curve_by_name(CURVES[suite])
    k, ephemeral = (rng.randrange(1, curve.order) for _ in range(2))
    point = compressed(curve, k)
    if suite == 1:
        certificate = point + subject + ISSUER + b"\x01\x09" + bytes(8)
    else:
        validity = (1_700_000_000).to_bytes(5) + (86_400).to_bytes(4)
        certificate = b"\0SERIALNO\x0d\x08" + ISSUER + validity + subject + b"\x88" + point
    private = (int.from_bytes(mmo(certificate)) * k + ca) % curve.order
    return {
        "subject": subject,
        "certificate": certificate,
        "private": private.to_bytes(curve.field.byte_length),
        "public": compressed(curve, private),
        "ephemeral_private": ephemeral.to_bytes(curve.field.byte_length),
        "ephemeral_public": compressed(curve, ephemeral),
    }


def _implicit_signature(curve: Curve, party: dict[str, bytes]) -> int:
    half = 1 << (curve.order.bit_length() + 1) // 2
    weight = int.from_bytes(party["ephemeral_public"]) % half + half
    return int.from_bytes(party["ephemeral_private"]) + weight * int.from_bytes(party["private"])


def exchange(suite: int, seed: int = 1) -> dict[str, Any]:
    """Every value of one key establishment. Z comes from all four private keys at once."""
    curve, rng = curve_by_name(CURVES[suite]), Random(seed)
    ca = rng.randrange(1, curve.order)
    u, v = (_party(suite, ca, rng.randbytes(8), rng) for _ in ROLES)
    product = curve.cofactor * _implicit_signature(curve, u) * _implicit_signature(curve, v)
    secret = compressed(curve, product % curve.order)[1:]
    mac_key = mmo(secret + (1).to_bytes(4))

    def mac(tag: bytes, a: dict[str, bytes], b: dict[str, bytes]) -> bytes:
        points = a["ephemeral_public"] + b["ephemeral_public"]
        return hmac(mac_key, tag + a["subject"] + b["subject"] + points)

    return {
        "curve": curve.name,
        "ca_public": compressed(curve, ca),
        "initiator": u,
        "responder": v,
        "Z": secret,
        "MacKey": mac_key,
        "KeyData": mmo(secret + (2).to_bytes(4)),
        "MACU": mac(b"\2", u, v),
        "MACV": mac(b"\3", v, u),
    }
