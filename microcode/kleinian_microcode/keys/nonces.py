"""The generator of RFC 6979, section 3.2, over HMAC-SHA-256. It draws nonces, and new keys too.

HMAC(K, m) hashes one block that depends on K alone before m, and another before the inner digest.
The states after those two blocks are kept, and K itself is needed no further.
"""

from kleinian_model.key_commands import POOL_WORDS

from . import sha256
from .assembler import Assembler
from .isa import Alu, Condition, Place, Unit
from .modular import Modular

_DIGEST, _BLOCK = 8, 16  # in words
_INNER_PAD, _OUTER_PAD = (int.from_bytes(bytes([byte]) * 64) for byte in (0x36, 0x5C))
_DISCARDED = "a discarded candidate says nothing of the one that is used"


class Nonces:
    """`start` seeds the generator with `key` and `digest`. `draw` then leaves 0 < `nonce` < n."""

    def __init__(self, code: Assembler, modular: Modular, key: Place, digest: Place) -> None:
        self._code, self._modular = code, modular
        bits = code.build.curve.order.bit_length()
        self._nonce_words = -(-bits // 32)
        self.nonce = modular.variable("k")
        self.host_seed = code.variable("host_seed", code.build.words)
        self.pool = code.variable("pool", POOL_WORDS)

        # What follows V and the separator in steps d and f, each part with its length in bytes.
        plain = [(key, -(-bits // 8)), (digest, -(-bits // 8))]
        fresh = [(self.host_seed, code.build.scalar_bits // 8), (self.pool, 4 * POOL_WORDS)]
        self._seeds = {False: plain, True: plain + fresh}

        self._v, self._inner, self._outer, self._sum = (
            code.variable(name, _DIGEST) for name in ("V", "inner", "outer", "sum")
        )
        self._key_block = code.variable("K", _BLOCK)  # its low half stays zero
        self._t = code.variable("T", _DIGEST * -(-bits // 256))
        self._seed = code.variable("seed", _tail_words(_length(self._seeds[True])))
        self._part = code.variable("part", max(modular.words, POOL_WORDS) + 1)

    def start(self, fresh: bool) -> None:
        """With `fresh`, `host_seed` and `pool` are the additional data of section 3.6."""
        self._code.call(_start(fresh))

    def draw(self) -> None:
        self._code.call("draw")

    def draw_again(self) -> None:
        self._code.call("draw again")

    def write_subroutines(self) -> None:
        for fresh in (False, True):
            with self._code.subroutine(_start(fresh)):
                self._write_start(self._seeds[fresh])
        self._write_draw()

        code, key = self._code, self._key_block.top(_DIGEST)
        # K = the HMAC whose inner digest is in `sum`. That runs on into V = HMAC(K, V).
        code.label("new K")
        self._hash(key, self._outer, self._sum, self._padding(0))
        initial = code.constant(sha256.INITIAL_STATE, _DIGEST, "H0")
        for state, pad in ((self._inner, _INNER_PAD), (self._outer, _OUTER_PAD)):
            code.move(Place(Unit.HASH), initial)
            code.move(Place(Unit.MESSAGE), self._key_block, Alu.XOR, pad)
            self._end_block(state, initial)
        with code.subroutine("new V"):
            self._hash(self._sum, self._inner, self._v, self._padding(0))
            self._hash(self._v, self._outer, self._sum, self._padding(0))

    def _write_start(self, parts: list[tuple[Place, int]]) -> None:
        """Steps b to g."""
        code = self._code
        code.move(self._v, int.from_bytes(b"\x01" * 32))
        code.move(self._inner, sha256.compress(sha256.INITIAL_STATE, _INNER_PAD))  # K = 0
        code.move(self._outer, sha256.compress(sha256.INITIAL_STATE, _OUTER_PAD))

        padding = self._padding(_length(parts))
        seed = self._seed.top(padding.words)
        code.move(seed, padding)
        bytes_below = 4 * seed.words - 1
        for part, length in parts:
            bytes_below -= length
            self._insert(seed, part, length, bytes_below)

        for separator in (0, 1):
            if separator:
                code.move(seed.top(1), seed.top(1), Alu.XOR, separator << 24)
            self._hash(self._sum, self._inner, self._v, seed)
            code.call("new K")

    def _write_draw(self) -> None:
        """Step h."""
        code, modular = self._code, self._modular
        code.label("draw again")
        self._hash(self._sum, self._inner, self._v, self._padding(1))  # V and a zero byte
        code.call("new K")
        with code.subroutine("draw"):
            for lowest in reversed(range(0, self._t.words, _DIGEST)):
                code.call("new V")
                code.move(self._t.part(lowest, _DIGEST), self._v)
            code.move(self.nonce.top(1), 0)  # or a flipped bit there would fail every candidate
            code.move(self.nonce, self._t.top(self._nonce_words), Alu.SHIFT_SPARE)
            modular.compare_with_n(self.nonce)
            code.jump_unless(Condition.NEGATIVE, "draw again", _DISCARDED)
            modular.compare_with_zero(self.nonce)
            code.jump_if(Condition.ZERO, "draw again", _DISCARDED)

    def _insert(self, seed: Place, part: Place, length: int, bytes_below: int) -> None:
        words_below, shift = divmod(bytes_below, 4)
        code, words = self._code, -(-length // 4)
        shifted = self._part.part(0, -(-(length + shift) // 4))
        code.move(shifted.top(1), 0)
        code.move(shifted, part.part(0, words))
        for _ in range(shift):
            code.move(shifted, shifted, Alu.SHIFT_BYTE)
        place = seed.part(words_below, shifted.words)
        code.move(place, place, Alu.XOR, shifted)

    def _padding(self, length: int) -> Place:
        """The rest of HMAC's message after its first 32 bytes: `length` zero bytes, padded."""
        words = _tail_words(length)
        end_mark, bits = 0x80 << 8 * (4 * words - length - 1), 8 * (64 + 32 + length)
        return self._code.constant(end_mark | bits, words, f"padding({length})")

    def _hash(self, out: Place, state: Place, head: Place, tail: Place) -> None:
        """Hashes on from `state`. The head is half a block, and the tail fills the last one."""
        blocks = [[head, tail.top(_DIGEST)]]
        blocks += [[tail.part(low, _BLOCK)] for low in range(tail.words - 24, -1, -_BLOCK)]
        for block in blocks:
            self._code.move(Place(Unit.HASH), state)
            for part in block:
                self._code.move(Place(Unit.MESSAGE), part)
            self._end_block(out, state)
            state = out

    def _end_block(self, out: Place, state: Place) -> None:
        self._code.wait_while(Condition.HASH_BUSY)
        self._code.move(out, Place(Unit.HASH), Alu.ADD_WORDS, state)


def _start(fresh: bool) -> str:
    return "start with fresh bits" if fresh else "start"


def _length(parts: list[tuple[Place, int]]) -> int:
    """With the separator."""
    return 1 + sum(length for _, length in parts)


def _tail_words(length: int) -> int:
    """The padding is a byte at least, and then eight for the length."""
    return _BLOCK * -(-(32 + length + 9) // 64) - _DIGEST
