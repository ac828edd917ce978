"""`bench`: cycles on a device, from the core's own counters; time in software."""

import json
import os
import random
import subprocess
from argparse import Namespace
from collections.abc import Iterable
from itertools import pairwise
from statistics import fmean

from .._native import binary_directory
from ..curve import Point
from ..device import Device
from ..engine import Product, Request, Timing, software
from ..errors import DeviceError, Error, InputError
from .console import DEVICE_FAILED, Progress, UsageError, print_table
from .engines import chosen_curve, open_engine


def bench(args: Namespace) -> int:
    with open_engine(args, chosen_curve(args)) as engine:
        if not isinstance(engine, Device):
            return _bench_software(args, engine.name)
        count = args.count or (50 if args.quick else 1000)
        if count < 2:
            raise UsageError("an interval needs a --count of 2 or more")
        methods = args.method or [m.name for m in engine.methods(engine.curve) if m.variable_point]
        for method in methods:
            engine._require_method(engine.curve, method)
        requests, expected = _workload(engine, count, 1 if args.seed is None else args.seed)
        results = [_measure(engine, method, requests, expected) for method in methods]
    if args.json:
        for result in results:
            print(json.dumps(result))
        return 0
    print(f"{engine.curve.name} {engine.profile}: means over {count:,} scalars and points")
    figures = ("engine_cycles", "latency_cycles", "interval")
    rows = [[str(row["method"]), *(f"{row[name]:,.1f}" for name in figures)] for row in results]
    print_table([["method", *(name.replace("_", " ") for name in figures)], *rows])
    return 0


def _workload(device: Device, count: int, seed: int) -> tuple[list[Request], list[Point | None]]:
    curve, reference, generator = device.curve, software(), random.Random(seed)
    requests: list[Request] = []
    for _ in range(count):
        k, multiple = generator.randrange(1, curve.order), generator.randrange(1, curve.order)
        requests.append((k, reference.mul(curve, multiple)))
    return requests, [reference.mul(curve, *request) for request in requests]


def _measure(
    device: Device, method: str, requests: list[Request], expected: list[Point | None]
) -> dict[str, object]:
    """Engine and latency cycles come from an idle core, so that no conversion is hidden behind
    an earlier request. The interval comes from a second pass, with the queue full."""
    curve = device.curve
    with Progress(f"requests by {method}", 2 * len(requests)) as progress:
        alone = _timings(device.mul_many(curve, requests, method, queue=1), expected, progress)
        queued = _timings(device.mul_many(curve, requests, method), expected, progress)
    latencies = [timing.latency_cycles for timing in alone]
    intervals = [(b.finished_at - a.finished_at) % (1 << 32) for a, b in pairwise(queued)]
    return {
        "curve": curve.name,
        "profile": device.profile,
        "method": method,
        "count": len(requests),
        "engine_cycles": round(fmean(timing.engine_cycles for timing in alone), 2),
        "latency_cycles": round(fmean(latencies), 2),
        "min_latency_cycles": min(latencies),
        "max_latency_cycles": max(latencies),
        "interval": round(fmean(intervals), 2),
    }


def _timings(
    outcomes: Iterable[Product | InputError], expected: list[Point | None], progress: Progress
) -> list[Timing]:
    timings = []
    for outcome, point in zip(outcomes, expected, strict=True):
        if isinstance(outcome, InputError):
            raise DeviceError(f"the core refused a valid request: {outcome}")
        if outcome.point != point or outcome.timing is None:
            raise DeviceError("the core's result differs from the software library's")
        timings.append(outcome.timing)
        progress.advance()
    return timings


def _bench_software(args: Namespace, backend: str) -> int:
    """A C program does the timing, since a call through ctypes costs microseconds."""
    if args.method or args.count or args.seed is not None:
        raise UsageError("--method, --count and --seed go with a device")
    program = binary_directory() / "kleinian-bench"
    if not os.access(program, os.X_OK):
        raise Error(f"{program} is missing; `make bench-program` builds it")
    options = ["--backend", backend, *["--json"] * args.json, *["--quick"] * args.quick]
    if curve := chosen_curve(args):
        options += ["--curve", curve.name]
    return DEVICE_FAILED if subprocess.call([program, *options]) else 0
