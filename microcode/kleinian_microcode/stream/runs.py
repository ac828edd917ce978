"""Turns steps into operations, and joins the steps that are cheaper side by side into runs.

A factor that is a sum takes an operation for each register, unless the factor before it differs in
only one. A product that two steps share is made once if they are neighbours.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations, zip_longest
from typing import NamedTuple

from ..formula import CompileError
from ..isa import Verdict
from .isa import Adds
from .lowering import Factor, Product, Read, Step

_LONGEST_RUN = 3  # in steps; every way to write a run is tried

_Load = tuple[Read, Adds]
_HOLD: _Load = Read(0), Adds.ALWAYS


class Draft(NamedTuple):
    """An operation before its registers are chosen."""

    a: _Load = Read(0), Adds.NEVER
    b: _Load = Read(0), Adds.NEVER
    accumulate: bool = False
    step: Step | None = None  # the one that it completes


@dataclass(eq=False)
class Run:
    steps: list[Step]
    drafts: list[Draft]


def _loads(held: Factor | None, wanted: Factor) -> list[_Load]:
    """The fewest reads that turn what a port holds into the factor."""
    plain, signed = wanted.plain, wanted.signed

    def added(reads: tuple[Read, ...], first: Adds) -> list[_Load]:
        return [(read, Adds.ALWAYS if i else first) for i, read in enumerate(reads)]

    if not signed:
        ways = [added(plain, Adds.NEVER)]
    else:
        rest = added(plain or (Read(0),), Adds.IF_NEGATIVE)
        ways = [([] if held == Factor(signed) else added(signed, Adds.NEVER)) + rest]
    if held is not None and held.signed == signed:
        differing = tuple(r for r in held.plain + plain if (r in plain) != (r in held.plain))
        ways.append(added(differing, Adds.ALWAYS) or [_HOLD])
    return min(ways, key=len)


def _ways_to_multiply(
    held: Product | None, product: Product
) -> Iterator[tuple[list[Draft], Product]]:
    for a, b in dict.fromkeys((product, (product[1], product[0]))):
        if not a.signed and not any(read.needs_b for read in a.plain):
            loads = _loads(held[0] if held else None, a), _loads(held[1] if held else None, b)
            yield [Draft(*pair) for pair in zip_longest(*loads, fillvalue=_HOLD)], (a, b)


def _ways_to_step(held: Product | None, step: Step) -> Iterator[tuple[list[Draft], Product | None]]:
    if not step.products:
        yield [Draft(step=step)], None
        return
    for *first, last in permutations(step.products):
        starts: list[tuple[list[Draft], Product | None]] = [([], held)]
        if first and (held is None or set(held) != set(first[0])):
            starts = list(_ways_to_multiply(held, first[0]))
        for before, between in starts:
            for (*loading, final), after in _ways_to_multiply(between, last):
                if not (first and loading):
                    final = final._replace(accumulate=bool(first), step=step)
                    yield [*before, *loading, final], after


def _shortest(steps: list[Step], held: Product | None = None) -> list[Draft]:
    if not steps:
        return []
    ways = [drafts + _shortest(steps[1:], after) for drafts, after in _ways_to_step(held, steps[0])]
    if not ways:
        raise CompileError("only one factor of a product can depend on a term or on the flag")
    return min(ways, key=len)


def _earlier_steps(steps: list[Step]) -> dict[Step, set[Step]]:
    """What each step waits for. A new flag waits for all that use the old one."""
    needs = {
        step: {s for read in step.reads for s in (read.source, read.flag) if isinstance(s, Step)}
        for step in steps
    }
    flags = [step for step in steps if step.test and step.test[1] is Verdict.FLAG]
    for old, new in zip(flags, flags[1:], strict=False):
        needs[new] |= {old, *(s for s in steps if any(read.flag is old for read in s.reads))}
    return needs


def form_runs(steps: list[Step]) -> dict[Run, list[Run]]:
    """The runs, each with those that it waits for."""
    needs = _earlier_steps(steps)
    runs = [Run([step], _shortest([step])) for step in steps]
    joins: dict[tuple[Run, Run], Run | None] = {}

    def waits(run: Run) -> list[Run]:
        wanted = set().union(*(needs[step] for step in run.steps))
        return [other for other in runs if wanted.intersection(other.steps)]

    while True:
        graph = {run: waits(run) for run in runs}
        best: tuple[int, Run, Run, Run] | None = None
        for pair in combinations(runs, 2):
            if pair not in joins:
                joins[pair] = _joined(*pair)
            if joined := joins[pair]:
                saved = sum(len(run.drafts) for run in pair) - len(joined.drafts)
                independent = not _reaches(graph, *pair) and not _reaches(graph, *pair[::-1])
                if independent and saved > (best[0] if best else 0):
                    best = saved, *pair, joined
        if best is None:
            return graph
        _, first, second, joined = best
        runs = [joined if run is first else run for run in runs if run is not second]


def _joined(first: Run, second: Run) -> Run | None:
    steps = first.steps + second.steps
    mine, theirs = (
        {read for step in run.steps for read in step.reads if not isinstance(read.source, int)}
        for run in (first, second)
    )
    stores = sum(step.store is not None for step in steps)
    if not mine & theirs or len(steps) > _LONGEST_RUN or stores > 1:
        return None
    orders = steps, second.steps + first.steps
    return min((Run(order, _shortest(order)) for order in orders), key=lambda r: len(r.drafts))


def _reaches(graph: dict[Run, list[Run]], start: Run, goal: Run) -> bool:
    seen, pending = set(), [start]
    while pending:
        fresh = [run for run in graph[pending.pop()] if run not in seen]
        seen.update(fresh)
        pending += fresh
    return goal in seen
