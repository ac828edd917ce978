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
    PassphraseRequired,
    PointNotInSubgroup,
    PointNotOnCurve,
    Unsupported,
)

__all__ = [
    "CoordinateOutOfRange",
    "Curve",
    "Device",
    "DeviceError",
    "Engine",
    "Error",
    "InputError",
    "InvalidPoint",
    "Method",
    "PassphraseRequired",
    "Point",
    "PointNotInSubgroup",
    "PointNotOnCurve",
    "Product",
    "Software",
    "Timing",
    "Unsupported",
    "backends",
    "curves",
    "open_device",
    "simulator",
    "software",
]
