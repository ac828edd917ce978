"""Z[tau] with tau^2 = tau - q, for q = 2 or 4: digit sets, and the bounds that recoders rely on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count, product
from math import isqrt, sqrt
from typing import NamedTuple

# Far above the error of the rounding in C and of the floats here.
_MARGIN = 1.001


@dataclass(frozen=True)
class Element:
    """x + y * tau."""

    q: int
    x: int
    y: int = 0

    def __add__(self, other: "Element") -> "Element":
        return Element(self.q, self.x + other.x, self.y + other.y)

    def __neg__(self) -> "Element":
        return Element(self.q, -self.x, -self.y)

    def __sub__(self, other: "Element") -> "Element":
        return self + -other

    def __mul__(self, other: "Element") -> "Element":
        high = self.y * other.y
        y = self.x * other.y + self.y * other.x + high
        return Element(self.q, self.x * other.x - self.q * high, y)

    def __pow__(self, exponent: int) -> "Element":
        power = Element(self.q, 1)
        for _ in range(exponent):
            power *= self
        return power

    def __abs__(self) -> float:
        return sqrt(self.norm)

    @property
    def norm(self) -> int:
        return self.x * (self.x + self.y) + self.q * self.y * self.y


def odd_elements(q: int, max_norm: int) -> Iterator[Element]:
    limit = isqrt(2 * max_norm) + 1
    for x, y in product(range(-limit, limit + 1), repeat=2):
        if x % 2 and (element := Element(q, x, y)).norm <= max_norm:
            yield element


class Part(NamedTuple):
    """±tau^shift times a digit."""

    digit: int
    shift: int
    negative: bool


class DigitSet:
    """The digits of width w, as kln_digit_set describes them."""

    def __init__(self, q: int, width: int) -> None:
        self.q, self.width = q, width
        self.bits = (q.bit_length() - 1) * (width - 1) + 1
        modulus = 1 << self.bits
        self.root = next(t for t in range(0, modulus, 2) if (t * t - t + q) % modulus == 0)
        by_norm = sorted(odd_elements(q, 2 * modulus), key=lambda e: (e.norm, abs(e.y)))
        least = {self.residue(element): element for element in reversed(by_norm)}
        self.values = [least[u] for u in range(1, modulus // 2, 2)]

    def residue(self, element: Element) -> int:
        return (element.x + element.y * self.root) % (1 << self.bits)

    def steps(self) -> list[tuple[int, Part, Part]]:
        """One addition for each digit but 1: mixed if possible, then with the fewest shifts."""
        tau = Element(self.q, 0, 1)
        parts: dict[Element, Part] = {}
        steps, missing, index = [], set(range(1, len(self.values))), 0
        while missing:
            for shift in range(self.width + 1):
                value = self.values[index] * tau**shift
                parts |= {value: Part(index, shift, False), -value: Part(index, shift, True)}
            for mixed in (True, False):
                options = [
                    (target, parts[rest], second)
                    for value, second in parts.items()
                    if (second.digit == 0) == mixed
                    for target in sorted(missing)
                    if (rest := self.values[target] - value) in parts
                ]
                if options:
                    break
            step = min(options, key=_cost)
            steps.append(step)
            missing.remove(index := step[0])
        return steps

    def regular_shape(self, radius: float, order: int) -> tuple[int, int]:
        """For odd elements within `radius`: the length of a regular expansion, and how many of its
        last additions might meet operands that are equal, opposite or neutral modulo `order`.

        Such operands differ by a nonzero element that annihilates the group. It has a norm of
        `order` or more, and so cannot arise while the partial sums are short.
        """
        stride, largest = sqrt(self.q ** (self.width - 1)), max(map(abs, self.values))
        digits = {*self.values, *(-value for value in self.values)}
        outside = min(abs(e) for e in odd_elements(self.q, 4 << self.bits) if e not in digits)
        if largest / (stride - 1) * _MARGIN >= outside:
            raise ValueError(f"regular recoding of width {self.width} does not end")
        radii = [radius * _MARGIN]
        while radii[-1] >= outside:
            radii.append((radii[-1] + largest) / stride)
        shortest = sqrt(order) / _MARGIN
        left_to_right = sum(remainder + 2 * largest >= shortest for remainder in radii)
        safe = next(i for i in count() if stride ** (i + 1) / (stride - 1) >= shortest)
        return len(radii), max(left_to_right, len(radii) - safe)


def _cost(step: tuple[int, Part, Part]) -> int:
    _, first, second = step
    return 3 * first.shift + 2 * second.shift + first.negative


@cache
def digit_set(q: int, width: int) -> DigitSet:
    return DigitSet(q, width)


def short_basis(q: int, order: int, eigenvalue: int) -> tuple[Element, Element]:
    """Lagrange's reduction of the lattice of x + y * eigenvalue = 0 modulo `order`."""
    longer, shorter = Element(q, -eigenvalue, 1), Element(q, order)
    while True:
        twice_inner = (longer + shorter).norm - longer.norm - shorter.norm
        longer -= Element(q, (twice_inner + shorter.norm) // (2 * shorter.norm)) * shorter
        if longer.norm >= shorter.norm:
            return (shorter, longer) if shorter.x % 2 else (longer, shorter)
        longer, shorter = shorter, longer
