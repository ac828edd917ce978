"""`mul`: kP, for one scalar or a batch."""

import json
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from .._batches import BATCH_SIZE
from ..batch import Refusal, Request
from ..curve import Curve
from ..engine import Base, Product
from ..errors import InputError
from ..text import parse_bytes, parse_number
from .answers import Report, open_requests
from .console import UsageError
from .engines import open_engine

MAX_THREADS = 64
_BATCHES_A_THREAD = 8  # read at once, so that threads seldom wait for the slowest


def mul(args: Namespace) -> int:
    curve = Curve(args.curve)
    if args.threads and (args.device != "soft" or args.threads > MAX_THREADS):
        raise UsageError(f"--threads goes with --device soft, and takes up to {MAX_THREADS}")
    with Report(args) as report:
        if args.tau is not None:
            _mul_tau(args, curve, report)
        elif args.device == "soft":
            _in_software(args, curve, report)
        else:
            _on_device(args, curve, report)
    return report.finish()


def _mul_tau(args: Namespace, curve: Curve, report: Report) -> None:
    if args.scalar is not None or args.batch is not None or args.tau.count(",") != 1:
        raise UsageError("--tau takes R0,R1, in place of a SCALAR or a batch")
    with open_engine(args, curve) as engine:
        try:
            parts = (part.strip() for part in args.tau.split(","))
            r0, r1 = (-parse_number(p[1:]) if p[:1] == "-" else parse_number(p) for p in parts)
            base = None if args.point is None else parse_bytes(args.point)
            product = Product(engine.mul_tau(curve, r0, r1, base, args.method), None)
        except InputError as error:
            report.write([Refusal(1, error)])
        else:
            report.write([_formatter(args, curve)(product)])


def _in_software(args: Namespace, curve: Curve, report: Report) -> None:
    """Gathers the requests that can be read without waiting, and computes them together."""
    threads, default, text = args.threads or 1, _default_point(args), _formatter(args, curve)
    most = BATCH_SIZE * (1 if threads == 1 else _BATCHES_A_THREAD * threads)
    gathered: list[Request | Refusal] = []

    def answer() -> None:
        requests = gathered.copy()
        gathered.clear()
        operands = [_operands(request, default) for request in requests]
        outcomes = engine.mul_many(curve, operands, args.method, threads=threads)
        report.write(
            [
                text(outcome) if isinstance(outcome, Product) else Refusal(request.line, outcome)
                for request, outcome in zip(requests, outcomes, strict=True)
            ]
        )
        report.flush()

    with (
        open_requests(args, curve, args.point, answer) as requests,
        open_engine(args, curve) as engine,
    ):
        try:
            for request in requests:
                gathered.append(request)
                if len(gathered) == most:
                    answer()
        except (InputError, OSError):  # the rest cannot be read, but these were
            answer()
            raise
        answer()


def _on_device(args: Namespace, curve: Curve, report: Report) -> None:
    default, text = _default_point(args), _formatter(args, curve)
    lines: deque[int] = deque()  # of the requests that the device has read ahead

    def operands(requests: Iterable[Request | Refusal]) -> Iterator[tuple[int, Base] | InputError]:
        for request in requests:
            lines.append(request.line)
            yield _operands(request, default)

    # JSON reports each request's cycles, which a wait in the queue would inflate.
    queue = args.queue or (1 if args.json else None)
    with (
        open_requests(args, curve, args.point, report.flush) as requests,
        open_engine(args, curve) as engine,
    ):
        for outcome in engine.mul_many(curve, operands(requests), args.method, queue):
            line = lines.popleft()
            if isinstance(outcome, InputError):
                report.write([Refusal(line, outcome)])
                continue
            report.write([text(outcome)])
            if outcome.timing and not (args.json or args.batch):
                report.flush()
                engine_cycles, latency, _ = outcome.timing
                print(f"{engine_cycles} engine cycles, {latency} latency cycles", file=sys.stderr)


def _default_point(args: Namespace) -> Base:
    return None if args.point is None or not args.batch else parse_bytes(args.point)


def _operands(request: Request | Refusal, default: Base) -> tuple[int, Base] | InputError:
    if isinstance(request, Refusal):
        return request.error
    return request.scalar, request.point or default


def _formatter(args: Namespace, curve: Curve) -> Callable[[Product], str]:
    size, compressed = curve.field_bytes, args.compressed

    def as_hex(product: Product) -> str:
        if (point := product.point) is None:
            return "infinity"
        if compressed:
            return curve.encode_point(point, True).hex()
        return f"04{point.x.to_bytes(size).hex()}{point.y.to_bytes(size).hex()}"

    def as_json(product: Product) -> str:
        point, timing = product
        fields: dict[str, object] = {"infinity": True}
        if point:
            fields = {"x": point.x.to_bytes(size).hex(), "y": point.y.to_bytes(size).hex()}
            if compressed:
                fields["compressed"] = as_hex(product)
        if timing:
            fields["engine_cycles"] = timing.engine_cycles
            fields["latency_cycles"] = timing.latency_cycles
            if args.queue:
                fields["finished_at"] = timing.finished_at
        return json.dumps(fields)

    return as_json if args.json else as_hex
