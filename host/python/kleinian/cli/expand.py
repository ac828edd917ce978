"""`expand`: each scalar as a sum of terms, from the model of the converter."""

import json
from argparse import Namespace

from kleinian_model.curves import curve_by_name
from kleinian_model.recoding.expand import expand as recode
from kleinian_model.recoding.grid import draw_grid

from ..batch import Refusal, Request
from ..curve import Curve
from ..errors import InputError, Unsupported
from .answers import Answer, Report, open_requests
from .console import UsageError


def expand(args: Namespace) -> int:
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

    def answer(request: Request | Refusal) -> Answer:
        if isinstance(request, Refusal):
            return request
        try:
            curve._scalar(request.scalar)
        except InputError as error:
            return Refusal(request.line, error)
        terms = recode(model, request.scalar, *options)
        rows = [[term.sign, term.a, term.b, term.c][: 1 + powers] for term in terms]
        if args.json:
            return json.dumps({"terms": rows})
        text = " ".join(_term_text(row, bases) for row in rows) or "0"
        return f"{text}\n{draw_grid(terms)}" if args.grid else text

    with Report(args) as report, open_requests(args, curve, None, report.flush) as requests:
        for request in requests:
            report.write([answer(request)])
    return report.finish()


def _term_text(row: list[int], bases: tuple[str, ...]) -> str:
    sign, *powers = row
    factors = [f"{base}^{power}" for base, power in zip(bases, powers, strict=False) if power]
    return ("+" if sign > 0 else "-") + ("*".join(factors) or "1")
