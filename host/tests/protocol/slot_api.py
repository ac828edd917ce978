"""The calls of kleinian/slots.h through ctypes, and verification in two halves."""

from ctypes import Structure, c_bool, c_int, c_size_t, c_uint8, c_uint32

from kleinian._native import CONSTANTS

from .c_api import STATUS, Buffer, Point, call, coordinates, library
from .zigbee_api import bare

SIGN, ECDH, ECMQV, EPHEMERAL, LONG_TERM, LOCK = (
    CONSTANTS[f"SLOT_{use}"] for use in ("SIGN", "ECDH", "ECMQV", "EPHEMERAL", "LONG_TERM", "LOCK")
)
EMPTY, LOADED, SEEDED, GENERATED = (
    CONSTANTS[f"SLOT_{origin}"] for origin in ("EMPTY", "LOADED", "SEEDED", "GENERATED")
)


class SlotKey(Structure):
    _fields_ = [("slot", c_uint32), ("public_key", Point)]

    @property
    def point(self):
        return coordinates(self.public_key)


class Description(Structure):
    _fields_ = [("count", c_uint32), ("has_entropy", c_bool), ("slot", c_uint8 * 3 * 16)]


class Slots:
    """The slots of an Api's engine."""

    def __init__(self, api):
        self.api, self.on = api, (api.engine, api.curve)

    def describe(self):
        call("slots_describe", self.api.engine, out := Description())
        return out

    def states(self):
        """The origin, the uses and the lock of each."""
        found = self.describe()
        return [tuple(state) for state in found.slot[: found.count]]

    def _key(self, name, *arguments):
        key = SlotKey()
        try:
            call(name, *self.on, key, *arguments)
        except Exception:
            assert not any(bytes(key)), "a failed call wrote its output"
            raise
        return key

    def _bytes(self, name, *arguments):
        call(name, *self.on, out := Buffer(), *arguments)
        return out.value()

    def generate(self, slot, uses=LONG_TERM, seed=None):
        return self._key("slot_generate", slot, uses, seed)

    def load(self, slot, d, uses=LONG_TERM):
        return self._key("slot_load", slot, uses, self.api.key(d))

    def open(self, slot):
        return self._key("slot_open", slot)

    def check(self, key):
        call("slot_check", *self.on, key)

    def erase(self, slot):
        call("slot_erase", *self.on, slot)

    def lock(self, slot):
        call("slot_lock", *self.on, slot)

    def sign(self, key, digest):
        return self._bytes("slot_sign", key, digest)

    def sign_randomized(self, key, digest, random):
        return self._bytes("slot_sign_randomized", key, digest, random)

    def ecdh(self, key, peer, flags=0):
        return self._bytes("slot_ecdh", key, peer, flags)

    def ecmqv(self, key, ephemeral, *peer, flags=0):
        """`ephemeral` is a SlotKey, or a private key."""
        if isinstance(ephemeral, SlotKey):
            return self._bytes("slot_ecmqv", key, ephemeral, *peer, flags)
        return self._bytes("slot_ecmqv_with_key", key, self.api.key(ephemeral), *peer, flags)

    def submit(self, signature, public, digest):
        call("ecdsa_verify_submit", *self.on, signature, public, digest)

    def collect(self, signature, timing=None):
        call("ecdsa_verify_collect", *self.on, timing, signature)

    def verify_batch(self, requests):
        """The status of each (signature, public key, digest), by name."""
        signatures, keys, digests = zip(*requests, strict=True)
        points = b"".join(x.to_bytes(72, "little") + y.to_bytes(80, "little") for x, y in keys)
        each, count = (c_int * len(requests))(), c_size_t(len(requests))
        first = library().kln_ecdsa_verify_batch(
            *self.on,
            each,
            *(b"".join(signatures), c_size_t(len(signatures[0])), bare(points)),
            *(b"".join(digests), c_size_t(len(digests[0])), count),
        )
        assert first == next(filter(None, each), 0)
        return [STATUS.get(status, "OK") for status in each]
