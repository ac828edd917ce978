"""Recoders that exist only in software, for comparison with the converter's."""

from collections.abc import Iterator
from functools import cache
from math import isqrt

from ..tau import Kleinian
from .term import Term, total


def tnaf(rest: Kleinian) -> list[Term]:
    """Solinas's non-adjacent form."""
    terms, a = [], 0
    while rest:
        if rest.odd:
            digit = Term(0, negative=rest.residue(2) == 3)
            terms.append(digit.moved(a))
            rest -= digit.value
        rest, a = rest.shifted(), a + 1
    return terms


def greedy(rest: Kleinian, max_b: int) -> list[Term]:
    """Takes off the nearest term until nothing is left."""
    terms = []
    while rest:
        terms.append(_nearest(rest, max_b))
        rest -= terms[-1].value
    return sorted(terms)


def three_base(value: Kleinian, width: int, max_b: int) -> list[Term]:
    """The construction behind the sublinear bound of Dimitrov et al.

    Each block of `width` unsigned digits is some x + y tau. The integers x and y become sums of
    ±2^i 3^j, where 2 = -tau (tau - 1) and 3 = -(tau^2 - tau - 1).
    """
    digits = value.digits()
    terms: list[Term] = []
    for a in range(0, len(digits), width):
        part = total(Term(i) for i, digit in enumerate(digits[a : a + width]) if digit)
        for place, integer in enumerate((part.x, part.y)):
            terms += (
                Term(a + place + i, i, negative ^ bool((i + j) % 2), c=j)
                for negative, i, j in _double_base(integer, max_b)
            )
    return sorted(terms)


def _nearest(target: Kleinian, max_b: int) -> Term:
    # A term has norm 2^(a + b). Those over twice as long as the target are further off than zero.
    best, best_norm = Term(0), target.norm + 2
    for size in reversed(range(target.norm.bit_length() + 2)):
        if isqrt(1 << size) + isqrt(best_norm) + 2 < isqrt(target.norm):
            break
        for term, value in _terms_of_size(size, max_b):
            if (norm := (target - value).norm) < best_norm:
                best, best_norm = term, norm
    return best


@cache
def _terms_of_size(size: int, max_b: int) -> list[tuple[Term, Kleinian]]:
    terms = (Term(size - b, b, sign) for b in range(min(size, max_b) + 1) for sign in (False, True))
    return [(term, term.value) for term in terms]


def _double_base(rest: int, max_i: int) -> Iterator[tuple[bool, int, int]]:
    """Greedy, as (negative, i, j) for ±2^i 3^j."""
    while rest:
        size = abs(rest)
        candidates = []
        for j in range(size.bit_length() + 1):
            below = max(0, (size // 3**j).bit_length() - 1)
            candidates += [(min(i, max_i), j) for i in (below, below + 1)]
        _, i, j = min((abs(size - (3**j << i)), i, j) for i, j in candidates)
        yield rest < 0, i, j
        rest += 3**j << i if rest < 0 else -(3**j << i)
