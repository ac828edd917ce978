"""The window recoder: width-w tau-NAF with the digits ±(tau - 1)^b, and a table for the tail."""

from functools import cache, cached_property
from itertools import count, pairwise

from ..tau import Kleinian, disc
from .search import Search
from .term import Term, terminated

WIDTHS = range(2, 7)

# Bits of x and of -y in a remainder that the tail table holds. Each box contains the disc that
# the remainders of its width fall into.
_TAIL_BITS = {2: (3, 2), 3: (3, 3), 4: (5, 4), 5: (6, 5), 6: (6, 6)}

# Far above the rounding error of the few float operations behind a bound.
_MARGIN = 1 + 1e-9


class Window:
    """With `spread`, a digit never repeats the b before it: that would stall the buckets."""

    def __init__(self, width: int, spread: bool = False) -> None:
        if width not in WIDTHS:
            raise ValueError(f"width = {width} is outside {WIDTHS[0]} to {WIDTHS[-1]}")
        if spread and width != 5:
            raise ValueError(f"spread needs width = 5, not {width}")
        self.width, self.spread = width, spread
        self.max_b = (1 << width - 2) - 1
        self.x_bits, self.y_bits = _TAIL_BITS[width]
        digits = [Term(0, b, sign) for b in range(self.max_b + 1) for sign in (False, True)]
        self.digits = {digit.value.residue(width): digit for digit in digits}
        self._tails: dict[Kleinian, tuple[Term, ...]] = {}

    def recode(self, rest: Kleinian) -> list[Term]:
        terms: list[Term] = []
        a = 0
        while not self.in_table(rest):
            step = 1
            if rest.odd:
                digit, step = self.digits[rest.residue(self.width)], self.width
                if self.spread and terms and terms[-1].b == digit.b:
                    # Half the range away lies the digit that agrees in all but the top place.
                    digit, step = digit._replace(b=digit.b ^ 1 << self.width - 3), step - 1
                terms.append(digit.moved(a))
                rest -= digit.value
            rest, a = rest.shifted(step), a + step
        tail = [term.moved(a) for term in self.tail(rest) if not term.empty]
        return terminated(terms + (tail or [Term(a, empty=True)]))

    def recode_regular(self, rest: Kleinian, max_norm: int) -> list[Term]:
        """The same number of terms for every element up to that norm."""
        w = self.width
        windows, tail_slots = self.regular_slots(max_norm)
        terms = [Term(w * slot + w - 1, empty=True) for slot in range(windows)]
        a = 0
        while a < w * windows:
            step = 1
            if rest.odd:
                digit, step = self.digits[rest.residue(w)], w
                terms[a // w] = digit.moved(a)
                rest -= digit.value
            rest, a = rest.shifted(step), a + step
        return terminated(terms + [term.moved(a) for term in padded(self.tail(rest), tail_slots)])

    def in_table(self, rest: Kleinian) -> bool:
        return rest.x >> self.x_bits - 1 in (0, -1) and -rest.y >> self.y_bits - 1 in (0, -1)

    def tail(self, rest: Kleinian) -> tuple[Term, ...]:
        """A shortest expansion, with empty terms where regular mode needs stepping stones."""
        if rest not in self._tails:
            choices = map(self._with_stepping_stones, self._search.shortest(rest))
            self._tails[rest] = min(choices, key=_tail_cost)
        return self._tails[rest]

    @cached_property
    def table(self) -> list[tuple[Term, ...]]:
        """The tails, indexed by {-y, x} in two's complement."""
        return [
            self.tail(Kleinian(x, -y)) for y in _signed(self.y_bits) for x in _signed(self.x_bits)
        ]

    def radius(self, max_norm: int, position: int, spread: bool) -> float:
        """Bounds the remainder's absolute value, wherever a digit may stand from `position` on."""
        carry = 2 ** (self.max_b / 2) / (2 ** ((self.width - spread) / 2) - 1)
        return float(((max_norm / 2**position) ** 0.5 + carry) * _MARGIN)

    def settled(self, max_norm: int, spread: bool) -> int:
        """The position from which every remainder is in the table."""
        outside = min(7 / 8 * 4 ** (self.x_bits - 1), 7 / 4 * 4 ** (self.y_bits - 1))
        return next(a for a in count() if self.radius(max_norm, a, spread) ** 2 < outside)

    def regular_slots(self, max_norm: int) -> tuple[int, int]:
        """The windows and the tail slots of regular mode: the fewest in all that are enough."""
        return _regular_slots(self.width, max_norm)

    def max_terms(self, max_norm: int) -> int:
        digits = -(-self.settled(max_norm, self.spread) // (self.width - self.spread))
        return max(digits + max(map(len, self.table)), sum(self.regular_slots(max_norm)))

    def max_a(self, max_norm: int) -> int:
        end = max(self.settled(max_norm, self.spread), self.width * self.regular_slots(max_norm)[0])
        return end + self.width - 1 + max(tail[-1].a for tail in self.table if tail)

    @cached_property
    def _search(self) -> Search:
        return Search(self.x_bits + self.y_bits + 1, self.max_b)

    def _with_stepping_stones(self, terms: tuple[Term, ...]) -> tuple[Term, ...]:
        # The slot before the tail stands at most w places below it.
        stride, previous = 2 * self.width - 1, -self.width
        slots = []
        for term in terms:
            while term.a - previous > stride:
                previous += stride
                slots.append(Term(previous, empty=True))
            slots.append(term)
            previous = term.a
        return tuple(slots)


def padded(terms: tuple[Term, ...], length: int) -> list[Term]:
    filler = Term(terms[-1].a if terms else 0, empty=True)
    return [*terms, *[filler] * (length - len(terms))]


def _signed(bits: int) -> list[int]:
    return [*range(1 << bits - 1), *range(-1 << bits - 1, 0)]


def _tail_cost(slots: tuple[Term, ...]) -> tuple[int, ...]:
    terms = [term for term in slots if not term.empty]
    repeats = sum(first.b == second.b for first, second in pairwise(terms))
    return repeats, len(slots), max((term.a for term in terms), default=0)


@cache
def _regular_slots(width: int, max_norm: int) -> tuple[int, int]:
    recoder = window(width)
    first = max(1, -(-recoder.settled(max_norm, spread=False) // width))

    def tail_slots(windows: int) -> int:
        radius = recoder.radius(max_norm, width * windows, spread=False)
        return max(1, *(len(recoder.tail(rest)) for rest in disc(int(radius**2))))

    choices = range(first, first + tail_slots(first))
    return min(((windows, tail_slots(windows)) for windows in choices), key=sum)


@cache
def window(width: int, spread: bool = False) -> Window:
    return Window(width, spread)
