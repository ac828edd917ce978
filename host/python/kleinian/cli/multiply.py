"""`mul` and `expand`: one scalar or a batch in, one line for each out."""

import json
import os
import stat
import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ..batch import Refusal, Request, read_batch
from ..curve import Curve
from ..engine import Base, Engine, Product
from ..errors import InputError, Unsupported
from ..text import parse_bytes, parse_number
from .console import REFUSED, Progress, UsageError, complain
from .engines import open_engine
from .files import open_input


class _Answer(NamedTuple):
    text: str


def mul(args: Namespace) -> int:
    curve = Curve(args.curve)
    if args.tau is not None:
        return _mul_tau(args, curve)
    point = None if args.point is None or not args.batch else parse_bytes(args.point)
    with _requests(args, curve, args.point) as requests, open_engine(args, curve) as engine:
        return _report(args, _products(args, engine, curve, requests, point))


def _mul_tau(args: Namespace, curve: Curve) -> int:
    if args.scalar is not None or args.batch is not None or args.tau.count(",") != 1:
        raise UsageError("--tau takes R0,R1, in place of a SCALAR or a batch")
    with open_engine(args, curve) as engine:
        try:
            parts = (part.strip() for part in args.tau.split(","))
            r0, r1 = (-parse_number(p[1:]) if p[:1] == "-" else parse_number(p) for p in parts)
            base = None if args.point is None else parse_bytes(args.point)
            product = Product(engine.mul_tau(curve, r0, r1, base, args.method), None)
        except InputError as error:
            return _report(args, [Refusal(1, error)])
    return _report(args, [_Answer(_product_text(args, curve, product))])


def _products(
    args: Namespace,
    engine: Engine,
    curve: Curve,
    requests: Iterable[Request | Refusal],
    default_point: Base,
) -> Iterator[_Answer | Refusal]:
    lines: deque[int] = deque()  # of the requests that the engine has read ahead

    def operands() -> Iterator[tuple[int, Base] | InputError]:
        for request in requests:
            lines.append(request.line)
            if isinstance(request, Refusal):
                yield request.error
            else:
                yield request.scalar, request.point or default_point

    # JSON reports each request's cycles, which a wait in the queue would inflate.
    queue = args.queue or (1 if args.json else None)
    for outcome in engine.mul_many(curve, operands(), args.method, queue):
        line = lines.popleft()
        if isinstance(outcome, InputError):
            yield Refusal(line, outcome)
            continue
        yield _Answer(_product_text(args, curve, outcome))
        if outcome.timing and not (args.json or args.batch):
            engine_cycles, latency, _ = outcome.timing
            print(f"{engine_cycles} engine cycles, {latency} latency cycles", file=sys.stderr)


def _product_text(args: Namespace, curve: Curve, product: Product) -> str:
    point, timing = product
    if not args.json:
        return curve.encode_point(point, args.compressed).hex() if point else "infinity"
    fields: dict[str, object] = {"infinity": True}
    if point:
        digits = 2 * curve.field_bytes
        fields = {"x": f"{point.x:0{digits}x}", "y": f"{point.y:0{digits}x}"}
        if args.compressed:
            fields["compressed"] = curve.encode_point(point, True).hex()
    if timing:
        fields |= {"engine_cycles": timing.engine_cycles, "latency_cycles": timing.latency_cycles}
        if args.queue:
            fields["finished_at"] = timing.finished_at
    return json.dumps(fields)


def expand(args: Namespace) -> int:
    from kleinian_model.curves import curve_by_name
    from kleinian_model.recoding.expand import expand as recode  # slow to import
    from kleinian_model.recoding.grid import draw_grid

    if args.grid and args.json:
        raise UsageError("--grid and --json exclude each other")
    curve, options = Curve(args.curve), (args.recoder, args.width, args.max_b)
    if curve.oid is None:
        raise Unsupported(f"expansions are for the Koblitz curves of SEC 2, not for {curve.name}")
    model = curve_by_name(curve.name)
    try:
        recode(model, 0, *options)
    except ValueError as error:
        raise Unsupported(str(error)) from None
    bases = ("t", "(t-1)", "(t^2-t-1)") if model.mu == 1 else ("t", "(t+1)", "(t^2+t-1)")
    powers = 3 if args.recoder == "three-base" else 2

    def answer(request: Request | Refusal) -> _Answer | Refusal:
        if isinstance(request, Refusal):
            return request
        try:
            curve._scalar(request.scalar)
        except InputError as error:
            return Refusal(request.line, error)
        terms = recode(model, request.scalar, *options)
        rows = [[term.sign, term.a, term.b, term.c][: 1 + powers] for term in terms]
        if args.json:
            return _Answer(json.dumps({"terms": rows}))
        text = " ".join(_term_text(row, bases) for row in rows) or "0"
        return _Answer(f"{text}\n{draw_grid(terms)}" if args.grid else text)

    with _requests(args, curve, None) as requests:
        return _report(args, map(answer, requests))


def _term_text(row: list[int], bases: tuple[str, ...]) -> str:
    sign, *powers = row
    factors = [f"{base}^{power}" for base, power in zip(bases, powers, strict=False) if power]
    return ("+" if sign > 0 else "-") + ("*".join(factors) or "1")


@contextmanager
def _requests(
    args: Namespace, curve: Curve, point: str | None
) -> Iterator[Iterable[Request | Refusal]]:
    if (args.scalar is None) == (args.batch is None):
        raise UsageError("give either a SCALAR or --batch FILE")
    if args.batch is None:
        request: Request | Refusal
        try:
            encoding = None if point is None else parse_bytes(point)
            request = Request(1, parse_number(args.scalar), encoding)
        except InputError as error:
            request = Refusal(1, error)
        yield [request]
        return
    with open_input(args.batch) as file:
        yield read_batch(file, curve.field_bytes)


def _report(args: Namespace, outcomes: Iterable[_Answer | Refusal]) -> int:
    # Another program may be waiting for each answer before it writes its next request.
    flush = args.batch is None or not _is_regular_file(args.batch)
    refused = 0
    with Progress("requests", enabled=not sys.stdout.isatty()) as progress:
        for outcome in outcomes:
            if isinstance(outcome, Refusal):
                refused += 1
                _report_refusal(args, outcome, flush)
            else:
                print(outcome.text, flush=flush)
            progress.advance()
    if not progress.count:
        complain("the batch holds no request")
    if refused and args.batch and args.json:
        complain(f"{refused:,} of {progress.count:,} requests were refused")
    return REFUSED if refused else 0


def _report_refusal(args: Namespace, refusal: Refusal, flush: bool) -> None:
    if args.json:
        print(json.dumps({"error": str(refusal.error), "line": refusal.line}), flush=flush)
    elif args.batch:
        print("error", flush=flush)
        complain(f"line {refusal.line}: {refusal.error}")
    if args.batch is None:
        complain(refusal.error)


def _is_regular_file(name: str) -> bool:
    return stat.S_ISREG(os.stat(0 if name == "-" else name).st_mode)
