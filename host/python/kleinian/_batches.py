"""Cuts a stream of requests into batches for the C library, and spreads them over threads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from .errors import InputError

# A multiple of the 64 that the library computes together, and over within milliseconds.
BATCH_SIZE = 512
# With several, one thread is in Python while the others are in C.
BATCHES_PER_THREAD = 4

Request = TypeVar("Request")
Outcome = TypeVar("Outcome")


def in_batches(
    together: Callable[[Sequence[Request]], Sequence[Outcome | None]],
    alone: Callable[[Request], Outcome],
    requests: Iterable[Request],
    queue: int | None,
    threads: int,
) -> Iterator[Outcome]:
    """The outcome of each request, in order.

    `together` gives None for a request that it cannot answer. `alone` then runs that one in its
    place in the stream, so a batch refuses and raises exactly as single calls do.
    """
    if threads < 1:
        raise InputError("the number of threads must be 1 or more")
    if isinstance(requests, list | tuple):
        batches = _slices(requests)
    elif (size := min(queue or (BATCH_SIZE if threads > 1 else 1), BATCH_SIZE)) > 1:
        batches = _read_ahead(iter(requests), size)
    else:  # the next request may be waiting for this outcome
        yield from map(alone, requests)
        return
    if threads == 1:
        answered: Iterable[tuple[Sequence[Request], Sequence[Outcome | None]]]
        answered = ((batch, together(batch)) for batch in batches)
    else:
        answered = _on_threads(together, batches, threads)
    for batch, outcomes in answered:
        for request, outcome in zip(batch, outcomes, strict=True):
            yield alone(request) if outcome is None else outcome


def _slices(requests: Sequence[Request]) -> Iterator[Sequence[Request]]:
    """A list may grow while its outcomes are read."""
    start = 0
    while batch := requests[start : start + BATCH_SIZE]:
        start += len(batch)
        yield batch


def _read_ahead(source: Iterator[Request], size: int) -> Iterator[Sequence[Request]]:
    """If the source raises, the requests that it gave before that come first."""
    while True:
        batch: list[Request] = []
        try:
            batch.extend(islice(source, size))
        except Exception:
            yield batch
            raise
        if not batch:
            return
        yield batch


def _on_threads(
    work: Callable[[Request], Outcome], batches: Iterator[Request], threads: int
) -> Iterator[tuple[Request, Outcome]]:
    """The library runs without Python's global lock. No thread is alive at a `yield`, so a reader
    may drop the stream there, or fork."""
    from concurrent.futures import ThreadPoolExecutor  # slow to import

    for group in _read_ahead(batches, BATCHES_PER_THREAD * threads):
        with ThreadPoolExecutor(threads) as pool:
            outcomes = list(pool.map(work, group))
        yield from zip(group, outcomes, strict=True)
