"""The block recoder of Dimitrov et al.: each w unsigned digits become their shortest expansion."""

from functools import cache, cached_property

from ..tau import Kleinian, disc
from .search import Search
from .term import Term, terminated, total

WIDTHS = range(2, 17)
MAX_B = range(16)


class Block:
    def __init__(self, width: int, max_b: int) -> None:
        for name, value, allowed in ("width", width, WIDTHS), ("max_b", max_b, MAX_B):
            if value not in allowed:
                raise ValueError(f"{name} = {value} is outside {allowed[0]} to {allowed[-1]}")
        self.width, self.max_b = width, max_b
        # A term may reach the next block's first place but no further, so that a never falls.
        self._search = Search(width, max_b)
        self._entries: dict[int, tuple[Term, ...]] = {}

    def recode(self, value: Kleinian) -> list[Term]:
        digits = value.digits()
        terms: list[Term] = []
        for a in range(0, len(digits), self.width):
            bits = sum(digit << i for i, digit in enumerate(digits[a : a + self.width]))
            terms += (term.moved(a) for term in self.entry(bits))
        return terminated(terms)

    def entry(self, bits: int) -> tuple[Term, ...]:
        """Among the shortest expansions of a block, one with the least b: rows cost additions."""
        if bits not in self._entries:
            value = total(Term(a) for a in range(self.width) if bits >> a & 1)
            self._entries[bits] = min(
                self._search.shortest(value),
                key=lambda terms: max((term.b for term in terms), default=0),
            )
        return self._entries[bits]

    @cached_property
    def table(self) -> list[tuple[Term, ...]]:
        return [self.entry(bits) for bits in range(1 << self.width)]

    def max_terms(self, max_norm: int) -> int:
        return self._max_blocks(max_norm) * max(map(len, self.table))

    def max_a(self, max_norm: int) -> int:
        return self._max_blocks(max_norm) * self.width

    def _max_blocks(self, max_norm: int) -> int:
        return -(-max_digits(max_norm) // self.width)


@cache
def max_digits(max_norm: int) -> int:
    """Bounds the length of the unsigned expansion of every element up to this norm."""
    # After these digits the rest lies within a disc that is small enough to try whole. Dropped
    # digits move it by less than 1 / (sqrt 2 - 1) < 2.42.
    head = max(0, max_norm.bit_length() - 10)
    radius = (max_norm / 2**head) ** 0.5 + 2.42
    return head + max(len(rest.digits()) for rest in disc(int(radius**2)))


@cache
def block(width: int, max_b: int) -> Block:
    return Block(width, max_b)
