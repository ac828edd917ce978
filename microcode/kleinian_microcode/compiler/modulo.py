"""Schedules a loop so that its passes overlap (modulo scheduling), by exhaustive search.

The kernel is the whole loop: it fills and drains with empty terms, whose writes are dropped.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import count, islice, product

from ..isa import STAGES, Source
from ..machine import Machine
from .flow import Register
from .lowering import Lowered
from .operations import Operation
from .schedule import Schedule

_SEARCH_LIMIT = 500  # placements tried for one interval
_PLENTY = 6  # free starts, beyond which an operation counts as easy to place
_SHORTEST_PASS = 4  # the cycles that it takes to have the next term ready
_UNBOUNDED = -(1 << 30)

# lags[i][j] is the least that operation j's start can exceed operation i's. Row 0 is cycle 0.
Lags = list[list[int]]
# For each resource, a bit for each cycle in which it is taken. The kernel stands there twice in a
# row, so that a use which wraps around its end is still one run of bits.
Busy = dict[str, int]


def schedule_loop(
    machine: Machine, lowered: Lowered, free: set[Register], limit: int, may_space: bool
) -> Schedule | None:
    """The schedule with the fewest cycles a term, if that is below `limit`."""
    load: Counter[str] = Counter()
    for operation in lowered.operations:
        for use in operation.uses:
            load[use.resource] += use.cycles
    # Keeping terms of one bucket apart doubles the time a pass may take, for an empty term
    # each time that two meet.
    options = [(1.0, False)] + [(1 + 1 / max(machine.buckets, 1), True)] * may_space
    # Only a bank drops an empty term's writes. So if the loop loads a Frobenius unit that holds a
    # variable, the passes that fill the pipeline would overwrite it, and none may overlap.
    settings = (setting for operation in lowered.operations for setting in operation.settings)
    loads = any("load" in setting.values for setting in settings)
    most_stages = 1 if loads and lowered.sweeps else STAGES
    shortest = max(*load.values(), _SHORTEST_PASS)
    intervals = range(shortest, limit, 1 + shortest // 16)
    for cost, interval, spaced in sorted((i * f, i, s) for i in intervals for f, s in options):
        if cost >= limit:
            break
        for stages in range(1, most_stages + 1):
            lags = _lags(lowered, interval, stages, spaced)
            start = lags and _search(lowered.operations, lags, interval)
            if start:
                reads = {operation: operation.reads for operation in start}
                schedule = Schedule(start, reads, {}, interval, stages, spaced)
                if _allocate(schedule, lowered, free):
                    return schedule
    return None


def _lags(lowered: Lowered, interval: int, stages: int, spaced: bool) -> Lags | None:
    index = {operation: i for i, operation in enumerate(lowered.operations, 1)}
    size = len(index) + 1
    lags = [[0 if i == j else _UNBOUNDED for j in range(size)] for i in range(size)]

    def require(first: int, second: int, lag: int) -> None:
        lags[first][second] = max(lags[first][second], lag)

    def period(home: Register | None) -> int:
        return 2 * interval if spaced and home and home.indexed else interval

    written = {d.home: d for op in index for d in op.results if d.home}
    first_in_unit = {
        d.number: index[op] for op in reversed(index) for d in op.results if not d.banked
    }
    for operation, i in index.items():
        require(0, i, 0)
        require(i, 0, operation.duration - stages * interval)
        for other, lag in operation.predecessors():
            require(index[other], i, lag)
        for offset, _, datum, _ in operation.reads:
            # A value is read before the next pass overwrites it.
            if datum.producer and datum.source is Source.FROBENIUS:
                require(i, first_in_unit[datum.number], offset - 1 - interval)
            elif datum.producer:
                require(i, index[datum.producer], offset - datum.ready - period(datum.home))
            elif datum.home and (new := written.get(datum.home)) and new.producer:
                require(index[new.producer], i, new.ready + 1 - offset - period(datum.home))

    for k, i, j in product(range(size), repeat=3):
        lags[i][j] = max(lags[i][j], lags[i][k] + lags[k][j])
    return None if any(lags[i][i] > 0 for i in range(size)) else lags


def _search(operations: list[Operation], lags: Lags, interval: int) -> dict[Operation, int] | None:
    """Depth first. The operation with the fewest free starts goes next, as early as it can."""
    tried = count()

    def extend(windows: dict[int, tuple[int, int]], busy: Busy) -> dict[int, int] | None:
        if not windows:
            return {}

        def starts(i: int) -> Iterator[int]:
            return _free_starts(operations[i - 1], *windows[i], busy, interval)

        first = {i: list(islice(starts(i), _PLENTY)) for i in windows}
        i = min(windows, key=lambda i: (len(first[i]), windows[i][1] - windows[i][0]))
        for start in starts(i):
            if next(tried) > _SEARCH_LIMIT:
                return None
            narrowed = {
                j: (max(first[j][0], start + lags[i][j]), min(high, start - lags[j][i]))
                for j, (_, high) in windows.items()
                if j != i
            }
            occupied = _occupy(operations[i - 1], start, busy, interval)
            if (rest := extend(narrowed, occupied)) is not None:
                return {i: start} | rest
        return None

    found = extend({i: (lags[0][i], -lags[i][0]) for i in range(1, len(lags))}, {})
    return {operations[i - 1]: found[i] for i in sorted(found)} if found else None


def _free_starts(
    operation: Operation, start: int, latest: int, busy: Busy, interval: int
) -> Iterator[int]:
    """It steps past each taken cycle at once, since a narrow multiplier makes the windows wide."""
    while start <= latest:
        step = max(
            (
                (busy.get(resource, 0) >> (start + offset) % interval & (1 << cycles) - 1)
                for resource, offset, cycles in operation.uses
            ),
            default=0,
        ).bit_length()
        if not step:
            yield start
        start += step or 1


def _occupy(operation: Operation, start: int, busy: Busy, interval: int) -> Busy:
    busy = dict(busy)
    for resource, offset, cycles in operation.uses:
        run = (1 << cycles) - 1 << (start + offset) % interval
        busy[resource] = busy.get(resource, 0) | run >> interval | run | run << interval
    return busy


def _allocate(schedule: Schedule, lowered: Lowered, free: set[Register]) -> bool:
    occupied: dict[Register, set[int]] = {register: set() for register in sorted(free)}
    results = [datum for operation in lowered.operations for datum in operation.results]
    for datum in lowered.incoming + results:
        if datum.home:
            schedule.registers[datum] = datum.home
            continue
        reads = [
            start + read.offset
            for operation, start in schedule.start.items()
            for read in operation.reads
            if read.datum is datum
        ]
        last_read = max(reads, default=0)
        slots = {cycle % schedule.length for cycle in range(schedule.ready(datum), last_read)}
        if datum.banked and slots:
            fits = [
                r for r, used in occupied.items() if r.bank == datum.number and not used & slots
            ]
            if not fits:
                return False
            occupied[fits[0]] |= slots
            schedule.registers[datum] = fits[0]
    return True
