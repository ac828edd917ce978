"""The C protocols through ctypes, with nothing between the test and the call."""

import hashlib
from ctypes import (
    CDLL,
    CFUNCTYPE,
    Structure,
    byref,
    c_bool,
    c_size_t,
    c_uint32,
    c_void_p,
    create_string_buffer,
    memmove,
    string_at,
)
from functools import cache

from kleinian._native import CONSTANTS
from kleinian_builder.toolchain import ROOT
from kleinian_model.curves import curve_by_name

STATUS = {number: name[4:] for name, number in CONSTANTS.items() if name.startswith("ERR_")}
COFACTOR, WHOLE_POINT = CONSTANTS["ECDH_COFACTOR"], CONSTANTS["ECDH_WHOLE_POINT"]
HALF_FIELD = CONSTANTS["ECMQV_HALF_FIELD"]
BIG_ENDIAN, LITTLE_ENDIAN = CONSTANTS["BIG_ENDIAN"], CONSTANTS["LITTLE_ENDIAN"]
UNTOUCHED = b"\xa5"
HANDLE_GIVERS = ["curve_by_name", "software", "device_engine", "device_transport"]
HANDLE_GIVERS += ["system_hash", "system_random", "system_aes"]

FILL = CFUNCTYPE(c_bool, c_void_p, c_void_p, c_size_t)
DIGEST = CFUNCTYPE(c_bool, c_void_p, c_void_p, c_void_p, c_size_t)


class Refused(Exception):
    """The message is the status, without KLN_ERR_."""


class Point(Structure):
    _fields_ = [
        ("x", c_uint32 * 18),
        ("y", c_uint32 * 18),
        ("infinity", c_uint32),
        ("checked", c_uint32),
    ]


class Random(Structure):
    _fields_ = [("fill", FILL), ("context", c_void_p)]


class Hash(Structure):
    _fields_ = [
        ("digest", DIGEST),
        ("context", c_void_p),
        ("size", c_size_t),
        ("block_size", c_size_t),
    ]


def random_from(draw):
    """`draw(length)` gives bytes, or None to fail."""

    def fill(_, out, length):
        data = draw(length)
        return data is not None and bool(memmove(out, data, length))

    return byref(Random(FILL(fill)))


def hash_from(name, works=lambda: True):
    def digest(_, out, data, length):
        result = hashlib.new(name, string_at(data, length)).digest()
        memmove(out, result, len(result))
        return works()

    sample = hashlib.new(name)
    return byref(Hash(DIGEST(digest), None, sample.digest_size, sample.block_size))


@cache
def library():
    loaded = CDLL(str(ROOT / "build/host/toy/libkleinian.so"))
    for name in HANDLE_GIVERS:
        getattr(loaded, f"kln_{name}").restype = c_void_p
    return loaded


def pointer(name, *arguments):
    return c_void_p(getattr(library(), f"kln_{name}")(*arguments))


def system_hash(name):
    return pointer("system_hash", name.encode())


class Buffer:
    """An output and its length."""

    def __init__(self, room=160):
        self.data = create_string_buffer(UNTOUCHED * 160, 160)
        self.length = c_size_t(room)

    def value(self):
        assert set(self.data.raw[self.length.value :]) <= set(UNTOUCHED)
        return self.data.raw[: self.length.value]


def call(name, *arguments):
    """Bytes go with their length, and a tuple or infinity (the empty tuple) as a point."""
    flat = []
    for argument in arguments:
        if isinstance(argument, bytes):
            flat += [argument, c_size_t(len(argument))]
        elif isinstance(argument, Buffer):
            flat += [argument.data, byref(argument.length)]
        elif isinstance(argument, tuple):
            raw = b"".join(value.to_bytes(72, "little") for value in argument or (0, 0))
            flat.append(byref(Point.from_buffer_copy(raw + bytes([not argument]) + bytes(7))))
        else:
            flat.append(byref(argument) if isinstance(argument, Structure) else argument)
    if status := getattr(library(), f"kln_{name}")(*flat):
        for argument in arguments:
            if isinstance(argument, Buffer):
                assert argument.data.raw == UNTOUCHED * 160, "a failed call wrote its output"
            elif isinstance(argument, Point):
                assert not any(bytes(argument)), "a failed call wrote its output"
        raise Refused(STATUS[status])


def coordinates(point):
    assert not point.infinity
    return tuple(int.from_bytes(bytes(words), "little") for words in (point.x, point.y))


class Api:
    """One curve on one engine. A private key is an int, or bytes as they stand."""

    def __init__(self, name, engine=None):
        self.model = curve_by_name(name)
        self.n = self.model.order
        self.field_bytes = (self.model.m + 7) // 8
        self.order_bytes = (self.n.bit_length() + 7) // 8
        self.curve = pointer("curve_by_name", name.encode())
        self.engine = engine or pointer("software")

    def key(self, d):
        return d if isinstance(d, bytes) else d.to_bytes(self.field_bytes)

    def signature(self, r, s):
        return r.to_bytes(self.order_bytes) + s.to_bytes(self.order_bytes)

    def _bytes(self, name, *arguments):
        call(name, self.engine, self.curve, out := Buffer(), *arguments)
        return out.value()

    def _point(self, name, *arguments):
        call(name, self.engine, self.curve, out := Point(), *arguments)
        return coordinates(out)

    def keygen(self, random):
        return self._bytes("keygen", public := Point(), random), coordinates(public)

    def public_key(self, d):
        return self._point("public_key", self.key(d))

    def decode(self, sec1):
        return self._point("point_decode_on", sec1)

    def encode(self, point, compressed):
        call("point_encode", self.curve, out := Buffer(), point, compressed)
        return out.value()

    def check(self, point):
        call("public_key_check", self.engine, self.curve, point)

    def check_pair(self, d, point):
        call("key_pair_check", self.engine, self.curve, self.key(d), point)

    def ecdh(self, d, peer, flags=0):
        return self._bytes("ecdh", self.key(d), peer, flags)

    def ecmqv(self, static, ephemeral, *points, flags=0):
        return self._bytes("ecmqv", self.key(static), self.key(ephemeral), *points, flags)

    def sign(self, d, digest, hash):
        return self._bytes("ecdsa_sign", self.key(d), digest, hash)

    def sign_randomized(self, d, digest, hash, random):
        return self._bytes("ecdsa_sign_randomized", self.key(d), digest, hash, random)

    def sign_with_nonce(self, d, digest, k):
        drawn = (k << -self.n.bit_length() % 8).to_bytes(self.order_bytes)
        return self.sign_randomized(d, digest, None, random_from(lambda _: drawn))

    def verify(self, signature, public, digest):
        call("ecdsa_verify", self.engine, self.curve, signature, public, digest)

    def verifies(self, signature, public, digest):
        try:
            self.verify(signature, public, digest)
        except Refused as refusal:
            if not str(refusal).startswith("SIGNATURE"):
                raise
            return False
        return True

    def ecqv_public_key(self, reconstruction, issuer, digest):
        return self._point("ecqv_public_key", reconstruction, issuer, digest)

    def ecqv_private_key(self, request, contribution, digest):
        out = Buffer()
        call("ecqv_private_key", self.curve, out, self.key(request), self.key(contribution), digest)
        return out.value()
