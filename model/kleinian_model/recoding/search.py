"""Finds the shortest expansions of small Kleinian integers."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from ..tau import Kleinian
from .term import Term

# The search works on residues modulo tau^64. They tell apart all elements that it can meet, and
# their trailing zeros count the factors tau.
_BITS = 64
_MASK = (1 << _BITS) - 1


class Search:
    """Exhaustive over the terms with a <= max_a and b <= max_b."""

    def __init__(self, max_a: int, max_b: int) -> None:
        self._terms = [
            Term(a, b, negative)
            for a in range(max_a + 1)
            for b in range(max_b + 1)
            for negative in (False, True)
        ]
        self._per_position = 2 * (max_b + 1)
        self._residues = [term.value.residue(_BITS) for term in self._terms]
        self._singles = dict(zip(self._residues, self._terms, strict=True))
        self._pairs: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for i, first in enumerate(self._residues):
            for j in range(i, len(self._terms)):
                self._pairs[first + self._residues[j] & _MASK].append((i, j))

    def shortest(self, target: Kleinian) -> list[tuple[Term, ...]]:
        """Every expansion with the fewest terms, each in rising a."""
        residue = target.residue(_BITS)
        if not target:
            return [()]
        if residue in self._singles:
            return [(self._singles[residue],)]
        for length in count(2):
            if found := list(self._sums(residue, length, 0)):
                break
        return [tuple(self._terms[i] for i in indices) for indices in found]

    def _sums(self, residue: int, length: int, start: int) -> Iterator[tuple[int, ...]]:
        if length == 2:
            yield from (pair for pair in self._pairs.get(residue, ()) if pair[0] >= start)
            return
        # tau^a for the lowest a divides the whole sum.
        positions = (residue & -residue).bit_length()
        for i in range(start, min(positions * self._per_position, len(self._terms))):
            for rest in self._sums(residue - self._residues[i] & _MASK, length - 1, i):
                yield i, *rest
