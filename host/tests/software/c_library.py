"""The C library through ctypes, with nothing in between."""

import ctypes as c
import os

from kleinian._native import CONSTANTS
from kleinian_builder.toolchain import ROOT

# test_aarch64.py runs these tests again, on another build.
BUILD = ROOT / os.environ.get("KLEINIAN_TEST_BUILD", "build/host")
STATUSES = {number: name[4:] for name, number in CONSTANTS.items() if name.startswith("ERR_")}
STATUSES[0] = "OK"
MUL, MUL_BASE, DOUBLE_MUL = (CONSTANTS[f"METHOD_{n}"] for n in ("MUL", "MUL_BASE", "DOUBLE_MUL"))


class Point(c.Structure):
    _fields_ = [
        ("x", c.c_uint8 * 72),
        ("y", c.c_uint8 * 72),
        ("infinity", c.c_uint32),
        ("checked", c.c_uint32),
    ]

    @classmethod
    def of(cls, point):
        if isinstance(point, cls):
            return point
        x, y = (tuple(value.to_bytes(72, "little")) for value in point or (0, 0))
        return cls(x, y, point is None)

    @property
    def value(self):
        x, y = (int.from_bytes(bytes(value), "little") for value in (self.x, self.y))
        assert self.infinity == 0 or (self.infinity, x, y) == (1, 0, 0)
        return None if self.infinity else (x, y)


class Handle(c.c_void_p):
    """A pointer that ctypes does not turn into an integer."""


class Engine:
    """One curve on one back end. A refused call returns the name of its status."""

    def __init__(self, library, backend, curve):
        self.library, self.width = library, curve.field.byte_length
        self.engine = library.kln_backend_by_name(backend.encode())
        assert library.kln_engine_name(self.engine) == backend.encode()
        self.curve = library.kln_curve_by_name(curve.name.encode())

    def methods(self, needs=0):
        names, flags, index = [], c.c_uint(), 0
        at = self.library.kln_method_at
        while name := at(self.engine, self.curve, c.c_size_t(index), c.byref(flags)):
            names += [name.decode()] if flags.value & needs == needs else []
            index += 1
        return names

    def call(self, function, *arguments):
        """Calls a function that gives a point, and checks that a refusal leaves it untouched."""
        out = Point.from_buffer_copy(marked := b"\xa5" * c.sizeof(Point))
        flat = [part for argument in arguments for part in self._convert(argument)]
        status = getattr(self.library, f"kln_{function}")(
            self.engine, self.curve, c.byref(out), *flat
        )
        assert not status or bytes(out) == marked
        self.last = out
        return STATUSES[status] if status else out.value

    def batch(self, scalars, points=None, method="secret"):
        """A point or the name of a status for each scalar. Without points, they multiply G."""
        count, marked = len(scalars), b"\xa5" * c.sizeof(Point)
        out, each = (Point * count).from_buffer_copy(marked * count), (c.c_int * count)()
        k = b"".join(scalar.to_bytes(self.width) for scalar in scalars)
        inputs = (Point * count)(*map(Point.of, points)) if points else None
        arguments = out, each, k, c.c_size_t(self.width), inputs, c.c_size_t(count), method.encode()
        status = self.library.kln_mul_batch(self.engine, self.curve, *arguments)
        assert status == next(filter(None, each), 0)
        assert all(bytes(out[i]) == marked for i in range(count) if each[i])
        return [STATUSES[each[i]] if each[i] else out[i].value for i in range(count)]

    def field(self, function, *elements, times=None):
        out = c.create_string_buffer(marked := b"\xa5" * self.width, self.width)
        arguments = [element.to_bytes(self.width) for element in elements]
        arguments += [] if times is None else [times]
        status = getattr(self.library, f"kln_field_{function}")(
            self.engine, self.curve, out, *arguments
        )
        assert not status or out.raw == marked
        return STATUSES[status] if status else int.from_bytes(out.raw)

    def encode(self, point, compressed, room=145):
        out, length = c.create_string_buffer(b"\xa5" * room, room), c.c_size_t(room)
        status = self.library.kln_point_encode(
            self.curve, out, c.byref(length), c.byref(Point.of(point)), compressed
        )
        assert set(out.raw[0 if status else length.value :]) <= {0xA5}
        return (STATUSES[status], length.value) if status else out.raw[: length.value]

    def _convert(self, argument):
        """An int is a scalar, bytes come with their length, and a list passes as it is."""
        match argument:
            case int():
                return self._convert(argument.to_bytes(self.width))
            case bytes():
                return [argument, c.c_size_t(len(argument))]
            case str():
                return [argument.encode()]
            case list():
                return argument
        return [c.byref(Point.of(argument))]


def load(path):
    library = c.CDLL(str(path))
    for name in ("software", "backend_by_name", "backend_at", "curve_by_name", "curve_at"):
        getattr(library, f"kln_{name}").restype = Handle
    for name in ("engine_name", "method_at", "curve_name", "status_string"):
        getattr(library, f"kln_{name}").restype = c.c_char_p
    return library
