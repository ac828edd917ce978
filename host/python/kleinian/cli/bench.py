"""`bench`: cycles on a device, from the core's own counters; time in software."""

import json
import os
import random
import subprocess
from argparse import Namespace
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple, cast

from kleinian_model.commands import Command

from .._native import binary_directory
from ..curve import Point
from ..device import Device
from ..engine import Product, Timing, software
from ..errors import DeviceError, Error, InputError
from .console import DEVICE_FAILED, Progress, UsageError, print_table
from .engines import chosen_curve, open_engine


class _Workload(NamedTuple):
    method: str
    operation: str
    run: Callable[[int], Iterable[Product | InputError]]  # with so many requests in the queue
    expected: list[Point | None]


def bench(args: Namespace) -> int:
    with open_engine(args, chosen_curve(args)) as engine:
        if not isinstance(engine, Device):
            return _bench_software(args, engine.name)
        count = args.count or (50 if args.quick else 1000)
        if count < 2:
            raise UsageError("an interval needs a --count of 2 or more")
        seed = 1 if args.seed is None else args.seed
        methods = args.method or _usual_methods(engine)
        workloads = [_workload(engine, method, count, seed) for method in methods]
        results = [_measure(engine, workload) for workload in workloads]
    if args.json:
        for result in results:
            print(json.dumps(result))
        return 0
    print(f"{engine.curve.name} {engine.profile}: means over {count:,} scalars and points")
    figures = ("engine_cycles", "latency_cycles", "interval")
    rows = [
        [str(row["method"]), *(f"{row[name]:,.1f}" for name in figures), str(row["operation"])]
        for row in results
    ]
    print_table([["method", *(name.replace("_", " ") for name in figures), "of"], *rows])
    return 0


def _usual_methods(device: Device) -> list[str]:
    """Those for kP. With a table for G, also those for kG and for uG + vP."""
    methods = device.methods(device.curve)
    names = [method.name for method in methods if method.variable_point]
    if Command.BASE_MUL.name.lower() in device.commands:
        names += [method.name for method in methods if not method.variable_point]
    return names


def _workload(device: Device, method: str, count: int, seed: int) -> _Workload:
    curve, reference = device.curve, software()
    draw = partial(random.Random(seed).randrange, 1, curve.order)
    numbers = [(draw(), draw()) for _ in range(count)]
    pairs = [(k, cast(Point, reference.mul(curve, multiple))) for k, multiple in numbers]
    offered = next((m for m in device.methods(curve) if m.name == method.lower()), None)
    if offered and offered.double:
        triples = [(draw(), v, point) for v, point in pairs]
        sums = [reference.double_mul(curve, u, None, v, point) for u, v, point in triples]
        return _Workload(method, "uG + vP", partial(device._double_mul_many, triples), sums)
    device._require_method(curve, method)
    fixed = offered and not offered.variable_point
    requests = [(k, None if fixed else point) for k, point in pairs]
    products = [reference.mul(curve, *request) for request in requests]
    run = partial(device.mul_many, curve, requests, method)
    return _Workload(method, "kG" if fixed else "kP", run, products)


def _measure(device: Device, workload: _Workload) -> dict[str, object]:
    """Engine and latency cycles come from an idle core, so that no conversion is hidden behind
    an earlier request. The interval comes from a second pass, with the queue full."""
    method, operation, run, expected = workload
    with Progress(f"requests by {method}", 2 * len(expected)) as progress:
        alone = _timings(run(1), expected, progress)
        queued = _timings(run(device.queue_depth), expected, progress)
    latencies = [timing.latency_cycles for timing in alone]
    intervals = [(b.finished_at - a.finished_at) % (1 << 32) for a, b in pairwise(queued)]
    return {
        "curve": device.curve.name,
        "profile": device.profile,
        "method": method,
        "operation": operation,
        "count": len(expected),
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
