"""Group operations, in software or on a device."""

import ctypes
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count, takewhile
from typing import Any, NamedTuple, Self, TypeAlias

from . import _native
from ._batches import in_batches
from ._native import CPoint, c_name, lib
from .curve import Curve, Point, Scalar, as_curve
from .errors import InputError, InvalidPoint, Unsupported

# Coordinates, a SEC 1 encoding, or None for the generator.
Base: TypeAlias = tuple[int, int] | bytes | None
Request: TypeAlias = tuple[Scalar, Base]


class Method(NamedTuple):
    name: str
    constant_time: bool
    variable_point: bool  # computes kP
    fixed_point: bool  # computes kG
    double: bool  # computes uP + vQ


class Timing(NamedTuple):
    """From a core's counters, in cycles of its clock. finished_at wraps at 2**32."""

    engine_cycles: int
    latency_cycles: int
    finished_at: int


class Product(NamedTuple):
    point: Point | None
    timing: Timing | None  # None in software


class Engine:
    """What `software`, `simulator` and `open_device` return.

    The engine itself checks that each input point has order n. A result at infinity is None.
    """

    def __init__(self, handle: int) -> None:
        self._handle = handle
        self.name: str = lib.engine_name(handle).decode()

    def methods(self, curve: Curve | str) -> list[Method]:
        curve = as_curve(curve)
        self._require_curve(curve)
        methods: list[Method] = []
        flags = ctypes.c_uint()
        offers = (
            _native.METHOD_CONSTANT_TIME,
            _native.METHOD_MUL,
            _native.METHOD_MUL_BASE,
            _native.METHOD_DOUBLE_MUL,
        )
        while name := self._invoke(lib.method_at, curve, len(methods), flags):
            methods.append(Method(name.decode(), *(bool(flags.value & bit) for bit in offers)))
        return methods

    def mul(
        self, curve: Curve | str, k: Scalar, point: Base = None, method: str = "secret"
    ) -> Point | None:
        """kP. `method` is "secret" (constant time), "public", or a name from `methods`."""
        curve, out = as_curve(curve), CPoint()
        (scalar, length), name = curve._scalar(k), c_name(method)
        status = _native.ERR_METHOD
        if point is None:
            status = self._invoke(lib.mul_base_method, curve, out, scalar, length, name)
        if status == _native.ERR_METHOD:
            base = self._operand(curve, point)
            status = self._invoke(lib.mul_method, curve, out, scalar, length, base, name)
        if status:
            self._check(status, curve, method)
        return curve._from_c(out)

    def mul_many(
        self,
        curve: Curve | str,
        requests: Iterable[Request | InputError],
        method: str = "secret",
        queue: int | None = None,
        *,
        threads: int = 1,
    ) -> Iterator[Product | InputError]:
        """One outcome for each (k, point), in order and as a stream.

        A refused request gives its error, and the rest go on. An error among the requests keeps
        its place. A device holds `queue` requests at once; by default, as many as it can.

        Software computes a list or a tuple in batches, on `threads` threads. It reads ahead in
        any other iterable only if `threads` is above 1; `queue` has no effect there.
        """
        curve = as_curve(curve)
        self._require_method(curve, method)
        together = partial(self._products, curve, c_name(method))
        alone = partial(self._product, curve, method)
        yield from in_batches(together, alone, requests, None, threads)

    def mul_tau(
        self, curve: Curve | str, r0: int, r1: int, point: Base = None, method: str = "secret"
    ) -> Point | None:
        """(r0 + r1 tau)P on a Koblitz curve, where tau is the Frobenius map."""
        curve, out = as_curve(curve), CPoint()
        if not curve.is_koblitz:
            raise Unsupported(f"tau needs a Koblitz curve, and {curve.name} is not one")
        try:
            parts = [part.to_bytes(curve.field_bytes, signed=True) for part in (r0, r1)]
        except OverflowError:
            raise InputError(f"r0 or r1 is longer than {curve.field_bytes} bytes") from None
        rest = (curve.field_bytes, self._operand(curve, point), c_name(method))
        self._check(self._invoke(lib.mul_tau, curve, out, *parts, *rest), curve, method)
        return curve._from_c(out)

    def double_mul(
        self, curve: Curve | str, u: Scalar, p: Base, v: Scalar, q: Base, method: str = "public"
    ) -> Point | None:
        """uP + vQ. The time reveals u and v."""
        curve, out = as_curve(curve), CPoint()
        first = (*curve._scalar(u), self._operand(curve, p))
        second = (*curve._scalar(v), self._operand(curve, q))
        status = self._invoke(lib.double_mul_method, curve, out, *first, *second, c_name(method))
        if status == _native.ERR_METHOD:
            raise self._no_method(method, [m for m in self.methods(curve) if m.double])
        self._check(status, curve)
        return curve._from_c(out)

    def add(self, curve: Curve | str, p: Base, q: Base) -> Point | None:
        curve, out = as_curve(curve), CPoint()
        self._run(lib.add, curve, out, self._operand(curve, p), self._operand(curve, q))
        return curve._from_c(out)

    def check_point(self, curve: Curve | str, point: tuple[int, int]) -> None:
        """Raises InvalidPoint, or a subclass that names the reason, unless the order is n."""
        curve = as_curve(curve)
        self._run(lib.point_check, curve, curve._to_c(point))

    def decode_point(self, curve: Curve | str, data: bytes) -> Point:
        """Reads and checks a compressed, uncompressed or hybrid SEC 1 encoding."""
        curve = as_curve(curve)
        return curve._finite(self._decode(curve, data))

    def close(self) -> None:
        """Releases a device. Software has nothing to release."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def _product(
        self, curve: Curve, method: str, request: Request | InputError
    ) -> Product | InputError:
        if isinstance(request, InputError):
            return request
        try:
            return Product(self.mul(curve, *request, method), None)
        except InputError as error:
            return error

    def _products(
        self, curve: Curve, method: bytes, requests: Sequence[Request | InputError]
    ) -> list[Product | None]:
        """None for each request that fails. kG and kP take different methods, and so two calls."""
        fixed: dict[int, bytes] = {}
        variable: dict[int, bytes] = {}
        points = []
        for place, request in enumerate(requests):
            if isinstance(request, InputError):
                continue
            try:
                k, point = request
                scalar = curve._scalar(k)[0].rjust(curve.field_bytes, b"\0")
                if point is not None:
                    points.append(self._pack(curve, point))
            except Exception:  # the single call raises it again, at the right place in the stream
                continue
            (fixed if point is None else variable)[place] = scalar

        products: list[Product | None] = [None] * len(requests)
        for scalars, bases in (fixed, None), (variable, b"".join(points)):
            if not scalars:
                continue
            out, each = (CPoint * len(scalars))(), _native.statuses(len(scalars))
            inputs = (b"".join(scalars.values()), curve.field_bytes, bases, len(scalars), method)
            self._invoke(lib.mul_batch, curve, out, each, *inputs)
            for place, status, result in zip(scalars, each[:], curve._from_array(out), strict=True):
                if not status:
                    products[place] = tuple.__new__(Product, (result, None))
        return products

    def _invoke(self, function: Any, curve: Curve, *arguments: object) -> Any:
        """Every call of the engine goes through here, so that a device can take its turn."""
        return function(self._handle, curve._handle, *arguments)

    def _run(self, function: Any, curve: Curve, *arguments: object) -> None:
        if status := self._invoke(function, curve, *arguments):
            self._check(status, curve)

    def _check(self, status: int, curve: Curve, method: str | None = None) -> None:
        if status == _native.ERR_CURVE_MISMATCH:
            self._require_curve(curve)
        if status == _native.ERR_UNSUPPORTED and curve.oid is None:
            raise Unsupported(f"{curve.name} has no keys or protocols, since no standard names it")
        if status == _native.ERR_METHOD and method is not None:
            self._require_method(curve, method)
            raise InputError(f"the method {method} takes only the generator")
        _native.check(status)

    def _require_curve(self, curve: Curve) -> None:
        """Software serves every curve."""

    def _require_method(self, curve: Curve, name: str) -> None:
        methods = [m for m in self.methods(curve) if m.variable_point or m.fixed_point]
        if name.lower() not in ["secret", "public", *(method.name for method in methods)]:
            raise self._no_method(name, methods)

    def _no_method(self, name: str, methods: list[Method]) -> Unsupported:
        names = ", ".join(method.name for method in methods)
        return Unsupported(f"this engine has no method {name!r} for that curve; it has {names}")

    def _operand(self, curve: Curve, point: Base) -> CPoint:
        return CPoint.from_buffer_copy(self._pack(curve, point))

    def _pack(self, curve: Curve, point: Base) -> bytes:
        """The bytes of a CPoint. One that needs no decoding is left for the operation to check."""
        if point is None:
            return curve._pack(curve.generator)
        if isinstance(point, tuple):
            return curve._pack(point)
        if needs_decoding(curve, point):
            return bytes(self._decode(curve, point))
        backwards, size = bytes(point)[:0:-1], curve.field_bytes
        return curve._layout.pack(backwards[size:], backwards[:size], 0)

    def _decode(self, curve: Curve, data: bytes) -> CPoint:
        sizes = (1 + curve.field_bytes, 1 + 2 * curve.field_bytes)
        if len(data) not in sizes and data != b"\0":
            raise InvalidPoint(
                f"the point has the wrong length: {len(data)} bytes, where {curve.name} takes "
                f"{sizes[0]} (02 or 03, then x) or {sizes[1]} (04, then x and y)"
            )
        out = CPoint()
        self._run(lib.point_decode_on, curve, out, bytes(data), len(data))
        return out


def needs_decoding(curve: Curve, point: Base) -> bool:
    if point is None or isinstance(point, tuple):
        return False
    return len(point) != 1 + 2 * curve.field_bytes or point[0] != 4


class Software(Engine):
    """A back end of the C library. It may be shared between threads."""

    def field_mul(self, curve: Curve | str, a: int, b: int) -> int:
        curve = as_curve(curve)
        return self._field(lib.field_mul, curve, curve._element(a), curve._element(b))

    def field_square(self, curve: Curve | str, a: int, times: int = 1) -> int:
        """a^(2^times)."""
        curve = as_curve(curve)
        return self._field(lib.field_square, curve, curve._element(a), times % curve.degree)

    def field_invert(self, curve: Curve | str, a: int) -> int:
        """1/a, and 0 for 0."""
        curve = as_curve(curve)
        return self._field(lib.field_invert, curve, curve._element(a))

    def _field(self, function: Any, curve: Curve, *arguments: object) -> int:
        out = ctypes.create_string_buffer(curve.field_bytes)
        self._run(function, curve, out, *arguments)
        return int.from_bytes(out.raw)


def backends() -> list[str]:
    """The back ends that this processor runs, fastest first."""
    handles = takewhile(bool, map(lib.backend_at, count()))
    return [lib.engine_name(handle).decode() for handle in handles]


def software(backend: str | None = None) -> Software:
    """The fastest back end, unless one is named here or in KLEINIAN_BACKEND."""
    backend = backend or os.environ.get("KLEINIAN_BACKEND")
    handle = lib.backend_by_name(c_name(backend)) if backend else lib.software()
    if not handle:
        known = ", ".join(backends())
        raise Unsupported(f"no back end {backend!r} runs on this processor; it runs {known}")
    return Software(handle)
