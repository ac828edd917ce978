"""Runs a round of the stream engine cycle by cycle, and rejects hazards and a missing wipe."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kleinian_model import converter
from kleinian_model.commands import Command, Error, Operand
from kleinian_model.recoding.term import Term

from ..isa import Test, Transfer, Verdict
from ..simulator import HazardError
from .compiler import StreamRom
from .finishing import uses_term
from .isa import ONE, REGISTERS, TURNS, ZERO, Adds, Bundle, Choice, Data, Operation, latency

_AT_REST = tuple(int(register == ONE) for register in range(REGISTERS))
_EMPTY = Term(0, empty=True)
# The error is that of the earliest check.
_ERRORS = {
    Verdict.OFF_CURVE: Error.OFF_CURVE,
    Verdict.SUBGROUP: Error.SUBGROUP,
    Verdict.FAULT: Error.FAULT,
}


class Request(NamedTuple):
    operands: Mapping[Operand, int]
    scalars: Sequence[int] = ()


class Outcome(NamedTuple):
    error: Error
    point: tuple[int, int] | None


class Cycle(NamedTuple):
    address: int
    turn: int
    write: tuple[int, int] | None  # the register, and its value


@dataclass
class _Turn:
    active: bool = False
    operands: dict[int, int] = field(default_factory=dict)
    terms: list[list[Term]] = field(default_factory=list)  # each with its gap in place of a
    registers: list[int] = field(default_factory=lambda: list(_AT_REST))
    flag: bool = False
    verdicts: set[Verdict] = field(default_factory=set)
    results: dict[int, int] = field(default_factory=dict)

    def outcome(self) -> Outcome:
        errors = [error for verdict, error in _ERRORS.items() if verdict in self.verdicts]
        if errors or not self.active:
            return Outcome(errors[0] if self.active else Error.RANGE, None)
        finite = Verdict.INFINITY not in self.verdicts
        return Outcome(Error.NONE, (self.results[0], self.results[1]) if finite else None)


class _InFlight(NamedTuple):
    turn: _Turn
    bundle: int
    operation: Operation
    value: int
    holds: bool


class Round:
    """Up to eight requests with one command. `outcomes` and `trace` say what they did."""

    def __init__(self, rom: StreamRom, command: Command, requests: Sequence[Request]) -> None:
        self.build, self.field = rom.build, rom.build.curve.field
        self.trace: list[Cycle] = []
        self._pipeline: deque[_InFlight] = deque()
        self._last_transfer: dict[Transfer, int] = {}
        self._a = self._b = self._product = 0

        turns = [self._admit(command, request) for request in requests]
        turns += [_Turn() for _ in range(TURNS - len(turns))]
        for number in rom.program(rom.entries[command]):
            bundle = rom.bundles[number]
            first = rom.operations[bundle.start]
            if first.a_adds or first.b_adds or first.accumulate:
                raise HazardError(f"bundle {number} uses what the turn before it has left")
            for index, turn in enumerate(turns):
                for address in range(bundle.start, bundle.start + bundle.more + 1):
                    write = self._issue(turn, number, bundle, rom.operations[address])
                    self.trace.append(Cycle(address, index, write))
        while self._pipeline:
            self._land()
        if any(tuple(turn.registers) != _AT_REST for turn in turns):
            raise HazardError(f"{command.name.lower()} leaves a register unwiped")
        self.outcomes = [turn.outcome() for turn in turns[: len(requests)]]

    def _admit(self, command: Command, request: Request) -> _Turn:
        """As the front end does, this refuses a coordinate of more than m bits."""
        operands = {operand: request.operands[operand] for operand in command.row.operands}
        if Operand.BLIND in operands:
            operands[Operand.BLIND] %= 1 << self.field.m
        if max(operands.values()) >> self.field.m:
            return _Turn()
        slots = {Operand.QX if o is Operand.BLIND else o: value for o, value in operands.items()}
        terms = []
        for k in request.scalars:
            rising = converter.terms(self.build, k, regular=True)
            below = [0, *(term.a for term in rising)]
            terms.append([t._replace(a=t.a - a) for t, a in zip(rising, below, strict=False)])
        return _Turn(True, {int(slot): value for slot, value in slots.items()}, terms)

    def _issue(
        self, turn: _Turn, number: int, bundle: Bundle, op: Operation
    ) -> tuple[int, int] | None:
        if len(self._pipeline) == latency(self.build):
            self._land()
        acts = turn.active and not turn.verdicts & {Verdict.OFF_CURVE, Verdict.SUBGROUP}
        term = turn.terms[bundle.scalar][bundle.term] if acts and uses_term(op) else _EMPTY
        b = self._choose(turn, op, term)
        self._check_hazards(turn, number, op, {op.a, b})

        b_adds = op.b_adds is Adds.ALWAYS or (op.b_adds is Adds.IF_NEGATIVE and term.negative)
        self._a = turn.registers[op.a] ^ self._a * op.a_adds
        self._b = turn.registers[b] ^ self._b * b_adds
        before, self._product = self._product, self.field.mul(self._a, self._b)
        total = self._product ^ before * op.accumulate
        if op.transfer is Transfer.FETCH:
            total ^= turn.operands.get(op.slot, 0)
        elif op.transfer is Transfer.STORE:
            turn.results[op.slot] = total

        value = int(op.data is Data.ONE)
        if op.data is Data.VALUE:
            value = self.field.square(total, op.squarings + term.a * op.by_gap)
        holds = bool(op.verdict) and self._holds(op.test, total)
        self._pipeline.append(_InFlight(turn, number, op, value, holds))
        return (op.w, value) if op.data else None

    @staticmethod
    def _choose(turn: _Turn, op: Operation, term: Term) -> int:
        match op.choice:
            case Choice.IF_FLAG | Choice.UNLESS_FLAG:
                return op.b if turn.flag == (op.choice is Choice.IF_FLAG) else ZERO
            case Choice.ENTRY_OR_ZERO | Choice.ENTRY_OR_ONE if term.empty:
                return ONE if op.choice is Choice.ENTRY_OR_ONE else ZERO
            case Choice.ENTRY_OR_ZERO | Choice.ENTRY_OR_ONE:
                return op.b + term.b
        return op.b

    def _holds(self, test: Test, value: int) -> bool:
        match test:
            case Test.TRACE:
                return bool(self.field.trace(value))
            case Test.LOW_BIT:
                return bool(value & 1)
        return bool(value) == (test is Test.NONZERO)

    def _check_hazards(self, turn: _Turn, number: int, op: Operation, reads: set[int]) -> None:
        cycle = len(self.trace)
        if op.transfer:
            if cycle - self._last_transfer.get(op.transfer, -self.build.words) < self.build.words:
                raise HazardError(f"bundle {number} transfers while the last transfer lasts")
            self._last_transfer[op.transfer] = cycle

        uses_flag = op.choice in (Choice.IF_FLAG, Choice.UNLESS_FLAG)
        for age, earlier in enumerate(reversed(self._pipeline), 1):
            # Within a bundle an operation wants the old value, unless it is being written just now.
            awaited = earlier.bundle != number or age == latency(self.build) - 1
            if earlier.turn is turn and awaited:
                other = earlier.operation
                if other.data and other.w in reads:
                    raise HazardError(f"bundle {number} reads r{other.w} while it is on its way")
                if other.verdict and (
                    uses_flag if other.verdict is Verdict.FLAG else uses_term(op)
                ):
                    raise HazardError(f"bundle {number} does not wait for a test")

    def _land(self) -> None:
        turn, _, op, value, holds = self._pipeline.popleft()
        if op.data:
            turn.registers[op.w] = value
        if op.verdict is Verdict.FLAG:
            turn.flag = holds
        elif holds:
            turn.verdicts.add(op.verdict)
