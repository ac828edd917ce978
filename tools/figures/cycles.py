"""Mean cycle counts from the counters of a simulated core."""

import random
from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

import kleinian


class Cycles(NamedTuple):
    engine: float
    latency: float


def mean_cycles(
    curve: str, profile: str, overrides: Mapping[str, str | int], method: str, samples: int
) -> Cycles:
    """One request at a time."""
    timings = _timings(curve, profile, overrides, method, samples, queue=1)
    return Cycles(
        fmean(timing.engine_cycles for timing in timings),
        fmean(timing.latency_cycles for timing in timings),
    )


def stream_interval(curve: str, samples: int) -> float:
    """With the queue full. Results come in bursts, so `samples` should be whole rounds."""
    timings = _timings(curve, "stream", {}, "secret", 3 * samples, queue=None)
    return (timings[2 * samples].finished_at - timings[samples].finished_at) / samples


def _timings(
    curve: str,
    profile: str,
    overrides: Mapping[str, str | int],
    method: str,
    samples: int,
    queue: int | None,
) -> list[kleinian.Timing]:
    """On seeded scalars and points. Each result is checked.

    The first request after a reset may wait for the core to finish wiping, so it is not counted.
    """
    rng, library = random.Random(0), kleinian.software()
    order = kleinian.Curve(curve).order
    requests = [
        (rng.randrange(1, order), library.mul(curve, rng.randrange(1, order)))
        for _ in range(samples)
    ]
    timings = []
    with kleinian.simulator(curve, profile, overrides) as core:
        core.mul(curve, *requests[0], method)
        products = core.mul_many(curve, requests, method, queue=queue)
        for (k, point), product in zip(requests, products, strict=True):
            if isinstance(product, kleinian.InputError):
                raise product
            if product.point != library.mul(curve, k, point) or not product.timing:
                raise kleinian.DeviceError(f"{method} on {curve} {profile} is wrong for k = {k:#x}")
            timings.append(product.timing)
    return timings
