"""A batch on a device: the requests that have been read, and the call that works them off."""

import ctypes
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from . import _native
from ._native import CBatchPart, CPoint, CTiming, lib

# kln_device_mul_batch or its like. It takes the two arrays of outputs, an array for each operand,
# their length, and the part.
BatchCall: TypeAlias = Callable[[object, object, list[bytes], int, CBatchPart], int]


@dataclass
class Ticket:
    """A request, and its status, point and cycles. One that is never answered stays aborted."""

    operands: tuple[bytes, ...]
    call: BatchCall
    outcome: tuple[int, CPoint, CTiming] = (_native.ERR_ABORTED, CPoint(), CTiming())


@dataclass
class Batch:
    """Its unanswered tickets all have the same call."""

    thread: threading.Thread | None = None  # the last to resume it; None once it has ended
    queue: int = 1
    in_core: deque[Ticket] = field(default_factory=deque)
    waiting: deque[Ticket] = field(default_factory=deque)

    def oldest(self) -> Ticket | None:
        """Of those that are still to be answered."""
        return next(iter(self.in_core or self.waiting), None)

    def advance(self, device: ctypes.c_void_p, answers: int) -> None:
        """Answers up to that many tickets, and leaves the device's queue as full as it can be."""
        tickets = [*self.in_core, *self.waiting]
        self.in_core.clear()
        self.waiting.clear()
        unanswered = _answer(tickets, min(answers, len(tickets)), self.queue)
        pending = lib.device_pending(device)
        self.in_core.extend(unanswered[:pending])
        self.waiting.extend(unanswered[pending:])

    def drain(self) -> None:
        """Answers the tickets in the core, and submits no other."""
        tickets = list(self.in_core)
        self.in_core.clear()
        _answer(tickets, len(tickets), self.queue)


def _answer(tickets: list[Ticket], count: int, queue: int) -> list[Ticket]:
    """Returns the rest. Meanwhile no batch lists these tickets, so an exception such as Ctrl-C
    leaves them aborted, and never gives one the result of another."""
    if tickets:
        out, each = (CPoint * len(tickets))(), _native.statuses(len(tickets))
        timings = (CTiming * count)()
        columns = zip(*(ticket.operands for ticket in tickets), strict=True)
        part = CBatchPart(queue, count, timings)
        tickets[0].call(out, each, list(map(b"".join, columns)), len(tickets), part)
        for place, ticket in enumerate(tickets[:count]):
            ticket.outcome = each[place], out[place], timings[place]
    return tickets[count:]
