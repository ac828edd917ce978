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
from typing import Any, NamedTuple, cast

from kleinian_model.commands import Command

from .._native import binary_directory
from ..curve import Point
from ..device import Device
from ..engine import Product, Request, Timing, software
from ..errors import DeviceError, Error, InputError
from . import board_bench
from .console import DEVICE_FAILED, Progress, UsageError, print_table
from .engines import chosen_curve, open_engine

# A lone request takes as long as a hundred in a full queue there, and no scalar changes its time.
_ALONE_ON_STREAM = 16


class _Workload(NamedTuple):
    method: str
    operation: str
    run: Callable[[Any, int], Iterable[Product | InputError]]  # requests, and how many at once
    requests: list[Any]
    expected: list[Point | None]


def bench(args: Namespace) -> int:
    with open_engine(args, chosen_curve(args)) as engine:
        if not isinstance(engine, Device):
            return _bench_software(args, engine.name)
        count = args.count or (50 if args.quick else 1000)
        if count < 2:
            raise UsageError("an interval needs a --count of 2 or more")
        methods = args.method or _usual_methods(engine)
        if _has_board_bench(engine, args):  # it makes its own requests
            count = min(count, _ALONE_ON_STREAM)
        workloads = [_workload(engine, method, count, _seed(args)) for method in methods]
        results = [_measure(engine, workload, args) for workload in workloads]
    if args.json:
        for result in results:
            print(json.dumps(result))
        return 0
    counted = results[0]["count"]
    print(f"{engine.curve.name} {engine.profile}: means over {counted:,} scalars and points")
    figures = ("engine_cycles", "latency_cycles", "interval")
    rows = [
        [str(row["method"]), *(f"{row[name]:,.1f}" for name in figures), str(row["operation"])]
        for row in results
    ]
    print_table([["method", *(name.replace("_", " ") for name in figures), "of"], *rows])
    for row in results:
        if "checksum" in row:
            print(
                f"{row['per_second']:,.0f} kP a second on the board; "
                f"the checksum {row['checksum']} agrees with the software library's"
            )
    return 0


def _has_board_bench(device: Device, args: Namespace) -> bool:
    return device.profile == "stream" and args.device.startswith("serial:")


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
        return _Workload(method, "uG + vP", device._double_mul_many, triples, sums)
    device._require_method(curve, method)
    fixed = offered and not offered.variable_point
    requests = [(k, None if fixed else point) for k, point in pairs]
    products = [reference.mul(curve, *request) for request in requests]

    def run(some: list[Request], queue: int) -> Iterable[Product | InputError]:
        return device.mul_many(curve, some, method, queue)

    return _Workload(method, "kG" if fixed else "kP", run, requests, products)


def _measure(device: Device, workload: _Workload, args: Namespace) -> dict[str, object]:
    """Engine and latency cycles come from an idle core, so that no conversion is hidden behind
    an earlier request. The interval comes from a second pass, with the queue full."""
    method, operation, run, requests, expected = workload
    on_board = _has_board_bench(device, args) and operation == "kP"
    lone = requests[:_ALONE_ON_STREAM] if device.profile == "stream" else requests
    with Progress(f"requests by {method}", len(lone) + len(requests) * (not on_board)) as progress:
        alone = _timings(run(lone, 1), expected[: len(lone)], progress)
        queued = [] if on_board else _timings(run(requests, device.queue_depth), expected, progress)
    latencies = [timing.latency_cycles for timing in alone]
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
        **(_rate_on_board(device, args) if on_board else {"interval": _interval(queued)}),
    }


def _interval(timings: list[Timing]) -> float:
    return round(fmean((b.finished_at - a.finished_at) % 2**32 for a, b in pairwise(timings)), 2)


def _rate_on_board(device: Device, args: Namespace) -> dict[str, object]:
    rate = board_bench.measure(device, args.count, _seed(args), 0.2 if args.quick else 1.0)
    return {
        "count": rate.requests,
        "interval": round(rate.interval, 2),
        "per_second": round(rate.per_second, 1),
        "checksum": f"{rate.checksum:08x}",
    }


def _seed(args: Namespace) -> int:
    return 1 if args.seed is None else int(args.seed)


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
