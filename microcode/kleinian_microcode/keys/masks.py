"""A hardened key unit's random numbers: its shares, its masks and the halves of its nonces.

SHA-256 absorbs a command's fresh bits. From the state after them, each further block is a counter,
and gives 256 random bits. No candidate is ever discarded, so the time is always the same.
"""

from kleinian_model.key_commands import POOL_WORDS

from . import sha256
from .assembler import Assembler
from .isa import Alu, Condition, Place, Unit
from .modular import Modular

_DIGEST, _BLOCK = 8, 16  # in words


class Masks:
    """`start` takes `pool`, `host_seed`, `digest` and `share` as they stand, zero or not.

    With the last two, a source that repeats itself still gives each digest a nonce of its own.
    """

    def __init__(self, code: Assembler, modular: Modular) -> None:
        self._code, self._modular = code, modular
        words = modular.words
        self._fresh = code.variable("fresh", _BLOCK * -(-(POOL_WORDS + 3 * words) // _BLOCK))
        self.pool = self._fresh.top(POOL_WORDS)
        self.host_seed, self.digest, self.share = (
            self._fresh.part(i * words, words) for i in range(3)
        )
        self.engine_seed = code.variable("engine_seed", code.build.words)
        self._state, self._counter = code.variable("state", _DIGEST), code.variable("count", _BLOCK)
        self._bits = code.variable("bits", _DIGEST * -(-2 * words // _DIGEST))
        self._number = modular.variable("drawn")

    def start(self) -> None:
        self._code.call("start masks")

    def draw(self) -> Place:
        """A number below n. It stays until the next draw."""
        self._code.call("draw")
        return self._number

    def write_subroutines(self) -> None:
        code, modular, curve = self._code, self._modular, self._code.build.curve
        with code.subroutine("start masks"):
            code.move(self._state, sha256.INITIAL_STATE)
            for lowest in reversed(range(0, self._fresh.words, _BLOCK)):
                self._compress(self._state, self._fresh.part(lowest, _BLOCK))
            self._draw_bits()
            code.move(self.engine_seed, self._bits, Alu.AND, 2**curve.m - 2)
            code.move(self.engine_seed, self.engine_seed, Alu.XOR, 1)  # zero would be no seed

        # A number of twice n's length, modulo n, has no bias that could be measured.
        with code.subroutine("draw"):
            self._draw_bits()
            low, high = (self._bits.part(i * modular.words, modular.words) for i in range(2))
            base = 1 << curve.order.bit_length() - 1
            for half in (low, high):
                code.move(half, half, Alu.AND, base - 1)
            modular.scale(self._number, high, base)
            modular.add(self._number, self._number, low)

    def _draw_bits(self) -> None:
        count = self._counter.part(0, 1)
        for lowest in range(0, self._bits.words, _DIGEST):
            self._code.move(count, count, Alu.ADD, 1)
            self._compress(self._bits.part(lowest, _DIGEST), self._counter)

    def _compress(self, out: Place, block: Place) -> None:
        self._code.move(Place(Unit.HASH), self._state)
        self._code.move(Place(Unit.MESSAGE), block)
        self._code.wait_while(Condition.HASH_BUSY)
        self._code.move(out, Place(Unit.HASH), Alu.ADD_WORDS, self._state)
