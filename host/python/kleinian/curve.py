"""Curves, as the C library knows them, and their points."""

import ctypes
import struct
from functools import lru_cache
from itertools import count, takewhile
from typing import NamedTuple, Protocol, TypeAlias

from ._native import MAX_FIELD_BYTES, CPoint, Output, c_name, check, lib
from .errors import CoordinateOutOfRange, InputError, Unsupported, WrongType

Scalar: TypeAlias = int | bytes  # bytes are big-endian

# Looked up once. Point(x, y) would take twice as long as _new_tuple.
_c_point, _number, _new_tuple = CPoint.from_buffer_copy, int.from_bytes, tuple.__new__


class Point(NamedTuple):
    """A finite point, in polynomial basis. The point at infinity is None."""

    x: int
    y: int


class Named(Protocol):
    """A Curve, or one of pyca/cryptography's objects for a curve."""

    @property
    def name(self) -> str: ...


AnyCurve: TypeAlias = Named | str


class Curve:
    """A curve by any of its names, in any letter case, or its OID: sect163k1, K-163, k163, ..."""

    def __init__(self, name: str) -> None:
        handle = lib.curve_by_name(c_name(name.strip()))
        if not handle:
            known = ", ".join(curve.name for curve in curves())
            raise Unsupported(f"unknown curve {name!r}; the curves are {known}")
        self._handle: int = handle
        self.name: str = lib.curve_name(handle).decode()
        self.nist_name: str | None = (lib.curve_nist_name(handle) or b"").decode() or None
        self.oid: str | None = (lib.curve_oid(handle) or b"").decode() or None
        self.degree: int = lib.curve_degree(handle)
        self.field_bytes: int = lib.curve_field_bytes(handle)
        self.order_bytes: int = lib.curve_order_bytes(handle)
        self.order = int.from_bytes(ctypes.string_at(lib.curve_order(handle), self.order_bytes))
        self.cofactor: int = lib.curve_cofactor(handle)
        self.is_koblitz: bool = lib.curve_is_koblitz(handle)
        # A CPoint as x, y and infinity. The package runs on little-endian processors alone.
        coordinate = f"{self.field_bytes}s{MAX_FIELD_BYTES - self.field_bytes}x"
        self._layout = struct.Struct(f"<{coordinate}{coordinate}I4x")
        self.generator = self._finite(lib.curve_generator(handle).contents)

    @property
    def key_size(self) -> int:
        """As in pyca/cryptography: the field's degree, but 570 on B-571."""
        return 570 if self.name == "sect571r1" else self.degree

    @property
    def group_order(self) -> int:
        """`order`, by its name in pyca/cryptography."""
        return self.order

    def encode_point(self, point: tuple[int, int] | None, compressed: bool = False) -> bytes:
        """The SEC 1 encoding. Engine.decode_point reads it."""
        output = Output()
        check(lib.point_encode(self._handle, *output.arguments, self._to_c(point), compressed))
        return output.take()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"Curve({self.name!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return Curve, (self.name,)  # the handle is an address in this process

    def _scalar(self, k: Scalar) -> tuple[bytes, int]:
        """A scalar and its length, for C. Every integer gets the same length."""
        if isinstance(k, int):
            try:
                return k.to_bytes(self.field_bytes), self.field_bytes
            except OverflowError:
                fault = "negative" if k < 0 else f"longer than {self.field_bytes} bytes"
                raise InputError(f"the scalar is {fault}") from None
        if any(k[: -self.field_bytes]):
            raise InputError(f"the scalar is longer than {self.field_bytes} bytes")
        k = bytes(k[-self.field_bytes :])
        return k, len(k)

    def _element(self, value: int) -> bytes:
        try:
            return value.to_bytes(self.field_bytes)
        except OverflowError:
            raise CoordinateOutOfRange("a coordinate is out of the field's range") from None

    # Points are converted here, since a call into C costs more than the conversion.

    def _pack(self, point: tuple[int, int]) -> bytes:
        """The bytes of a CPoint."""
        (x, y), size = point, self.field_bytes
        try:
            return self._layout.pack(x.to_bytes(size, "little"), y.to_bytes(size, "little"), 0)
        except OverflowError:
            raise CoordinateOutOfRange("a coordinate is out of the field's range") from None

    def _to_c(self, point: tuple[int, int] | None) -> CPoint:
        return CPoint(infinity=1) if point is None else _c_point(self._pack(point))

    def _from_c(self, point: CPoint) -> Point | None:
        return None if point.infinity else self._finite(point)

    def _finite(self, point: CPoint) -> Point:
        x, y, _ = self._layout.unpack(point)
        return _new_tuple(Point, (_number(x, "little"), _number(y, "little")))

    def _from_array(self, points: "ctypes.Array[CPoint]") -> list[Point | None]:
        return [
            None if infinity else _new_tuple(Point, (_number(x, "little"), _number(y, "little")))
            for x, y, infinity in self._layout.iter_unpack(points)
        ]


def curves() -> list[Curve]:
    """The SEC 2 curves."""
    handles = takewhile(bool, map(lib.curve_at, count()))
    return [Curve(lib.curve_name(handle).decode()) for handle in handles]


_curve_named = lru_cache(maxsize=64)(Curve)


def as_curve(curve: AnyCurve) -> Curve:
    if isinstance(curve, Curve):
        return curve
    name = curve if isinstance(curve, str) else getattr(curve, "name", None)
    if isinstance(curve, type) or not isinstance(name, str):
        raise WrongType("the curve must be a name, or an instance such as ec.SECT163K1()")
    return _curve_named(name)
