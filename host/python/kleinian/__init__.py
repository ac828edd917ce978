"""Scalar multiplication, ECDH and ECDSA on binary elliptic curves.

Keys are in `kleinian.ec`, and their files in `kleinian.serialization`.
"""

from .curve import Curve, Point, curves
from .device import Device, open_device, simulator
from .engine import Engine, Method, Product, Software, Timing, backends, software
from .errors import (
    CoordinateOutOfRange,
    DeviceError,
    Error,
    InputError,
    InvalidPoint,
    KeyStaysInCore,
    NoEntropy,
    PassphraseRequired,
    PointNotInSubgroup,
    PointNotOnCurve,
    SlotChanged,
    SlotEmpty,
    SlotError,
    SlotLocked,
    Unsupported,
    WrongUse,
)
from .slots import Slot

__all__ = [
    "CoordinateOutOfRange",
    "Curve",
    "Device",
    "DeviceError",
    "Engine",
    "Error",
    "InputError",
    "InvalidPoint",
    "KeyStaysInCore",
    "Method",
    "NoEntropy",
    "PassphraseRequired",
    "Point",
    "PointNotInSubgroup",
    "PointNotOnCurve",
    "Product",
    "Slot",
    "SlotChanged",
    "SlotEmpty",
    "SlotError",
    "SlotLocked",
    "Software",
    "Timing",
    "Unsupported",
    "WrongUse",
    "backends",
    "curves",
    "open_device",
    "simulator",
    "software",
]
