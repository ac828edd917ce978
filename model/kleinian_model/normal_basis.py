"""Gaussian normal bases, derived from m and the type alone.

Bit i of an element is its coefficient of beta^(2^i), so a squaring rotates the bits left.
FIPS 186-4 prints the same bits in the opposite order.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from math import gcd, isqrt
from operator import xor

from .field import Field

Table = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class NormalBasis:
    type: int
    table: Table  # bit 0 of ab is the sum of a[i] b[j] over all i, and all j in table[i]
    conjugates: tuple[int, ...]  # beta^(2^i) in polynomial basis
    powers: tuple[int, ...]  # t^i in normal basis

    def from_polynomial(self, value: int) -> int:
        return _combine(self.powers, value)

    def to_polynomial(self, value: int) -> int:
        return _combine(self.conjugates, value)


@cache
def normal_basis(field: Field) -> NormalBasis:
    """The basis of lowest type. Of beta's m conjugates, the least integer comes first."""
    basis_type = lowest_type(field.m)
    table = multiplication_table(field.m, basis_type)
    conjugates = _conjugates(field, min(_conjugates(field, _find_beta(field, table))))
    return NormalBasis(basis_type, table, conjugates, _invert(conjugates))


def has_type(m: int, basis_type: int) -> bool:
    p = basis_type * m + 1
    if any(p % divisor == 0 for divisor in range(2, isqrt(p) + 1)):
        return False
    return gcd((p - 1) // _order(2, p), m) == 1


def lowest_type(m: int) -> int:
    if m % 2 == 0:
        raise ValueError(f"a normal basis needs an odd m here, not {m}")
    basis_type = 2  # an odd type would make p even
    while not has_type(m, basis_type):
        basis_type += 2
    return basis_type


def multiplication_table(m: int, basis_type: int) -> Table:
    """Beta is a sum of p-th roots of unity, over the subgroup of order `basis_type` modulo p."""
    if not has_type(m, basis_type):
        raise ValueError(f"GF(2^{m}) has no Gaussian normal basis of type {basis_type}")
    p = basis_type * m + 1
    subgroup = [u for u in range(1, p) if pow(u, basis_type, p) == 1]
    coset = {pow(2, i, p) * u % p: i for i in range(m) for u in subgroup}
    rows: list[set[int]] = [set() for _ in range(m)]
    for k in range(1, p - 1):
        rows[coset[k + 1]] ^= {coset[p - k]}
    return tuple(tuple(sorted(row)) for row in rows)


def _find_beta(field: Field, table: Table) -> int:
    """Some element of the basis, in polynomial basis.

    The basis is self-dual, so the table applied to the conjugates of a and b gives the element
    whose coordinates are the bitwise AND of theirs. Starting from 1, which has every coordinate
    set, each AND clears about half of them, until one is left.
    """
    candidate = 1
    for exponent in range(1, field.m):
        left, right = _conjugates(field, candidate), _conjugates(field, 1 << exponent)
        masked = _sum(field.mul(left[i], _sum(right[j] for j in table[i])) for i in range(field.m))
        candidate = masked or candidate
        beta = _conjugates(field, candidate)
        if all(
            field.mul(candidate, beta[i]) == _sum(beta[j] for j in table[i]) for i in range(field.m)
        ):
            return candidate
    raise ValueError("the reduction polynomial is not irreducible")


def _conjugates(field: Field, value: int) -> tuple[int, ...]:
    values = [value]
    while len(values) < field.m:
        values.append(field.square(values[-1]))
    return tuple(values)


def _invert(rows: Sequence[int]) -> tuple[int, ...]:
    size = len(rows)
    work = [row | 1 << (size + i) for i, row in enumerate(rows)]
    for column in range(size):
        found = next(i for i in range(column, size) if work[i] >> column & 1)
        pivot, work[found] = work[found], work[column]
        work = [row ^ pivot if row >> column & 1 else row for row in work]
        work[column] = pivot
    return tuple(row >> size for row in work)


def _order(base: int, p: int) -> int:
    return next(k for k in range(1, p) if pow(base, k, p) == 1)


def _sum(values: Iterable[int]) -> int:
    return reduce(xor, values, 0)


def _combine(rows: Sequence[int], value: int) -> int:
    return _sum(row for i, row in enumerate(rows) if value >> i & 1)
