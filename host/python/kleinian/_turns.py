"""Turns at a device's queue, among threads and among batches that are only half read.

A batch is a generator, and holds the queue while it is suspended. It may never be resumed, or be
resumed by another thread, or be finalised in the middle of any call. So nobody waits for a batch:
a thread that wants the queue collects the batch's outcomes on its behalf, and goes on.
"""

import atexit
import ctypes
import os
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from ._native import check, lib
from ._tickets import Batch, Ticket
from .errors import DeviceError

Result = TypeVar("Result")


class Turns:
    """Owns a kln_device. `handle` is null once that is closed.

    A turn is a call, and not a context manager: Ctrl-C can come between the steps of one that is
    written in Python, and would leave the lock held.
    """

    def __init__(self, handle: ctypes.c_void_p) -> None:
        self.handle = handle
        # At exit _close_all does it, and waits for the call of a daemon thread.
        weakref.finalize(self, _close, handle).atexit = False
        self._closed = False
        self._reset()
        _all_turns.add(self)

    def _reset(self) -> None:
        self._lock = threading.RLock()
        self._busy = False
        self._holder = Batch()

    def alone(self, action: Callable[[], Result]) -> Result:
        """Keeps other threads out, for an action that does not touch the queue."""
        with self._lock:
            self._require_open()
            return action()

    def with_queue(self, action: Callable[[], Result], batch: Batch | None = None) -> Result:
        """The same, with nothing in the core but the requests of `batch`."""
        with self._lock:
            self._require_open()
            if self._busy:  # as from a signal handler
                raise DeviceError("the device is in use: this thread is in another call of it")
            try:
                self._busy = True
                check(lib.device_adopt(self.handle))
                self._hand_over(batch)
                return action()
            finally:
                self._busy = False
                if self._closed:
                    _close(self.handle)

    def answer(self, batch: Batch, ticket: Ticket, answers: int) -> None:
        """Answers the oldest ticket of a batch and some later ones, unless that has been done."""
        with self._lock:
            self._require_open()
            if batch.oldest() is ticket:
                self.with_queue(lambda: batch.advance(self.handle, answers), batch)

    def end(self, batch: Batch) -> None:
        """The garbage collector may call this anywhere, so it never waits. What it cannot drop
        now, the next turn drops."""
        batch.thread = None
        if self._lock.acquire(blocking=False):
            try:
                if self._holder is batch:
                    with suppress(DeviceError):  # closed, or in another call
                        self.with_queue(lambda: None)
            finally:
                self._lock.release()

    def close(self) -> None:
        """A signal handler may call this in the middle of a turn, which then ends first."""
        with self._lock:
            self._closed = True
            if not self._busy:
                _close(self.handle)

    def _require_open(self) -> None:
        if self._closed:
            raise DeviceError("the device is closed")

    def _hand_over(self, batch: Batch | None) -> None:
        holder, pending = self._holder, lib.device_pending(self.handle)
        # The counts differ if an exception came between a call of C and our note of it. Then it is
        # unknown which result is whose.
        if holder.thread is None or pending != len(holder.in_core):
            holder.in_core.clear()
            if pending:
                lib.device_abort(self.handle)
        if holder is batch:
            return
        if holder.in_core and holder.thread is threading.current_thread():
            raise DeviceError(
                "the device is in use by a batch of this thread: finish or close that first"
            )
        holder.drain()
        self._holder = batch or Batch()


def _close(handle: ctypes.c_void_p) -> None:
    device, handle.value = handle.value, None
    lib.device_close(device)


def _close_all() -> None:
    for turns in list(_all_turns):
        turns.close()


def _start_child() -> None:
    """The lock may be held by a thread that is gone, and requests stay with the parent."""
    for turns in _all_turns:
        turns._holder.in_core.clear()
        turns._reset()


_all_turns: weakref.WeakSet[Turns] = weakref.WeakSet()
os.register_at_fork(after_in_child=_start_child)
atexit.register(_close_all)
