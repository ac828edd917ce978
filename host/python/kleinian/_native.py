"""The C library's constants, types and prototypes, for ctypes."""

import ctypes
import os
import re
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_uint, c_uint32, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from . import errors

_SONAME = "libkleinian.so.1"
_PACKAGE = Path(__file__).resolve().parent
_IN_WHEEL = (_PACKAGE / _SONAME).exists()  # and otherwise in a checkout


def _read_constants() -> dict[str, int]:
    """The decimal constants of the C headers: enumerators, macros and rows of the statuses."""
    folder = (_PACKAGE if _IN_WHEEL else _PACKAGE.parents[1]) / "include/kleinian"
    headers = "".join(path.read_text("utf-8") for path in folder.glob("*.h"))
    found = re.findall(r"KLN_(\w+)(?: =|,)? (\d+)(?=,|\n| +/\*| })", headers)
    return {name: int(value) for name, value in found}


# KLN_ERR_METHOD is `ERR_METHOD` in this module, and so on.
CONSTANTS = _read_constants()
globals().update(CONSTANTS)
if TYPE_CHECKING:

    def __getattr__(name: str) -> int: ...


MAX_FIELD_BYTES = CONSTANTS["MAX_FIELD_BYTES"]

# The statuses come in groups. Each exception serves from its status up to the next one here.
_EXCEPTIONS: dict[str, type[errors.Error]] = {
    "ERR_ARGUMENT": errors.InputError,
    "ERR_POINT_LENGTH": errors.InvalidPoint,
    "ERR_RANGE": errors.CoordinateOutOfRange,
    "ERR_OFF_CURVE": errors.PointNotOnCurve,
    "ERR_SUBGROUP": errors.PointNotInSubgroup,
    "ERR_INFINITY": errors.InvalidPoint,
    "ERR_METHOD": errors.Unsupported,
    "ERR_KEY": errors.InputError,
    "ERR_SLOT_NUMBER": errors.SlotError,
    "ERR_SLOT_EMPTY": errors.SlotEmpty,
    "ERR_SLOT_LOCKED": errors.SlotLocked,
    "ERR_SLOT_USE": errors.WrongUse,
    "ERR_SLOT_CHANGED": errors.SlotChanged,
    "ERR_SLOTS_FULL": errors.SlotError,
    "ERR_NO_ENTROPY": errors.NoEntropy,
    "ERR_DETERMINISTIC": errors.Unsupported,
    "ERR_TIMEOUT": errors.DeviceError,
}


class CPoint(ctypes.Structure):
    _fields_ = [
        ("x", c_uint32 * (MAX_FIELD_BYTES // 4)),
        ("y", c_uint32 * (MAX_FIELD_BYTES // 4)),
        ("infinity", c_uint32),
        ("checked", c_uint32),
    ]


class CDeviceInfo(ctypes.Structure):
    _fields_ = [
        ("curve", ctypes.c_char * 16),
        *((name, c_uint32) for name in ("version", "commands", "depth", "profile")),
    ]


class CTiming(ctypes.Structure):
    _fields_ = [(name, c_uint32) for name in ("engine_cycles", "latency_cycles", "finished_at")]


class CSlotState(ctypes.Structure):
    _fields_ = [("origin", ctypes.c_uint8), ("uses", ctypes.c_uint8), ("locked", c_bool)]


class CSlots(ctypes.Structure):
    _fields_ = [
        ("count", c_uint32),
        ("has_entropy", c_bool),
        ("slot", CSlotState * CONSTANTS["MAX_SLOTS"]),
    ]


class CSlotKey(ctypes.Structure):
    _fields_ = [("slot", c_uint32), ("public_key", CPoint)]


class CBatchPart(ctypes.Structure):
    _fields_ = [("queue", c_size_t), ("answers", c_size_t), ("timings", POINTER(CTiming))]


class CBenchRun(ctypes.Structure):
    _fields_ = [
        ("seed", c_uint32),
        ("count", c_uint32),
        ("points", POINTER(CPoint)),
        ("point_count", c_size_t),
    ]


class CBenchState(ctypes.Structure):
    _fields_ = [(name, c_uint32) for name in ("results", "checksum", "cycles", "generator")]


DigestFunction = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p, c_void_p, c_size_t)


class CHash(ctypes.Structure):
    _fields_ = [
        ("digest", DigestFunction),
        ("context", c_void_p),
        ("size", c_size_t),
        ("block_size", c_size_t),
    ]


_HANDLE, _POINT, _STATUS = c_void_p, POINTER(CPoint), c_int
_ON = (_HANDLE, _HANDLE)  # an engine and a curve
_ARRAY = c_void_p  # of points or statuses
_KEY = POINTER(CSlotKey)
_IN = (c_char_p, c_size_t)
_OUT = (c_char_p, POINTER(c_size_t))
_PART, _RUN, _STATE = POINTER(CBatchPart), POINTER(CBenchRun), POINTER(CBenchState)

# Each function's result, and then its arguments.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "status_string": (c_char_p, _STATUS),
    "curve_by_name": (_HANDLE, c_char_p),
    "curve_at": (_HANDLE, c_size_t),
    "curve_name": (c_char_p, _HANDLE),
    "curve_nist_name": (c_char_p, _HANDLE),
    "curve_oid": (c_char_p, _HANDLE),
    "curve_degree": (c_uint, _HANDLE),
    "curve_field_bytes": (c_size_t, _HANDLE),
    "curve_order_bytes": (c_size_t, _HANDLE),
    "curve_order": (c_void_p, _HANDLE),
    "curve_cofactor": (c_uint64, _HANDLE),
    "curve_is_koblitz": (c_bool, _HANDLE),
    "curve_generator": (_POINT, _HANDLE),
    "point_encode": (_STATUS, _HANDLE, *_OUT, _POINT, c_bool),
    "software": (_HANDLE,),
    "backend_by_name": (_HANDLE, c_char_p),
    "backend_at": (_HANDLE, c_size_t),
    "engine_name": (c_char_p, _HANDLE),
    "method_at": (c_char_p, *_ON, c_size_t, POINTER(c_uint)),
    "mul_method": (_STATUS, *_ON, _POINT, *_IN, _POINT, c_char_p),
    "mul_base_method": (_STATUS, *_ON, _POINT, *_IN, c_char_p),
    "mul_batch": (_STATUS, *_ON, _ARRAY, _ARRAY, *_IN, _ARRAY, c_size_t, c_char_p),
    "double_mul_method": (_STATUS, *_ON, _POINT, *_IN, _POINT, *_IN, _POINT, c_char_p),
    "mul_tau": (_STATUS, *_ON, _POINT, c_char_p, *_IN, _POINT, c_char_p),
    "add": (_STATUS, *_ON, _POINT, _POINT, _POINT),
    "point_check": (_STATUS, *_ON, _POINT),
    "point_decode_on": (_STATUS, *_ON, _POINT, *_IN),
    "field_mul": (_STATUS, *_ON, c_char_p, c_char_p, c_char_p),
    "field_square": (_STATUS, *_ON, c_char_p, c_char_p, c_uint),
    "field_invert": (_STATUS, *_ON, c_char_p, c_char_p),
    "system_hash": (POINTER(CHash), c_char_p),
    "system_random": (_HANDLE,),
    "keygen": (_STATUS, *_ON, *_OUT, _POINT, _HANDLE),
    "public_key": (_STATUS, *_ON, _POINT, *_IN),
    "private_key_check": (_STATUS, _HANDLE, *_IN),
    "ecdh": (_STATUS, *_ON, *_OUT, *_IN, _POINT, c_uint),
    "ecdh_batch": (_STATUS, *_ON, *_OUT, _ARRAY, *_IN, _ARRAY, c_size_t, c_uint),
    "ecmqv": (_STATUS, *_ON, *_OUT, *_IN, *_IN, _POINT, _POINT, _POINT, c_uint),
    "ecdsa_sign": (_STATUS, *_ON, *_OUT, *_IN, *_IN, POINTER(CHash)),
    "ecdsa_sign_randomized": (_STATUS, *_ON, *_OUT, *_IN, *_IN, POINTER(CHash), _HANDLE),
    "ecdsa_verify": (_STATUS, *_ON, *_IN, _POINT, *_IN),
    "ecdsa_verify_batch": (_STATUS, *_ON, _ARRAY, *_IN, _ARRAY, *_IN, c_size_t),
    "ecqv_public_key": (_STATUS, *_ON, _POINT, _POINT, _POINT, *_IN),
    "ecqv_private_key": (_STATUS, _HANDLE, *_OUT, *_IN, *_IN, *_IN),
    "system_aes": (_HANDLE,),
    "mmo_start": (None, c_void_p, _HANDLE),
    "mmo_update": (None, c_void_p, *_IN),
    "mmo_finish": (_STATUS, c_void_p, c_void_p),
    "zigbee_parse": (_STATUS, c_void_p, *_IN),
    "zigbee_public_key": (_STATUS, *_ON, _POINT, *_IN, *_IN, c_uint, _HANDLE),
    "zigbee_issue": (_STATUS, *_ON, *_OUT, *_OUT, c_void_p, _POINT, *_IN, _HANDLE, _HANDLE),
    "zigbee_start": (_STATUS, *_ON, c_void_p, *_OUT, c_int, c_void_p, _HANDLE),
    "zigbee_start_with_key": (_STATUS, *_ON, c_void_p, *_OUT, c_int, c_void_p, *_IN),
    "zigbee_receive": (_STATUS, *_ON, c_void_p, c_void_p, *_IN, *_IN, c_char_p),
    "zigbee_confirm": (_STATUS, c_void_p, c_void_p, *_IN),
    "zigbee_derive": (_STATUS, _HANDLE, c_void_p, c_char_p, c_void_p, c_void_p, _HANDLE),
    "zigbee_use_slot": (_STATUS, c_void_p, _KEY),
    "slots_describe": (_STATUS, _HANDLE, POINTER(CSlots)),
    "slot_generate": (_STATUS, *_ON, _KEY, c_uint, c_uint, _HANDLE),
    "slot_load": (_STATUS, *_ON, _KEY, c_uint, c_uint, *_IN),
    "slot_open": (_STATUS, *_ON, _KEY, c_uint),
    "slot_erase": (_STATUS, *_ON, c_uint),
    "slot_lock": (_STATUS, *_ON, c_uint),
    "slot_sign": (_STATUS, *_ON, *_OUT, _KEY, *_IN),
    "slot_sign_randomized": (_STATUS, *_ON, *_OUT, _KEY, *_IN, _HANDLE),
    "slot_ecdh": (_STATUS, *_ON, *_OUT, _KEY, _POINT, c_uint),
    "slot_ecmqv": (_STATUS, *_ON, *_OUT, _KEY, _KEY, _POINT, _POINT, c_uint),
    "slot_ecmqv_with_key": (_STATUS, *_ON, *_OUT, _KEY, *_IN, _POINT, _POINT, c_uint),
    "device_open": (_STATUS, POINTER(_HANDLE), c_char_p, c_char_p, c_size_t),
    "device_close": (None, _HANDLE),
    "device_engine": (_HANDLE, _HANDLE),
    "device_describe": (POINTER(CDeviceInfo), _HANDLE),
    "device_mul_batch": (_STATUS, *_ON, _ARRAY, _ARRAY, *_IN, _ARRAY, c_size_t, c_char_p, _PART),
    "device_double_mul_batch": (_STATUS, *_ON, *[_ARRAY] * 3, *_IN, _ARRAY, c_size_t, _PART),
    "device_pending": (c_size_t, _HANDLE),
    "device_adopt": (_STATUS, _HANDLE),
    "device_abort": (_STATUS, _HANDLE),
    "bench_start": (_STATUS, _HANDLE, _RUN),
    "bench_look": (_STATUS, _HANDLE, _STATE),
    "bench_replay": (_STATUS, *_ON, _STATE, _RUN, c_uint32),
}


def binary_directory() -> Path:
    """A wheel has the C library inside the package, and a checkout has it in build/host."""
    return _PACKAGE if _IN_WHEEL else _PACKAGE.parents[2] / "build/host"


@cache
def _library() -> ctypes.CDLL:
    path = os.environ.get("KLEINIAN_LIBRARY") or binary_directory() / _SONAME
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        remedy = "in a checkout, `make library` builds it"
        raise errors.Error(f"the C library did not load: {error}; {remedy}") from None


class _Functions:
    """`lib.add` is kln_add. The library is loaded by the first call."""

    def __getattr__(self, name: str) -> Any:
        if name not in _PROTOTYPES:
            raise AttributeError(name)
        function = _library()[f"kln_{name}"]
        function.restype, *function.argtypes = _PROTOTYPES[name]
        setattr(self, name, function)
        return function


lib = _Functions()


def exception(status: int) -> errors.Error:
    kinds = [kind for first, kind in _EXCEPTIONS.items() if CONSTANTS[first] <= status]
    return kinds[-1](lib.status_string(status).decode())


def check(status: int) -> None:
    if status:
        raise exception(status)


def statuses(count: int) -> "ctypes.Array[c_int]":
    """For a batch call to fill in. One that it leaves alone must not read as success."""
    return (c_int * count).from_buffer_copy(bytes(c_int(CONSTANTS["ERR_ARGUMENT"])) * count)


def c_name(name: str) -> bytes:
    """A name for C, where a zero byte would cut it short."""
    return name.replace("\0", "?").encode(errors="replace")


_OUTPUT_BYTES = 1 + 2 * MAX_FIELD_BYTES
_OutputBuffer, _BLANK = ctypes.c_char * _OUTPUT_BYTES, bytes(_OUTPUT_BYTES)


class Output:
    """A buffer and its length, to pass as `*output.arguments`."""

    __slots__ = ("arguments",)

    def __init__(self) -> None:
        self.arguments = (_OutputBuffer(), c_size_t(_OUTPUT_BYTES))

    def take(self) -> bytes:
        buffer, length = self.arguments
        value = buffer[: length.value]
        buffer.raw = _BLANK
        return cast(bytes, value)
