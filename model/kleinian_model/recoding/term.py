"""One term of an expansion."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from ..curve import Curve
from ..tau import ONE, TAU, ZERO, Kleinian


class Term(NamedTuple):
    """±tau^a (tau - 1)^b (tau^2 - tau - 1)^c. Only the three-base recoder uses c."""

    a: int
    b: int = 0
    negative: bool = False
    empty: bool = False  # adds nothing, but takes a slot
    last: bool = False
    c: int = 0

    @property
    def sign(self) -> int:
        return 0 if self.empty else -1 if self.negative else 1

    @property
    def value(self) -> Kleinian:
        return Kleinian(self.sign) * _product(self.a, self.b, self.c)

    def moved(self, places: int) -> "Term":
        return self._replace(a=self.a + places)


@cache
def _product(a: int, b: int, c: int) -> Kleinian:
    return TAU**a * (TAU - ONE) ** b * (TAU * TAU - TAU - ONE) ** c


def total(terms: Iterable[Term]) -> Kleinian:
    return sum((term.value for term in terms), ZERO)


def terminated(terms: Iterable[Term]) -> list[Term]:
    """Marks the last term. Zero becomes one empty term."""
    *rest, final = list(terms) or [Term(0, empty=True)]
    return [*rest, final._replace(last=True)]


def for_curve(curve: Curve, terms: Iterable[Term]) -> list[Term]:
    """Restates terms as ±F^a (F - mu)^b (F^2 - mu F - 1)^c in the Frobenius map F = mu tau."""
    return [
        term._replace(negative=not term.negative)
        if curve.mu ** (term.a + term.b) < 0 and not term.empty
        else term
        for term in terms
    ]
