"""Runs a ROM cycle by cycle, as the RTL does when terms are waiting, and rejects hazards."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kleinian_model.commands import Command, Error, Operand

from .compiler import Rom
from .compiler.flow import Register
from .datapath_model import Datapath, Element, HazardError, Surroundings
from .isa import Counter, Flow, Image, Instruction, Test, Transfer, Verdict
from .machine import FLAG_LATENCY, TABLE_BANKS
from .term_model import TermIssue

__all__ = ["HazardError", "Outcome", "Simulator", "Step"]

# Masks of addresses change no value, and the checks for faults are left to the RTL's tests.
_OUTSIDE_THE_DATAPATH = Verdict.SEED, Verdict.MASK, Verdict.SEAL


@dataclass
class Step:
    cycle: int
    pc: int
    counted: bool  # as an engine cycle
    all_writes: list[dict[Register, Element]]  # in each multiplier's datapath

    @property
    def writes(self) -> dict[Register, Element]:
        return self.all_writes[0]


@dataclass
class Outcome:
    error: Error = Error.NONE
    point: tuple[int, int] | None = None
    engine_cycles: int = 0
    cycles: int = 0  # from the first word to the last
    trace: list[Step] = field(default_factory=list)


class Simulator:
    cycle: int

    def __init__(self, rom: Rom):
        self.rom, self.machine = rom, rom.machine
        self.field = rom.machine.curve.field

    def run(
        self, command: Command, operands: Mapping[Operand, int], scalars: Sequence[int] = ()
    ) -> Outcome:
        self._reset(command, operands, scalars)
        outcome = Outcome()
        fetched = deque([self.rom.entries[command], self.rom.entries[command] + 1])
        link, started, stopped = 0, None, None
        while True:
            pc = fetched.popleft()
            word = self.rom.words[pc]
            if word.await_term:
                self.cycle = max(self.cycle, self.terms.ready_at)
            if word.counter is Counter.START and started is None:
                started = self.cycle
            if word.counter is Counter.STOP:
                stopped = self.cycle
            step = Step(self.cycle, pc, started is not None and stopped is None, [])
            outcome.trace.append(step)
            try:
                taken = self._branches(word)
                self._execute(word, step)
            except HazardError as error:
                raise HazardError(f"word {pc} ({self.rom.blocks[pc].label}): {error}") from None
            if word.flow is Flow.DONE:
                break
            following = link if word.flow is Flow.RETURN else word.target
            if word.flow is Flow.CALL:
                link = fetched[0] + 1
            fetched.append(following if taken else fetched[0] + 1)
            self.cycle += word.pause

        for datapath in self.datapaths:
            self._check_wiped(datapath)
        outcome.cycles = self.cycle
        if started is not None and stopped is not None:
            outcome.engine_cycles = stopped - started
        outcome.error = min(self.errors, default=Error.NONE)
        if not self.errors and not self.infinity:
            outcome.point = self.results[0], self.results[1]
        return outcome

    def _reset(
        self, command: Command, operands: Mapping[Operand, int], scalars: Sequence[int]
    ) -> None:
        self.operands = operands
        self.terms = TermIssue(self.machine, command, scalars)
        self.cycle = 0
        # A program may rely on nothing that the last one left, but for the buckets.
        known = {r: self.rom.rest[r] if self.machine.buckets else None for r in self.rom.rest}
        self.datapaths: list[Datapath] = [
            Datapath(self.rom, i, known) for i in range(self.machine.multipliers)
        ]
        self.arrivals: dict[int, int] = {}  # operands, by the cycle in which each appears
        self.transfer_free = self.flag_valid = 0
        self.flag: bool = False
        self.infinity: bool = False
        self.errors: dict[Error, int] = {}  # with the cycle from which words see each
        self.results: dict[int, int] = {}

    def _check_wiped(self, datapath: Datapath) -> None:
        for register, value in self.rom.rest.items():
            untouched = register.bank in TABLE_BANKS and register not in datapath.written_at
            if datapath.registers[register] != value and not untouched:
                raise HazardError("a register is not wiped")

    def _branches(self, word: Instruction) -> bool:
        match word.flow:
            case Flow.IF_MORE_TERMS:
                return not self.terms.stages[word.flow_stage].last
            case Flow.IF_EMPTY_TERM:
                return not self.terms.stages[word.flow_stage].valid
            case Flow.IF_MORE_ROWS:
                return self.terms.more_rows
            case Flow.IF_FLAG:
                if self.cycle < self.flag_valid:
                    raise HazardError("the flag is used before its test has ended")
                return self.flag
            case Flow.IF_LATE:
                return False
        return word.flow is not Flow.NONE

    def _execute(self, word: Instruction, step: Step) -> None:
        refused = any(self.cycle >= cycle for cycle in self.errors.values())
        flag = self.flag if self.cycle >= self.flag_valid else None
        around = Surroundings(self.cycle, self.terms, flag, refused, self.arrivals.get(self.cycle))
        for datapath in self.datapaths:
            datapath.execute(word, around)
            step.all_writes.append(datapath.writes)
        first, last = self.datapaths[0], self.datapaths[-1]
        if word.image is Image.LINK:
            last.take_image(0)
            first.take_image(last.sum)
        self._observe(word, first.tap)
        self.terms.execute(word.terms, self.cycle, refused)
        self.cycle += 1

    def _observe(self, word: Instruction, tap: Element) -> None:
        if word.transfer:
            if self.cycle < self.transfer_free:
                raise HazardError("a transfer is still under way")
            self.transfer_free = self.cycle + self.machine.transfer_latency
        if word.transfer is Transfer.FETCH:
            value = self.operands.get(Operand(word.slot), 0)
            self.arrivals[self.transfer_free] = value % (1 << self.field.m)
            if value >> self.field.m and word.slot != Operand.BLIND:
                self.errors.setdefault(Error.RANGE, self.transfer_free + 2)
        if not word.verdict and word.transfer is not Transfer.STORE:
            return
        if tap is None:
            raise HazardError("an undefined value reaches a test or a result")
        if word.transfer is Transfer.STORE:
            self.results[word.slot] = tap
        properties = {Test.TRACE: self.field.trace(tap), Test.LOW_BIT: tap & 1}
        holds = bool({Test.NONZERO: tap, Test.ZERO: not tap, **properties}[word.test])
        if word.verdict is Verdict.FLAG:
            self.flag, self.flag_valid = holds, self.cycle + FLAG_LATENCY
        elif word.verdict is Verdict.INFINITY:
            self.infinity |= holds
        elif word.verdict and holds and word.verdict not in _OUTSIDE_THE_DATAPATH:
            self.errors.setdefault(Error[word.verdict.name], self.cycle + FLAG_LATENCY)
