"""The driver's calls on slot 0 of a model. Each gives its answer, or the status of a failure."""

from ctypes import Structure, byref, c_size_t, c_uint, c_uint32, create_string_buffer

from kleinian._native import CONSTANTS
from kleinian_model.key_commands import POOL_WORDS

from .bus_host import Status, c_point, outcome


class _Key(Structure):
    _fields_ = [("slot", c_uint), ("public_key", c_uint32 * 38)]


class SlotCalls:
    def __init__(self, host, rng):
        self.host, self.rng, self.key = host, rng, _Key()

    def fill_pool(self):
        host = self.host
        for _ in range(POOL_WORDS + 1):
            host.model.kln_model_hold_entropy(
                host.context, True, c_uint32(self.rng.getrandbits(32))
            )
            host.run(4)
        host.model.kln_model_hold_entropy(host.context, False, 0)

    def load(self, d):
        """The public key."""
        uses = CONSTANTS["SLOT_SIGN"] | CONSTANTS["SLOT_ECDH"] | CONSTANTS["SLOT_ECMQV"]
        status = self._call("load", byref(self.key), 0, uses, *self.host.scalar(d))
        return outcome(status, self.key.public_key)

    def public_key(self):
        key = _Key()
        return outcome(self._call("open", byref(key), 0), key.public_key)

    def sign(self, e, randomized=True):
        """r and s, for a digest that stands for the number e."""
        bits = self.host.build.curve.order.bit_length()
        length = (bits + 7) // 8
        digest = (e << 8 * length - bits).to_bytes(length), c_size_t(length)
        if randomized:
            return self._numbers("sign_randomized", 2, *digest, None)
        return self._numbers("sign", 2, *digest)

    def ecdh(self, peer):
        return self._numbers("ecdh", 2, c_point(peer), CONSTANTS["ECDH_WHOLE_POINT"])

    def ecmqv(self, static, ephemeral):
        """In one pass. It gives x alone."""
        return self._numbers("ecmqv", 1, byref(self.key), c_point(static), c_point(ephemeral), 0)

    def _numbers(self, name, count, *arguments):
        out, length = create_string_buffer(144), c_size_t(144)
        status = self._call(name, out, byref(length), byref(self.key), *arguments)
        size = length.value // count
        return status or tuple(int.from_bytes(out[i * size : (i + 1) * size]) for i in range(count))

    def _call(self, name, *arguments):
        host = self.host
        return Status(getattr(host.lib, f"kln_slot_{name}")(host.device, host.curve, *arguments))
