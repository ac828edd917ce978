"""The structs of kleinian/zigbee.h, an AES for its callback, and its statuses as exceptions."""

import ctypes
from ctypes import c_bool, c_char_p, c_size_t, c_uint8, c_uint32, c_uint64, c_void_p
from functools import cache
from typing import Any

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from .. import _native
from .._native import CPoint, lib
from ..curve import Curve
from ..engine import Engine
from ..errors import InputError
from . import errors

AES_BYTES = _native.AES_BYTES
Block = c_uint8 * AES_BYTES
Address = c_uint8 * _native.ZIGBEE_ADDRESS_BYTES
_POINT_BYTES = _native.ZIGBEE_MAX_POINT_BYTES

_REFUSALS: dict[int, type[InputError]] = {
    _native.ERR_CERTIFICATE_LENGTH: errors.WrongCertificateLength,
    _native.ERR_CERTIFICATE_FORMAT: errors.InvalidCertificate,
    _native.ERR_SUITE: errors.WrongSuite,
    _native.ERR_ISSUER: errors.WrongIssuer,
    _native.ERR_SUBJECT: errors.WrongSubject,
    _native.ERR_OWN_CERTIFICATE: errors.OwnCertificate,
    _native.ERR_KEY_USAGE: errors.WrongKeyUsage,
    _native.ERR_MAC: errors.WrongMac,
}

_Encrypt = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p, c_void_p, c_void_p)


class CAes(ctypes.Structure):
    _fields_ = [("encrypt", _Encrypt), ("context", c_void_p)]


class CMmo(ctypes.Structure):
    _fields_ = [
        ("aes", c_void_p),
        ("state", Block),
        ("block", Block),
        ("length", c_uint32),
        ("status", ctypes.c_int),
    ]


class CFields(ctypes.Structure):
    _fields_ = [
        ("valid_from", c_uint64),
        ("valid_for", c_uint32),
        ("subject", Address),
        ("issuer", Address),
        ("serial", c_uint8 * 8),
        ("attributes", c_uint8 * 10),
        ("key_usage", c_uint8),
        ("suite", c_uint8),
        ("reconstruction", c_uint8 * _POINT_BYTES),
    ]


class CIdentity(ctypes.Structure):
    _fields_ = [
        ("aes", c_void_p),
        ("certificate", c_char_p),
        ("certificate_len", c_size_t),
        ("ca", c_char_p),
        ("ca_len", c_size_t),
        ("issuer", c_char_p),
        ("private_key", c_char_p),
        ("private_key_len", c_size_t),
        ("mqv", c_void_p),
        ("mqv_context", c_void_p),
    ]


class CKeys(ctypes.Structure):
    _fields_ = [("mac_key", Block), ("link_key", Block), ("mac", Block * 2)]


class CParty(ctypes.Structure):
    _fields_ = [("subject", Address), ("ephemeral_data", c_uint8 * _POINT_BYTES)]


class CExchange(ctypes.Structure):
    _fields_ = [
        ("identity", c_void_p),
        ("ephemeral_public", CPoint),
        ("ephemeral_d", c_uint8 * (_POINT_BYTES - 1)),
        ("parties", CParty * 2),
        ("peer_mac", Block),
        ("link_key", Block),
        ("role", c_uint8),
        ("step", c_uint8),
        ("reserved", c_size_t * 4),
    ]


def wipe(struct: "ctypes.Structure | ctypes.Array[c_uint8]") -> None:
    ctypes.memset(ctypes.byref(struct), 0, ctypes.sizeof(struct))


def _encrypt(_context: int, out: int, key: int, block: int) -> bool:
    try:
        cipher = Cipher(algorithms.AES(ctypes.string_at(key, AES_BYTES)), modes.ECB())
        encrypted = cipher.encryptor().update(ctypes.string_at(block, AES_BYTES))
        ctypes.memmove(out, encrypted, AES_BYTES)
    except BaseException:  # ctypes would drop it, and C would go on with garbage
        return False
    return True


_PYCA_AES = CAes(_Encrypt(_encrypt), None)


@cache
def aes() -> int:
    """The address of a kln_aes. libcrypto's is many times quicker, but a system may lack it."""
    return int(lib.system_aes() or ctypes.addressof(_PYCA_AES))


def sized(data: bytes) -> tuple[bytes, int]:
    data = bytes(memoryview(data))  # bytes(5) would be five zeros
    return data, len(data)


def exactly(data: bytes, what: str, length: int = _native.ZIGBEE_ADDRESS_BYTES) -> bytes:
    data, found = sized(data)
    if found != length:
        raise InputError(f"the {what} must have {length} bytes, not {found}")
    return data


def check(status: int, detail: str = "") -> None:
    if status in _REFUSALS:
        raise _REFUSALS[status](f"{_native.exception(status)}{detail}")
    _native.check(status)


def run(engine: Engine, function: Any, curve: Curve, *arguments: object) -> None:
    status = engine._invoke(function, curve, *arguments)
    if status in _REFUSALS:
        check(status)
    engine._check(status, curve)
