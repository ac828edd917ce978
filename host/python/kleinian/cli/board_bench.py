"""The rate of a `stream` core behind a serial port, which is far too slow to feed it.

The board makes its own requests from a seed and sums up the results. Software then repeats them.
"""

import random
import time
from typing import NamedTuple

from .. import _native
from .._native import CBenchRun, CBenchState, CPoint, check, lib
from ..device import Device
from ..engine import software
from ..errors import DeviceError
from .console import Progress, UsageError

_POINTS = 3  # shares no factor with the requests that take turns in an engine
_FIRST_COUNT = 64
_GROWTH = 8
_PATIENCE_SECONDS = 30  # without a new result
_REPLAYED_AT_ONCE = 1 << 14


class Rate(NamedTuple):
    requests: int
    interval: float  # in the core's cycles, from the first result to the last
    per_second: float  # by the host's clock, from the start of the run to its end
    checksum: int


class _Run(NamedTuple):
    cycles: int
    seconds: float
    checksum: int


def measure(device: Device, count: int | None, seed: int, seconds: float) -> Rate:
    """Without a count, the runs grow until one lasts for about that many seconds."""
    most = _native.MAX_BENCH_COUNT
    if count and count > most:
        raise UsageError(f"the board's bench takes a --count of up to {most:,}")
    curve, library, rng = device.curve, software(), random.Random(seed)
    points = [library.mul(curve, rng.randrange(1, curve.order)) for _ in range(_POINTS)]
    listed = (CPoint * _POINTS)(*map(curve._to_c, points))
    plan = CBenchRun(rng.randrange(1, 1 << 32), 1, listed, _POINTS)

    first = _run(device, plan)
    plan.count = count or _FIRST_COUNT
    run = _run(device, plan)
    while not count and run.seconds < seconds / 2 and plan.count < most:
        plan.count = min(most, int(plan.count * min(_GROWTH, seconds / run.seconds)))
        run = _run(device, plan)

    if run.checksum != (expected := _replay(device, plan)):
        raise DeviceError(
            f"the checksum of the core's {plan.count:,} results is {run.checksum:08x}, "
            f"and the software library's is {expected:08x}"
        )
    interval = (run.cycles - first.cycles) / (plan.count - 1)
    return Rate(plan.count, interval, plan.count / run.seconds, run.checksum)


def _run(device: Device, plan: CBenchRun) -> _Run:
    state, cycles = CBenchState(), 0
    check(device._turns.with_queue(lambda: lib.bench_start(device._device, plan)))
    start = advanced = time.monotonic()
    with Progress("requests on the board", plan.count) as progress:
        while state.results < plan.count:
            check(device._turns.with_queue(lambda: lib.bench_look(device._device, state)))
            cycles += (state.cycles - cycles) % (1 << 32)
            if state.results > progress.count:
                advanced = time.monotonic()
                progress.advance(state.results - progress.count)
            elif time.monotonic() - advanced > _PATIENCE_SECONDS:
                raise DeviceError(f"the board's bench stopped after {state.results:,} results")
    return _Run(cycles, advanced - start, state.checksum)


def _replay(device: Device, plan: CBenchRun) -> int:
    state, library = CBenchState(), software()
    with Progress("requests in software", plan.count) as progress:
        while state.results < plan.count:
            library._run(lib.bench_replay, device.curve, state, plan, _REPLAYED_AT_ONCE)
            progress.advance(state.results - progress.count)
    return int(state.checksum)
