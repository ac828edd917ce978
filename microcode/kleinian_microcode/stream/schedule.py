"""Puts a block's runs into bundles, by a seeded search. No run waits for another in its bundle."""

import random
from functools import cache

from kleinian_model.profiles import Build

from ..isa import Transfer, Verdict
from .isa import SHORTEST_BUNDLE
from .lowering import Step
from .runs import Draft, Run
from .spacing import Access, spaced_lengths

# A write lands almost a latency after it is issued. So in a bundle no longer than this, every
# operation still reads what the registers held before the bundle.
LONGEST_BUNDLE = 12

_ATTEMPTS = 60


def transfer_of(step: Step | None) -> Transfer:
    if step and step.operand is not None:
        return Transfer.FETCH
    return Transfer.STORE if step and step.store is not None else Transfer.NONE


def _access(draft: Draft) -> Access:
    reads = frozenset(part for read, _ in (draft.a, draft.b) for part in (read.source, read.flag))
    return Access(reads, frozenset([draft.step] if draft.step else []), transfer_of(draft.step))


def schedule(build: Build, graph: dict[Run, list[Run]]) -> list[list[Draft]]:
    followers = {run: [other for other in graph if run in graph[other]] for run in graph}

    @cache
    def height(run: Run) -> int:
        """Bundles that must follow. What comes after the block may wait for a verdict."""
        judges = any(step.test and step.test[1] is not Verdict.FLAG for step in run.steps)
        return max((1 + height(follower) for follower in followers[run]), default=int(judges))

    def cost(bundles: list[list[Draft]]) -> tuple[int, int]:
        accesses = [[_access(draft) for draft in bundle] for bundle in bundles]
        return sum(spaced_lengths(build, accesses)), len(bundles)

    rng = random.Random(0)
    attempts = [_fill(build, graph, {run: height(run) for run in graph}, LONGEST_BUNDLE)]
    for attempt in range(_ATTEMPTS):
        urgency = {run: height(run) + rng.random() * (attempt % 6) for run in graph}
        attempts.append(_fill(build, graph, urgency, SHORTEST_BUNDLE + attempt // 6 % 2))
    return min(attempts, key=cost)


def _fill(
    build: Build, graph: dict[Run, list[Run]], urgency: dict[Run, float], enough: int
) -> list[list[Draft]]:
    """A bundle takes the most urgent runs until it has `enough`, and leaves the rest for later."""
    waiting = sorted(graph, key=lambda run: -urgency[run])
    done: set[Run] = set()
    bundles = []
    while waiting:
        bundle: list[Run] = []
        length, wanted, transfers = 0, enough, False
        for run in waiting:
            moves = any(transfer_of(step) for step in run.steps)
            fits = length < wanted and length + len(run.drafts) <= LONGEST_BUNDLE
            if fits and done.issuperset(graph[run]) and not (moves and transfers):
                bundle.insert(0 if moves else len(bundle), run)
                length += len(run.drafts)
                if moves:
                    wanted, transfers = max(wanted, build.words), True
        done.update(bundle)
        waiting = [run for run in waiting if run not in done]
        bundles.append([draft for run in bundle for draft in run.drafts])
    return bundles
