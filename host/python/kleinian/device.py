"""A Kleinian core behind the C driver: simulated, on a serial port, or mapped through UIO."""

import ctypes
import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from kleinian_model.commands import Command
from kleinian_model.key_commands import KeyCommand
from kleinian_model.profiles import PROFILES, Build, make_build

from ._native import c_name, lib
from ._tickets import Batch, Ticket
from ._turns import Turns
from .curve import Curve, Point, as_curve
from .engine import Product, Request, Timing, needs_decoding
from .errors import DeviceError, InputError, Unsupported
from .slots import KeySlots

_DECODED_AT_ONCE = 64


class Device(KeySlots):
    """A core. It serves one curve, and calls from several threads take turns."""

    def __init__(self, address: str) -> None:
        if "\0" in address:
            raise InputError("the device's address holds a zero byte")
        device, message = ctypes.c_void_p(), ctypes.create_string_buffer(1024)
        if lib.device_open(device, os.fsencode(address), message, len(message)):
            raise DeviceError(message.value.decode(errors="replace"))
        self._device = device
        self._turns = Turns(device)
        super().__init__(lib.device_engine(device))
        info = lib.device_describe(device).contents
        self.curve = Curve(info.curve.decode(errors="replace"))
        self.version: tuple[int, int] = divmod(info.version, 1 << 16)
        self.profile: str = PROFILES[info.profile] if info.profile < len(PROFILES) else "unknown"
        self.queue_depth: int = info.depth
        codes: list[Command | KeyCommand] = [*Command, *KeyCommand]
        self.commands = [code.name.lower() for code in codes if info.commands >> code & 1]

    def mul_many(
        self,
        curve: Curve | str,
        requests: Iterable[Request | InputError],
        method: str = "secret",
        queue: int | None = None,
        *,
        threads: int = 1,
    ) -> Iterator[Product | InputError]:
        """With a queue of more than 1 it reads ahead, and latencies include the wait there.

        While it has requests in the core, the thread that reads it can make no other call of the
        device. `threads` has no effect.
        """
        curve = as_curve(curve)
        self._require_method(curve, method)
        depth = self.queue_depth if queue is None else max(1, min(queue, self.queue_depth))
        # Only a list is read further ahead than the queue needs: another source may be waiting for
        # an outcome.
        at_once = _part_of(depth) if isinstance(requests, list | tuple) else 1
        tickets = self._tickets(iter(requests), method, depth)
        yield from self._work_off(tickets, method, depth, at_once)

    def close(self) -> None:
        self._turns.close()

    def _invoke(self, function: Any, curve: Curve, *arguments: object) -> Any:
        turn = self._turns.alone if function is lib.method_at else self._turns.with_queue
        # A device is its own engine.
        return turn(lambda: function(self._device, curve._handle, *arguments))

    def _require_curve(self, curve: Curve) -> None:
        if curve != self.curve:
            raise Unsupported(f"the core was built for {self.curve.name}, not for {curve.name}")

    def _decode_request(self, curve: Curve, request: Request | InputError) -> Request | InputError:
        if isinstance(request, InputError):
            return request
        k, point = request
        if point is None or isinstance(point, tuple) or not needs_decoding(curve, point):
            return request
        try:
            curve._scalar(k)  # its error comes first, as in software
            return k, self.decode_point(curve, point)
        except InputError as error:
            return error

    def _tickets(
        self, source: Iterator[Request | InputError], method: str, depth: int
    ) -> Iterator[Ticket | InputError | None]:
        """None asks for all earlier outcomes first, since decoding a point needs an empty queue."""
        curve, name = self.curve, c_name(method)

        def call(out: object, each: object, arrays: list[bytes], count: int, part: object) -> int:
            scalars, points = (*arrays, None)[:2]
            inputs = (scalars, curve.field_bytes, points, count, name, part)
            return int(lib.device_mul_batch(self._device, curve._handle, out, each, *inputs))

        # Without a table, G is a point like any other, and shares their calls.
        has_table = any(not m.variable_point and m.fixed_point for m in self.methods(curve))

        def ticket(request: Request | InputError) -> Ticket | InputError:
            if isinstance(request, InputError):
                return request
            k, point = request
            try:
                scalar = curve._scalar(k)[0].rjust(curve.field_bytes, b"\0")
                if point is None and has_table:
                    return Ticket((scalar,), call)
                return Ticket((scalar, self._pack(curve, point)), call)
            except InputError as error:
                return error

        for request in source:
            if isinstance(request, InputError) or not needs_decoding(curve, request[1]):
                yield ticket(request)
                continue
            yield None
            run = [request, *islice(source, max(depth, _DECODED_AT_ONCE) - 1 if depth > 1 else 0)]
            yield from map(ticket, [self._decode_request(curve, item) for item in run])

    def _double_mul_many(
        self, requests: Iterable[tuple[int, int, Point]], queue: int
    ) -> Iterator[Product | InputError]:
        """uG + vP for each (u, v, P), with its cycles."""
        curve = self.curve

        def call(out: object, each: object, arrays: list[bytes], count: int, part: object) -> int:
            u, v, points = arrays
            inputs = (u, v, curve.field_bytes, points, count, part)
            return int(lib.device_double_mul_batch(self._device, curve._handle, out, each, *inputs))

        tickets = (
            Ticket((curve._scalar(u)[0], curve._scalar(v)[0], curve._pack(point)), call)
            for u, v, point in requests
        )
        return self._work_off(tickets, "public", queue, _part_of(queue))

    def _work_off(
        self, entries: Iterable[Ticket | InputError | None], method: str, queue: int, at_once: int
    ) -> Iterator[Product | InputError]:
        """Reads far enough ahead for each call of the driver to answer `at_once` requests with its
        queue full."""
        batch = Batch(threading.current_thread(), queue)
        owed: deque[Ticket | InputError] = deque()
        operands = 0  # the arrays of a call hold either kG or kP

        def outcomes(keep: int) -> Iterator[Product | InputError]:
            while len(owed) > keep:
                entry = owed.popleft()
                if isinstance(entry, Ticket):
                    self._turns.answer(batch, entry, at_once)
                    yield self._redeem(entry, method)
                else:
                    yield entry
                batch.thread = threading.current_thread()

        try:
            for entry in entries:
                if entry is None or (isinstance(entry, Ticket) and len(entry.operands) != operands):
                    yield from outcomes(keep=0)
                if isinstance(entry, Ticket):
                    operands = len(entry.operands)
                    batch.waiting.append(entry)
                if entry is not None:
                    owed.append(entry)
                    yield from outcomes(keep=queue + at_once - 2)
            yield from outcomes(keep=0)
        finally:
            self._turns.end(batch)

    def _redeem(self, ticket: Ticket, method: str) -> Product | InputError:
        status, point, counts = ticket.outcome
        try:
            self._check(status, self.curve, method)
        except InputError as error:
            return error
        timing = Timing(counts.engine_cycles, counts.latency_cycles, counts.finished_at)
        return Product(self.curve._from_c(point), timing)


def _part_of(queue: int) -> int:
    """The answers of one call of the driver: few enough for Ctrl-C to act soon."""
    return max(1, queue // 8)


def open_device(address: str) -> Device:
    """Opens serial:PORT, serial:PORT@BAUD or uio:PATH."""
    return Device(address)


def no_such_core(error: ValueError) -> Unsupported:
    """For parameters that are refused, or that the microcode does not fit."""
    return Unsupported(f"no such core: {error}")


def core_build(curve: str, profile: str, overrides: Mapping[str, str | int] | None) -> Build:
    try:
        return make_build(curve, profile, overrides)
    except ValueError as error:
        raise no_such_core(error) from None


def simulation_model(build: Build, board: bool = False) -> Path:
    # Imported here, so that a program which only signs loads no HDL tooling.
    from kleinian_builder.model_cache import model_path
    from kleinian_builder.toolchain import ToolError

    try:
        return model_path(build, board)
    except ValueError as error:
        raise no_such_core(error) from None
    except ToolError as error:
        raise DeviceError(str(error)) from error


def simulator(
    curve: Curve | str, profile: str = "fast", overrides: Mapping[str, str | int] | None = None
) -> Device:
    """The RTL in Verilator. The first use of a build compiles it, and says so on standard error."""
    return Device(f"sim:{simulation_model(core_build(as_curve(curve).name, profile, overrides))}")
