"""A Kleinian core behind the C driver: simulated, on a serial port, or mapped through UIO."""

import ctypes
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from kleinian_model.commands import Command
from kleinian_model.profiles import PROFILES, Build, make_build

from ._native import c_name, lib
from ._turns import Batch, Ticket, Turns
from .curve import Curve, Point, as_curve
from .engine import Engine, Product, Request, Timing, needs_decoding
from .errors import DeviceError, InputError, Unsupported

_DECODED_AT_ONCE = 64


class Device(Engine):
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
        self.commands = [code.name.lower() for code in Command if info.commands >> code & 1]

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
        curve, batch = as_curve(curve), Batch(threading.current_thread())
        self._require_method(curve, method)
        depth = self.queue_depth if queue is None else max(1, min(queue, self.queue_depth))
        source = iter(requests)
        decoded: deque[Request | InputError] = deque()
        owed: deque[InputError | Ticket] = deque()
        try:
            while (request := decoded.popleft() if decoded else next(source, None)) is not None:
                if not isinstance(request, InputError) and needs_decoding(curve, request[1]):
                    # Decoding needs an empty queue, so decode a whole run of points while it is.
                    yield from self._collect(curve, batch, owed, keep=0)
                    run = [request, *islice(source, _DECODED_AT_ONCE - 1 if depth > 1 else 0)]
                    decoded.extend(self._decode_request(curve, item) for item in run)
                    continue
                owed.append(self._submit(curve, batch, request, method))
                yield from self._collect(curve, batch, owed, keep=depth - 1)
            yield from self._collect(curve, batch, owed, keep=0)
        finally:
            self._turns.end(batch)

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

    def _submit(
        self, curve: Curve, batch: Batch, request: Request | InputError, method: str
    ) -> InputError | Ticket:
        if isinstance(request, InputError):
            return request
        k, point = request
        try:
            scalar = curve._scalar(k)
            if point is None:
                return self._enqueue(lib.device_submit_mul_base, curve, batch, scalar, method)
            operands = (*scalar, self._operand(curve, point))
            return self._enqueue(lib.device_submit_mul, curve, batch, operands, method)
        except InputError as error:
            return error

    def _enqueue(
        self,
        function: Callable[..., int],
        curve: Curve,
        batch: Batch,
        operands: tuple[object, ...],
        method: str,
    ) -> Ticket:
        ticket, name = Ticket(), c_name(method)

        def submit() -> int:
            status = function(self._device, curve._handle, *operands, name)
            if not status:
                batch.in_core.append(ticket)
            return status

        self._check(self._turns.with_queue(submit, batch), curve, method)
        return ticket

    def _double_mul_many(
        self, requests: Iterable[tuple[int, int, Point]], queue: int
    ) -> Iterator[Product | InputError]:
        """uG + vP for each (u, v, P), with its cycles."""
        curve, batch = self.curve, Batch(threading.current_thread())
        generator, submit = self._operand(curve, None), lib.device_submit_double_mul
        owed: deque[InputError | Ticket] = deque()
        try:
            for u, v, point in requests:
                operands = (*curve._scalar(u), generator, *curve._scalar(v), curve._to_c(point))
                owed.append(self._enqueue(submit, curve, batch, operands, "public"))
                yield from self._collect(curve, batch, owed, keep=queue - 1)
            yield from self._collect(curve, batch, owed, keep=0)
        finally:
            self._turns.end(batch)

    def _collect(
        self, curve: Curve, batch: Batch, owed: deque[InputError | Ticket], keep: int
    ) -> Iterator[Product | InputError]:
        while len(owed) > keep:
            entry = owed.popleft()
            yield entry if isinstance(entry, InputError) else self._redeem(curve, batch, entry)
            batch.thread = threading.current_thread()

    def _redeem(self, curve: Curve, batch: Batch, ticket: Ticket) -> Product | InputError:
        self._turns.collect(batch, ticket)
        try:
            self._check(ticket.status, curve)
        except InputError as error:
            return error
        counts = ticket.timing
        timing = Timing(counts.engine_cycles, counts.latency_cycles, counts.finished_at)
        return Product(curve._from_c(ticket.point), timing)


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


def simulator(
    curve: Curve | str, profile: str = "fast", overrides: Mapping[str, str | int] | None = None
) -> Device:
    """The RTL in Verilator. The first use of a build compiles it, and says so on standard error."""
    # Imported here, so that a program which only signs loads no HDL tooling.
    from kleinian_builder.model_cache import model_path
    from kleinian_builder.toolchain import ToolError

    build = core_build(as_curve(curve).name, profile, overrides)
    try:
        model = model_path(build)
    except ValueError as error:
        raise no_such_core(error) from None
    except ToolError as error:
        raise DeviceError(str(error)) from error
    return Device(f"sim:{model}")
