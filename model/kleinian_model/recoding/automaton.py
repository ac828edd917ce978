"""Fixed windows as a finite automaton, which is how the RTL finds them.

The wide remainder only divides, and drops one bit for each place. A window's bits and the carry
from the window below give its digit and the next carry. The carries are few, so that is a table.
"""

from functools import cache
from typing import NamedTuple

from ..tau import TAU, ZERO, Kleinian
from .fixed import fixed_windows
from .term import Term

# The weights of a window's bits repeat after this many windows, and so do the signs for a = 0.
PHASES = 4


class Transition(NamedTuple):
    digit: Term
    carry: int  # an index into the next phase's carries


class Automaton:
    def __init__(self, width: int) -> None:
        self.width = width
        # A look-up takes two cycles, and the next one needs its carry.
        self.places = 2 if width >= 4 else 1
        self.carries: list[list[Kleinian]] = [[ZERO] for _ in range(PHASES)]
        self.transitions: dict[tuple[int, int, int], Transition] = {}  # by phase, carry and bits
        pending = [(phase, 0) for phase in range(PHASES)]
        while pending:
            pending += self._explore(*pending.pop())

    def weight(self, place: int) -> Kleinian:
        """What a dropped bit is worth. Two places at once are a division by -tau^2."""
        if self.places == 1:
            return TAU**place
        return (-TAU * TAU) ** (place // 2) * Kleinian(-2 if place % 2 else 1)

    def value(self, phase: int, bits: int) -> Kleinian:
        """Of one window's bits, seen from its lowest place."""
        low = self.width * phase
        weights = (self.weight(low + i) for i in range(self.width) if bits >> i & 1)
        return sum(weights, ZERO).shifted(low)

    def _explore(self, phase: int, carry: int) -> list[tuple[int, int]]:
        """Adds the transitions from one state, and returns the states that are new."""
        after = (phase + 1) % PHASES
        known = self.carries[after]
        old = len(known)
        for bits in range(1 << self.width):
            total = self.carries[phase][carry] + self.value(phase, bits)
            digit, rest = fixed_windows(self.width).step(total)
            if rest not in known:
                known.append(rest)
            self.transitions[phase, carry, bits] = Transition(digit, known.index(rest))
        return [(after, index) for index in range(old, len(known))]


@cache
def automaton(width: int) -> Automaton:
    return Automaton(width)
