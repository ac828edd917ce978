"""The C driver on a Verilated model, with the model's test hooks and a way to break the link."""

import ctypes
import functools
import random
from ctypes import CFUNCTYPE, POINTER, byref, c_bool, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from enum import IntEnum

from kleinian._native import CONSTANTS
from kleinian_builder import register_map
from kleinian_builder.toolchain import ROOT

AT = register_map.offsets()
FIELDS = register_map.fields()
COLLECT, ABORT, CLEAR = (1 << FIELDS["control"][name][0] for name in ("collect", "abort", "clear"))

Status = IntEnum("Status", {"OK": 0} | {n[4:]: v for n, v in CONSTANTS.items() if n[:4] == "ERR_"})

Move = CFUNCTYPE(c_int, c_void_p, c_uint32, POINTER(c_uint32), c_size_t)
Carry = CFUNCTYPE(c_int, c_void_p, POINTER(c_uint32), c_size_t)
Wait = CFUNCTYPE(c_int, c_void_p)
Fill = CFUNCTYPE(c_bool, c_void_p, c_void_p, c_size_t)


class Transport(ctypes.Structure):
    _fields_ = [
        ("context", c_void_p),
        ("read", Move),
        ("write", Move),
        ("wait", Wait),
        ("max_polls", c_uint32),
        ("interrupts", c_bool),
    ]


class Stream(ctypes.Structure):
    _fields_ = [
        ("context", c_void_p),
        ("send", Carry),
        ("available", CFUNCTYPE(c_size_t, c_void_p)),
        ("receive", Carry),
        ("discard", CFUNCTYPE(None, c_void_p)),
    ]


class Random(ctypes.Structure):
    _fields_ = [("fill", Fill), ("context", c_void_p)]


@functools.cache
def library():
    loaded = ctypes.CDLL(str(ROOT / "build/host/toy/libkleinian.so"))
    loaded.kln_curve_by_name.restype = c_void_p
    loaded.kln_method_at.restype = ctypes.c_char_p
    return loaded


def seeded_bytes(seed):
    """For a kln_random."""
    rng = random.Random(seed)
    return lambda _, out, size: bool(ctypes.memmove(out, rng.randbytes(size), size))


def unpack(register, word):
    return {name: word >> low & (1 << width) - 1 for name, (low, width) in FIELDS[register].items()}


def to_words(value, count):
    return [value >> 32 * i & 0xFFFFFFFF for i in range(count)]


def from_words(words):
    return sum(word << 32 * i for i, word in enumerate(words))


def c_point(point):
    return (c_uint32 * 38)(*to_words(point[0], 18), *to_words(point[1], 18))


def outcome(status, out):
    """A point, None for infinity, or the status of a failure."""
    if status:
        return Status(status)
    return None if out[36] else (from_words(out[:18]), from_words(out[18:36]))


class Host:
    def __init__(self, build, model, seed=1):
        self.build = build
        self.lib = library()
        self.model = ctypes.CDLL(str(model))
        self.model.kln_model_cycles.restype = c_uint64
        self.link = Transport()
        self.model.kln_model_open(byref(self.link), seed)
        self.context = c_void_p(self.link.context)
        self.curve = c_void_p(self.lib.kln_curve_by_name(build.curve.name.encode()))
        self.device = (c_uint64 * 64)()
        self.timing = (c_uint32 * 3)()
        self.stream = None
        self.hardened_link, self.shares = (c_uint64 * 128)(), Random(Fill(seeded_bytes(seed)), None)
        if build.streams:
            self.stream = Stream()
            self.model.kln_model_stream(self.context, byref(self.stream))
        assert self.attach() == Status.OK

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.model.kln_model_close(self.context)

    def attach(self, **changes):
        """Starts the driver anew, on the model's transport with these members changed."""
        self.transport = Transport.from_buffer_copy(self.link)
        for name, value in changes.items():
            setattr(self.transport, name, value)
        if self.build.hardened:
            link = self.hardened_link, byref(self.transport), byref(self.shares)
            if status := self.lib.kln_hardened_transport(*link):
                return Status(status)
        if self.stream:
            ways = byref(self.transport), byref(self.stream)
            return Status(self.lib.kln_stream_device_init(self.device, *ways))
        return Status(self.lib.kln_device_init(self.device, byref(self.transport)))

    # The bus and the clocks, behind the driver's back.

    def read(self, offset, count=1):
        words = (c_uint32 * count)()
        assert self.link.read(self.context, offset, words, count) == Status.OK
        return from_words(words)

    def write(self, offset, value, count=1):
        words = (c_uint32 * count)(*to_words(value, count))
        assert self.link.write(self.context, offset, words, count) == Status.OK

    def status(self):
        return unpack("status", self.read(AT["status"]))

    def cycles(self):
        return self.model.kln_model_cycles(self.context)

    def run(self, cycles):
        self.model.kln_model_run(self.context, c_uint64(cycles))

    def run_converter(self, cycles):
        self.model.kln_model_run_converter(self.context, c_uint64(cycles))

    def set_clocks(self, core, converter):
        self.model.kln_model_set_clocks(self.context, core, converter)

    def reset_after(self, cycles):
        self.model.kln_model_reset_after(self.context, c_uint64(cycles))

    def without_entropy(self):
        """Leaves the entropy port idle, and resets the core, so that it has had no word."""
        self.model.kln_model_hold_entropy(self.context, False, 0)
        self.reset_after(0)
        self.run(1)

    # The driver.

    def scalar(self, k):
        length = max(self.build.scalar_bits, k.bit_length() + 7) // 8
        return k.to_bytes(length, "big"), c_size_t(length)

    def submit(self, k, point, method="secret"):
        arguments = (*self.scalar(k), c_point(point), method.encode())
        return Status(self.lib.kln_device_submit_mul(self.device, self.curve, *arguments))

    def collect(self):
        out = c_point((0, 0))
        return outcome(self.lib.kln_device_collect(self.device, out, self.timing), out)

    def pending(self):
        return self.lib.kln_device_pending(self.device)

    def call(self, name, *arguments):
        """One of the engine's calls that gives a point."""
        out = c_point((0, 0))
        return outcome(getattr(self.lib, name)(self.device, self.curve, out, *arguments), out)

    def mul(self, k, point, method="secret"):
        return self.call("kln_mul_method", *self.scalar(k), c_point(point), method.encode())

    def mul_batch(self, requests, method="public"):
        """The call's status and each outcome. A point of None is infinity."""
        count, length = len(requests), self.build.scalar_bits // 8
        points, each = (c_uint32 * 38 * count)(), (c_int * count)()
        for point, (_, p) in zip(points, requests, strict=True):
            point[:] = c_point(p) if p else [0] * 36 + [1, 0]
        scalars = b"".join(k.to_bytes(length) for k, _ in requests), c_size_t(length)
        arguments = points, each, *scalars, points, c_size_t(count), method.encode()
        status = Status(self.lib.kln_mul_batch(self.device, self.curve, *arguments))
        return status, list(map(outcome, each, points))

    def methods(self):
        names = (
            self.lib.kln_method_at(self.device, self.curve, c_size_t(i), None) for i in range(8)
        )
        return [name.decode() for name in names if name]

    def blind_with(self, fill):
        self.random = Random(Fill(fill), None)
        self.lib.kln_device_set_blinding(self.device, byref(self.random))
