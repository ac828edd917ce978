"""Fixed windows: one term for each w places, from a table of 2^(w - 1) entries and zero.

Every residue modulo tau^w is zero, or tau^a times an odd residue modulo tau^(w - a). So the digits
±tau^a (tau - 1)^b clear a whole window, wherever its first odd place is.
"""

from functools import cache
from math import isqrt

from ..tau import ZERO, Kleinian, disc
from .term import Term, terminated

WIDTHS = range(2, 6)

# Remainders up to this norm are few enough to be followed one by one.
_ENUMERATED_NORM = 1024


class FixedWindows:
    def __init__(self, width: int) -> None:
        if width not in WIDTHS:
            raise ValueError(f"width = {width} is outside {WIDTHS[0]} to {WIDTHS[-1]}")
        self.width = width
        self.max_b = (1 << width - 2) - 1
        self.entries = [(a, b) for a in range(width) for b in range((self.max_b >> a) + 1)]
        # The top place has one residue for both signs, and keeps the positive one.
        signed = [Term(a, b, negative) for negative in (True, False) for a, b in self.entries]
        self.digits = {d.value.residue(width): d for d in [Term(0, empty=True), *signed]}

    def step(self, rest: Kleinian) -> tuple[Term, Kleinian]:
        """The digit of the lowest window, and what it leaves for those above."""
        digit = self.digits[rest.residue(self.width)]
        return digit, (rest - digit.value).shifted(self.width)

    def recode(self, rest: Kleinian, max_norm: int) -> list[Term]:
        """The same number of terms for every element up to that norm."""
        terms = []
        for window in range(self.max_terms(max_norm)):
            digit, rest = self.step(rest)
            terms.append(digit.moved(self.width * window))
        return terminated(terms)

    def max_terms(self, max_norm: int) -> int:
        """After this many windows, nothing is left of any element up to that norm."""
        return _windows(self.width, max_norm)


@cache
def _windows(width: int, max_norm: int) -> int:
    recoder, windows = fixed_windows(width), 0
    digit_norm = 1 << recoder.max_b
    # The triangle inequality, squared and in integers.
    while max_norm > _ENUMERATED_NORM:
        max_norm = max_norm + digit_norm + isqrt(4 * max_norm * digit_norm) >> width
        windows += 1
    remainders = set(disc(max_norm))
    while remainders != {ZERO}:
        remainders = {recoder.step(rest)[1] for rest in remainders}
        windows += 1
    return windows


@cache
def fixed_windows(width: int) -> FixedWindows:
    return FixedWindows(width)
