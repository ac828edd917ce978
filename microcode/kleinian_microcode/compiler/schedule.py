"""Schedules straight-line code, and allocates its registers as it goes."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ..machine import Machine
from .flow import Register
from .lowering import Lowered
from .operations import Access, Datum, Operation

# Orders tried for a block. A serial datapath leaves little to choose, but its loops get no other
# scheduler, and nearly all its time is spent in them.
_PARALLEL_ATTEMPTS, _SERIAL_ATTEMPTS, _SERIAL_LOOP_ATTEMPTS = 200, 25, 1000
# A long block gains little from chance, and each attempt costs more: their number falls with the
# square of its length.
_PARALLEL_EFFORT = 8_000_000
_NEVER = 1 << 30


@dataclass
class Schedule:
    start: dict[Operation, int] = field(default_factory=dict)
    reads: dict[Operation, list[Access]] = field(default_factory=dict)
    registers: dict[Datum, Register] = field(default_factory=dict)  # none if only forwarded
    length: int = 0
    stages: int = 1  # above 1, `length` is the interval of a pipelined loop
    spaced: bool = False  # successive terms must not share a bucket

    def ready(self, datum: Datum) -> int:
        return self.start[datum.producer] + datum.ready if datum.producer else -_NEVER


class _Attempt:
    """Places one operation after another, each in the first cycle that has room for it."""

    def __init__(
        self, machine: Machine, lowered: Lowered, free: set[Register], kept: set[Register]
    ):
        self.machine, self.kept = machine, kept
        self.schedule = Schedule()
        self.busy: dict[str, int] = defaultdict(int)  # a bit for each cycle
        self.free_from = dict.fromkeys(sorted(free), 0)
        self.was_free_from: dict[Datum, int] = {}
        self.last_read: dict[Datum, int] = {}
        self.unread = Counter(read.datum for op in lowered.operations for read in op.reads)
        self.schedule.registers = {datum: datum.home for datum in lowered.incoming if datum.home}

    def place(self, operation: Operation, earliest: int) -> bool:
        temporaries = [d for d in operation.results if d.banked and self.unread[d] and not d.home]
        vacated = self._vacated_by(operation)
        for index, datum in enumerate(temporaries):
            times = sorted(
                t for r, t in (self.free_from | vacated).items() if r.bank == datum.number
            )
            if len(times) <= index:
                return False
            earliest = max(earliest, times[index] - datum.ready)

        options = [operation.reads]
        if operation.commutes:
            a, b = operation.reads
            options.append([b._replace(offset=a.offset), a._replace(offset=b.offset)])
        starts = [self._first_fit(operation, reads, earliest) for reads in options]
        start = min(starts)
        self._commit(operation, start, options[starts.index(start)])
        for datum in temporaries:
            self._allocate(datum, start + datum.ready)
        for datum in operation.results:
            if datum.home:
                self.schedule.registers[datum] = datum.home
        return True

    def _vacated_by(self, operation: Operation) -> dict[Register, int]:
        """Registers that the operation reads for the last time, and can then write itself."""
        if len(operation.results) > 1:
            return {}
        reads = Counter(read.datum for read in operation.reads)
        return {
            register: self.last_read.get(datum, 0)
            for datum, count in reads.items()
            if self.unread[datum] == count
            and (register := self.schedule.registers.get(datum))
            and register not in self.kept
        }

    def _first_fit(self, operation: Operation, reads: list[Access], start: int) -> int:
        machine = self.machine
        ready = [(self.schedule.ready(read.datum) - read.offset, read.datum) for read in reads]
        start = max([start, *(cycle for cycle, _ in ready)])
        while True:
            tried = start
            for cycle, datum in ready:
                forwarded = start == cycle and machine.forwarding
                if datum.banked and not forwarded:
                    start = max(start, cycle + machine.write_to_read(datum.number))
            for resource, offset, cycles in operation.uses:
                start = max(start, -offset)
                start += (self.busy[resource] >> start + offset & (1 << cycles) - 1).bit_length()
            if start == tried:
                return start

    def _commit(self, operation: Operation, start: int, reads: list[Access]) -> None:
        schedule = self.schedule
        schedule.start[operation], schedule.reads[operation] = start, reads
        schedule.length = max(schedule.length, start + operation.duration)
        for resource, offset, cycles in operation.uses:
            self.busy[resource] |= (1 << cycles) - 1 << start + offset
        for offset, _, datum, _ in reads:
            self.last_read[datum] = max(self.last_read.get(datum, 0), start + offset)
            self.unread[datum] -= 1
            register = schedule.registers.get(datum)
            if self.unread[datum] or not register or register in self.kept:
                continue
            if self.last_read[datum] == schedule.ready(datum):
                self.free_from[register] = self.was_free_from[datum]
                del schedule.registers[datum]
            else:
                self.free_from[register] = self.last_read[datum]

    def _allocate(self, datum: Datum, cycle: int) -> None:
        fits = [r for r, t in self.free_from.items() if r.bank == datum.number and t <= cycle]
        register = max(fits, key=self.free_from.__getitem__)
        self.was_free_from[datum] = self.free_from.pop(register)
        self.schedule.registers[datum] = register


def _attempts(machine: Machine, operations: int, loop: bool) -> int:
    if machine.parallel:
        return min(operations, _PARALLEL_ATTEMPTS, _PARALLEL_EFFORT // max(operations, 1) ** 2)
    return _SERIAL_LOOP_ATTEMPTS if loop else min(operations, _SERIAL_ATTEMPTS)


def schedule_block(
    machine: Machine, lowered: Lowered, free: set[Register], kept: set[Register], loop: bool
) -> Schedule | None:
    """The shortest schedule found by a seeded search over orders, or None if registers run out.

    `free` registers hold nothing at the start; `kept` ones hold variables at the end.
    """
    operations = lowered.operations
    before = {operation: operation.predecessors() for operation in operations}
    followers: dict[Operation, list[tuple[Operation, int]]] = {op: [] for op in operations}
    for operation in operations:
        for other, delay in before[operation]:
            followers[other].append((operation, delay))

    def attempt(priority: dict[Operation, float]) -> Schedule | None:
        state = _Attempt(machine, lowered, free, kept)
        start = state.schedule.start
        waiting = {operation: len(before[operation]) for operation in operations}
        ready = [operation for operation in operations if not waiting[operation]]
        while len(start) < len(operations):
            for operation in sorted(ready, key=priority.__getitem__):
                earliest = max((start[op] + delay for op, delay in operation.after), default=0)
                if state.place(operation, max(earliest, operation.earliest)):
                    break
            else:
                return None
            ready.remove(operation)
            for follower, _ in followers[operation]:
                waiting[follower] -= 1
                if not waiting[follower]:
                    ready.append(follower)
        return state.schedule

    def latest_starts(order: list[Operation]) -> dict[Operation, float]:
        latest: dict[Operation, float] = {}
        for op in reversed(order):
            latest[op] = min([-op.duration, *(latest[f] - delay for f, delay in followers[op])])
        return latest

    priority = {op: float(index * machine.product_interval) for index, op in enumerate(operations)}
    best = attempt(priority)
    rng = random.Random(0)
    for turn in range(_attempts(machine, len(operations), loop)):
        base = latest_starts(list(best.start)) if best and turn % 8 == 0 else priority
        noise = machine.product_interval * rng.uniform(0.2, 2)
        trial = {op: value + rng.gauss(0, noise) for op, value in base.items()}
        found = attempt(trial)
        if found and (not best or found.length <= best.length):
            best, priority = found, trial
    return best
