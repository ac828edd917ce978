"""What `mul` and `expand` share: one scalar or a batch in, and one line for each out."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from ..batch import Refusal, Request, read_batch
from ..curve import Curve
from ..errors import InputError
from ..text import parse_bytes, parse_number
from .console import REFUSED, Progress, UsageError, complain
from .files import is_same_file, open_input, watched

Answer: TypeAlias = str | Refusal


@contextmanager
def open_requests(
    args: Namespace, curve: Curve, point: str | None, before_wait: Callable[[], None]
) -> Iterator[Iterable[Request | Refusal]]:
    """Another program may want its answers before it writes more, so `before_wait` gives them."""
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
    if is_same_file(args.batch, 1) or is_same_file(args.batch, 2):
        raise InputError("the output goes into the batch itself, which would then never end")
    with open_input(args.batch) as file:
        yield read_batch(watched(file, before_wait), curve.field_bytes)


class Report(Progress):
    """Prints answers, and counts them."""

    def __init__(self, args: Namespace) -> None:
        super().__init__("requests", enabled=not sys.stdout.isatty())
        self._json: bool = args.json
        self._batch = args.batch is not None
        self._refused = 0

    def write(self, answers: Sequence[Answer]) -> None:
        write = sys.stdout.write
        for answer in answers:
            if isinstance(answer, str):
                write(f"{answer}\n")
            else:
                self._refuse(answer)
        self.advance(len(answers))

    def flush(self) -> None:
        sys.stdout.flush()

    def finish(self) -> int:
        """The exit status."""
        if not self.count:
            complain("the batch holds no request")
        if self._refused and self._batch and self._json:
            complain(f"{self._refused:,} of {self.count:,} requests were refused")
        return REFUSED if self._refused else 0

    def _refuse(self, refusal: Refusal) -> None:
        self._refused += 1
        if self._json:
            print(json.dumps({"error": str(refusal.error), "line": refusal.line}))
        elif self._batch:
            print("error", flush=True)  # so that it keeps its place among the messages
            complain(f"line {refusal.line}: {refusal.error}")
        if not self._batch:
            complain(refusal.error)
