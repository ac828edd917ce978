"""Writes a schedule out as instruction words."""

from bisect import bisect_right
from collections import defaultdict

from ..formula import Block
from ..isa import (
    PAUSE_BITS,
    Condition,
    Counter,
    Data,
    Flow,
    Instruction,
    Read,
    Source,
    Terms,
    Write,
)
from ..machine import TABLE_BANKS, Machine
from .flow import Register
from .lowering import Lowered
from .operations import Access, Operation
from .schedule import Schedule


class Assembler:
    def __init__(self, machine: Machine, block: Block, lowered: Lowered, schedule: Schedule):
        self.machine, self.block, self.lowered, self.schedule = machine, block, lowered, schedule
        self.words: dict[int, Instruction] = defaultdict(Instruction)  # by cycle
        self.length = max(schedule.length, block.least_cycles)
        self.last_access: dict[Register, int] = {}
        # Before this cycle, the block may still run again.
        rerun = lowered.rerun
        self.settled = schedule.start[rerun] + rerun.duration if rerun else 0
        for operation, start in schedule.start.items():
            self._operation(operation, start)

    def _at(self, cycle: int) -> tuple[Instruction, int]:
        """The word of a cycle, and the stage that its term has reached by then."""
        stage, slot = divmod(cycle, self.length)
        return self.words[slot], stage

    def _operation(self, operation: Operation, start: int) -> None:
        for read in self.schedule.reads[operation]:
            self._read(read, start + read.offset)
        for offset, values, unit in operation.settings:
            word, stage = self._at(start + offset)
            for name, value in values.items():
                setattr(word if unit is None else word.frobenius[unit], name, value)
            if unit is not None and "by_gap" in values:
                word.frobenius[unit].stage = stage
        for offset, target, data in operation.puts:
            self._at(start + offset)[0].writes[target.bank] = Write(data, target.address)
            self._touch(target, start + offset)
        for datum in operation.results:
            if register := self.schedule.registers.get(datum):
                word, stage = self._at(start + datum.ready)
                stage *= register.indexed or datum.guarded
                word.writes[register.bank] = Write(
                    datum.data, register.address, register.indexed, datum.guarded, stage
                )
                self._touch(register, start + datum.ready)

    def _read(self, access: Access, cycle: int) -> None:
        datum, when = access.datum, access.when
        read = Read(datum.source)
        if datum.source is Source.CONSTANT:
            read.address = datum.number
        elif datum.banked and cycle == self.schedule.ready(datum):
            read.source = Source[datum.data.name]
        elif datum.banked:
            register = self.schedule.registers[datum]
            read.address, read.indexed = register.address, register.indexed
            self._touch(register, cycle)
        if when:
            read.condition, read.invert, read.twin = when.condition, when.invert, when.twin
        word, stage = self._at(cycle)
        read.stage = stage * (read.indexed or read.condition is Condition.SIGN)
        word.reads[access.port] = read

    def _touch(self, register: Register, cycle: int) -> None:
        self.last_access[register] = max(self.last_access.get(register, 0), cycle)

    def wipe(self, rest: dict[Register, int]) -> None:
        """Returns every register to its value at rest, in write slots that are idle anyway."""
        for register in sorted(rest, key=lambda r: self.last_access.get(r, 0)):
            first = max(self.last_access.get(register, 0), self.settled)
            idle = [
                cycle
                for cycle in range(first, self.length + 1)
                if cycle not in self.words or not self.words[cycle].writes[register.bank].data
            ]
            # A cycle that has a word already costs no ROM.
            cycle = min(idle, key=lambda c: c not in self.words)
            # The table's write port has a register of its own.
            self.length = max(self.length, cycle + 1 + (register.bank in TABLE_BANKS))
            data = Data.ONE if rest[register] else Data.ZERO
            self.words[cycle].writes[register.bank] = Write(data, register.address)

    def finish(self) -> tuple[list[Instruction], int]:
        """The words, and the index of the first that a loop repeats."""
        block = self.block
        first = self.words[0]
        lead_in: list[Instruction] = []
        advance = Terms.NEXT_SPACED if self.schedule.spaced else Terms.NEXT
        if block.loop or block.takes_term:
            lead_in = [Instruction(await_term=True, terms=advance)]
        first.await_term = block.awaits_term or block.takes_windows
        first.terms = block.opens
        if block.starts_count:
            first.counter = Counter.START

        if block.loop:
            branch = self._branch_word(0)
            branch.flow, branch.flow_stage = Flow.IF_MORE_TERMS, self.schedule.stages - 1
            self.words[max(self.words)].terms = advance
        elif block.flow is Flow.DONE:
            self.words[self.length - 1].flow = Flow.DONE
        elif block.flow is not Flow.NONE:
            self._branch_word(self._earliest_branch()).flow = block.flow
        return lead_in + self._with_pauses() + self._lead_out(), len(lead_in)

    def phases(self, words: list[Instruction]) -> list[str]:
        """For each, that of the last product to have started, or else of the first operation."""
        cycles = {id(word): cycle for cycle, word in self.words.items()}
        first = self.lowered.operations[0].phase if self.lowered.operations else self.block.phase
        products = sorted(
            (start, operation.phase)
            for operation, start in self.schedule.start.items()
            if any(use.resource == "multiplier" for use in operation.uses)
        )
        starts, phases = [start for start, _ in products], [first, *(p for _, p in products)]
        return [phases[bisect_right(starts, cycles.get(id(word), -1))] for word in words]

    def _earliest_branch(self) -> int:
        if self.block.flow is Flow.IF_FLAG and self.lowered.flag_test:
            test, latency = self.lowered.flag_test
            return self.schedule.start[test] + latency
        return max(self.settled, 1 if self.block.opens else 0)

    def _branch_word(self, earliest: int) -> Instruction:
        """The last word but one: the word behind a branch runs before it takes effect."""
        self._fill_long_pauses()
        cycles = sorted(self.words)
        # A loop issues its next term with its last word, which has to end the pass.
        if len(cycles) < 2 or cycles[-2] < earliest or self.block.loop:
            self.length = max(self.length, earliest + 2)
            self.words.setdefault(self.length - 1, Instruction())
            self._fill_long_pauses()
            cycles = sorted(self.words)
            if cycles[-2] < earliest:
                return self.words[self.length - 2]
        return self.words[cycles[-2]]

    def _fill_long_pauses(self) -> None:
        cycles = sorted(self.words)
        for cycle, following in zip(cycles, [*cycles[1:], self.length], strict=True):
            for filler in range(cycle, following, 1 << PAUSE_BITS):
                self.words.setdefault(filler, Instruction())

    def _with_pauses(self) -> list[Instruction]:
        self._fill_long_pauses()
        cycles = sorted(self.words)
        for cycle, following in zip(cycles, [*cycles[1:], self.length], strict=True):
            self.words[cycle].pause = following - cycle - 1
        return [self.words[cycle] for cycle in cycles]

    def _lead_out(self) -> list[Instruction]:
        """Lets the multiplier finish what the last pass of a pipelined loop began."""
        overhang = max(
            (
                (start + use.offset) % self.length + use.cycles - self.length
                for operation, start in self.schedule.start.items()
                for use in operation.uses
                if use.resource == "multiplier"
            ),
            default=0,
        )
        step = 1 << PAUSE_BITS
        return [Instruction(pause=min(left, step) - 1) for left in range(overhang, 0, -step)]
