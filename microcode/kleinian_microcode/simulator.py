"""Runs a ROM cycle by cycle, as the RTL does when terms are waiting, and rejects hazards.

Field elements are in polynomial basis. None stands for a value that the hardware leaves
undefined: it may flow through registers, but never into a test or a result.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kleinian_model.commands import Command, Error, Operand

from .compiler import Rom
from .compiler.flow import Register
from .compiler.operations import Units
from .isa import (
    Condition,
    Counter,
    Data,
    Flow,
    Instruction,
    Load,
    Read,
    Source,
    Test,
    Transfer,
    Verdict,
)
from .machine import FLAG_LATENCY
from .term_model import TermIssue

Element = int | None


class HazardError(Exception):
    pass


@dataclass
class Step:
    cycle: int
    pc: int
    counted: bool  # as an engine cycle
    writes: dict[Register, Element]


@dataclass
class Outcome:
    error: Error = Error.NONE
    point: tuple[int, int] | None = None
    engine_cycles: int = 0
    cycles: int = 0  # from the first word to the last
    trace: list[Step] = field(default_factory=list)


def _add(a: Element, b: Element) -> Element:
    return None if a is None or b is None else a ^ b


class Simulator:
    def __init__(self, rom: Rom):
        self.rom, self.machine = rom, rom.machine
        self.field = rom.machine.curve.field
        self.units = Units(rom.machine)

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
            while word.await_term and self.cycle < self.terms.ready_at:
                self._idle(1)
            if word.counter is Counter.START and started is None:
                started = self.cycle
            if word.counter is Counter.STOP:
                stopped = self.cycle
            step = Step(self.cycle, pc, started is not None and stopped is None, {})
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
            self._idle(word.pause)

        if self.registers != self.rom.rest:
            raise HazardError("a register is not wiped")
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
        self.registers: dict[Register, Element] = dict(self.rom.rest)
        self.written_at: dict[Register, int] = {}
        self.products: dict[int, Element] = {}  # by the cycle in which each appears
        self.arrivals: dict[int, int] = {}  # operands, likewise
        self.factor: Element = None
        self.accumulator: Element = None
        self.adder_input: Element = 0
        self.multiplier_free = self.transfer_free = self.flag_valid = 0
        self.frobenius: list[Element] = [0] * len(self.machine.strides)
        self.frobenius_valid = [0] * len(self.machine.strides)
        self.before_squaring: list[dict[int, Element]] = [{} for _ in self.frobenius]
        self.flag = self.infinity = False
        self.errors: dict[Error, int] = {}  # with the cycle from which words see each
        self.results: dict[int, int] = {}

    def _idle(self, cycles: int) -> None:
        self.cycle += cycles
        if cycles:
            self.adder_input = 0

    def _branches(self, word: Instruction) -> bool:
        match word.flow:
            case Flow.IF_MORE_TERMS:
                return not self.terms.stages[word.flow_stage].last
            case Flow.IF_EMPTY_TERM:
                return not self.terms.stages[word.flow_stage].valid
            case Flow.IF_MORE_ROWS:
                return self.terms.more_rows
            case Flow.IF_FLAG:
                return self._flag()
        return word.flow is not Flow.NONE

    def _flag(self) -> bool:
        if self.cycle < self.flag_valid:
            raise HazardError("the flag is used before its test has ended")
        return self.flag

    def _unit(self, unit: int) -> Element:
        if self.cycle >= self.frobenius_valid[unit]:
            return self.frobenius[unit]
        return self.before_squaring[unit].get(self.cycle)

    def _execute(self, word: Instruction, step: Step) -> None:
        parallel = self.machine.parallel
        product = self.products.pop(self.cycle, None)
        if word.accumulate:
            product = _add(product, self.accumulator)
        tap = self.adder_input if parallel else self._unit(0)
        total = self.field.square(tap) if word.square and tap is not None else tap
        ports = [self._read(port, read, product, total) for port, read in enumerate(word.reads)]

        self._multiply(word, *(ports[port] for port in self.units.multiplier_ports))
        self._square(word, tap if parallel else ports[0])
        self._observe(word, tap)
        self.adder_input = _add(ports[2], ports[3])
        if word.keep:
            self.accumulator = product
        outputs = {Data.PRODUCT: product, Data.SUM: total, Data.ZERO: 0, Data.ONE: 1}
        for bank, write in enumerate(word.writes):
            term = self.terms.stages[write.stage]
            if write.data and (term.valid or not write.guarded):
                register = Register(bank, write.address + term.b * write.indexed)
                self.registers[register] = step.writes[register] = outputs[write.data]
                self.written_at[register] = self.cycle
        refused = any(self.cycle >= cycle for cycle in self.errors.values())
        self.terms.execute(word.terms, self.cycle, refused)
        self.cycle += 1

    def _read(self, port: int, read: Read, product: Element, total: Element) -> Element:
        if not read.source:
            return 0
        if not self.machine.can_read(port, read.source):
            raise HazardError(f"port {port} is not wired to {read.source.name}")
        term = self.terms.stages[read.stage]
        holds = {Condition.ALWAYS: True, Condition.SIGN: term.negative}
        holds[Condition.LAST_BIT] = self.terms.last_bit
        if (
            self._flag() if read.condition is Condition.FLAG else holds[read.condition]
        ) == read.invert:
            return 0
        match read.source:
            case Source.CONSTANT:
                return self.rom.constants[read.address]
            case Source.OPERAND:
                return self.arrivals.get(self.cycle)
            case Source.PRODUCT:
                return product
            case Source.SUM:
                return total
            case Source.FROBENIUS:
                return self._unit(self.machine.frobenius_unit(port) or 0)
        register = Register(read.source is Source.BANK1, read.address + term.b * read.indexed)
        if self.cycle < self.written_at.get(register, -2) + self.machine.write_to_read:
            raise HazardError(f"{register} is read while it is written")
        return self.registers[register]

    def _multiply(self, word: Instruction, a: Element, b: Element) -> None:
        if (word.load_factor or word.multiply) and self.cycle < self.multiplier_free:
            raise HazardError("the multiplier is busy")
        if word.load_factor:
            self.factor = a
        if word.multiply:
            a, self.factor = self.factor, None
            product = None if a is None or b is None else self.field.mul(a, b)
            self.products[self.cycle + self.machine.product_latency] = product
            self.multiplier_free = self.cycle + self.machine.product_interval

    def _square(self, word: Instruction, given: Element) -> None:
        for unit, valid in enumerate(self.frobenius_valid):
            order = word.frobenius[unit]
            amount = self.terms.stages[order.stage].gap if order.by_gap else order.amount
            if not (order.load or order.amount or order.by_gap):
                continue
            if self.cycle + (not order.load) < valid:
                raise HazardError(f"Frobenius unit {unit} is busy")
            value = given if order.load is Load.SET else self.frobenius[unit]
            if order.load is Load.ADD:
                value = _add(value, given)
            self.before_squaring[unit] = {self.cycle + 1: value}
            self.frobenius[unit] = value and self.field.square(value, amount)
            self.frobenius_valid[unit] = (
                self.cycle + 1 + self.machine.frobenius_cycles(unit, amount)
            )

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
        elif word.verdict and holds:
            self.errors.setdefault(Error[word.verdict.name], self.cycle + FLAG_LATENCY)
