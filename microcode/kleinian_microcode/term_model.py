"""The simulator's model of kln_term_issue: how a scalar reaches the loops, term by term."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kleinian_model import converter
from kleinian_model.commands import Command, ScalarMode
from kleinian_model.recoding.odd_digits import odd_digits
from kleinian_model.recoding.term import Term

from .isa import STAGES, Terms
from .machine import OPEN_LATENCY, ROW_LATENCY, Machine


@dataclass(frozen=True)
class Issued:
    valid: bool = False
    last: bool = False
    negative: bool = False
    b: int = 0
    gap: int = 0


class TermIssue:
    def __init__(self, machine: Machine, command: Command, scalars: Sequence[int]):
        self.machine = machine
        self.scalars = deque(zip(scalars, machine.build.commands[command], strict=True))
        self.pending: deque[Issued] = deque()
        self.stages = deque([Issued()] * STAGES, STAGES)
        self.last_bit = False
        self.ready_at = 0
        self.row = -1
        self.windows: list[Term] = []
        self.whole_scalar = 0  # in kln_scalar_register

    @property
    def more_rows(self) -> bool:
        return self.row != self.machine.buckets - 1

    def execute(self, order: Terms, cycle: int, refused: bool) -> None:
        if order in (Terms.NEXT, Terms.NEXT_SPACED):
            term = self._next(order is Terms.NEXT_SPACED)
            self.stages.appendleft(Issued(last=term.last) if refused else term)
            self.last_bit ^= self.stages[0].negative
        elif order is Terms.OPEN_WINDOWS:
            self.windows = converter.terms(self.machine.build, self.scalars.popleft()[0])
            awaited = self.machine.awaited_steps * self.machine.multipliers
            self.ready_at = cycle + 1 + min(awaited, len(self.windows))
        elif order:
            self.stages.extend([Issued()] * STAGES)
            self.last_bit = False
            self.ready_at = cycle + (ROW_LATENCY if order is Terms.OPEN_ROW else OPEN_LATENCY)
            if order is Terms.OPEN_BASE:
                self.whole_scalar, _ = self.scalars.popleft()
                self.ready_at += self.machine.build.words - 1
                self.pending = deque([Issued(valid=True, last=True)])
            elif order is Terms.OPEN_DIGITS:
                self.ready_at += self.machine.build.words
                self.pending = deque(self._digits())
            elif order is Terms.OPEN_BITS:
                self.pending = deque(self._bits())
            else:
                self.pending = deque(self._terms(order))

    def window(self, step: int, multiplier: int, refused: bool) -> Term:
        index = step * self.machine.multipliers + multiplier
        return Term(0, empty=True) if refused or index >= len(self.windows) else self.windows[index]

    def _next(self, spaced: bool) -> Issued:
        if not self.pending:
            return Issued()
        term, previous, max_gap = self.pending[0], self.stages[0], self.machine.max_gap
        if term.gap > max_gap:
            self.pending[0] = replace(term, gap=term.gap - max_gap)
            return Issued(gap=max_gap)
        if spaced and previous.valid and previous.b == term.b:
            return Issued()
        return self.pending.popleft()

    def _bits(self) -> list[Issued]:
        k, _ = self.scalars.popleft()
        changes = k ^ k >> 1
        positions = reversed(range(self.machine.build.scalar_bits))
        return [Issued(True, i == 0, bool(changes >> i & 1)) for i in positions]

    def _digits(self) -> list[Issued]:
        k, _ = self.scalars.popleft()
        build = self.machine.build
        digits = odd_digits(k, build.scalar_bits, build.digit_bits)
        return [Issued(not d.empty, d.last, d.negative, d.b) for d in digits]

    def _terms(self, order: Terms) -> list[Issued]:
        k, mode = self.scalars[0] if order is Terms.OPEN_ROW else self.scalars.popleft()
        terms = converter.terms(self.machine.build, k, mode is ScalarMode.REGULAR)
        if order is Terms.OPEN_ROW:
            self.row = (self.row + 1) % self.machine.buckets
            terms = [term for term in terms if term.b == self.row and not term.empty]
        issued, position = [], 0
        for term in terms:
            issued.append(Issued(not term.empty, False, term.negative, term.b, term.a - position))
            position = term.a
        return [*issued[:-1], replace(issued[-1] if issued else Issued(), last=True)]
