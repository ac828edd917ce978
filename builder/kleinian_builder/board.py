"""The Verilated kln_uart_top, and a pseudo-terminal on which programs use it as a board."""

import ctypes
import fcntl
import os
import select
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import c_size_t, c_void_p
from pathlib import Path
from typing import NoReturn, Self

LONGEST_PAUSE = 8  # in byte times, before or within a reply
_PIECE = 32  # bytes that are simulated before the replies so far go out
_UNLOCK_SECONDS = 0.05


class Board:
    """The model of harness/board.cpp. Its clocks run only while bytes are exchanged."""

    def __init__(self, model: Path, seed: int = 1) -> None:
        self.lib = ctypes.CDLL(str(model))
        self.lib.kln_board_open.restype = c_void_p
        self.handle = c_void_p(self.lib.kln_board_open(seed))
        self.exchange(b"", idle=3)  # it wipes its buffer first

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.lib.kln_board_close(self.handle)

    def reset(self) -> None:
        self.lib.kln_board_reset(self.handle)

    def exchange(self, data: bytes, idle: int = 110) -> bytes:
        """Sends `data`, lets `idle` byte times pass, and returns what came back."""
        replies = ctypes.create_string_buffer(len(data) + idle)
        sizes = c_size_t(len(data)), c_size_t(len(replies))
        count = self.lib.kln_board_exchange(self.handle, bytes(data), sizes[0], replies, sizes[1])
        return replies.raw[:count]

    def answer(self, data: bytes) -> bytes:
        """Sends `data`, and listens until the bridge has fallen silent."""
        replies = self.exchange(data, idle=0)
        while more := self.exchange(b"", idle=LONGEST_PAUSE):
            replies += more
        return replies


class Terminal:
    """A raw pseudo-terminal. The board is at `near`, and a program opens `port`, the far end."""

    def __init__(self) -> None:
        self.near, self.far = os.openpty()
        tty.setraw(self.far)
        os.set_blocking(self.near, False)
        self.port = os.ttyname(self.far)

    def close(self) -> None:
        os.close(self.near)
        os.close(self.far)

    @contextmanager
    def linked_as(self, name: Path) -> Iterator[None]:
        """Gives the port a name that does not change from run to run. Nothing is replaced."""
        name.symlink_to(self.port)
        try:
            yield
        finally:
            name.unlink(missing_ok=True)

    def serve(self, board: Board) -> NoReturn:
        os.fchmod(self.far, 0o600)  # a terminal's group may normally write to it
        while True:
            # Unlike a real port, this one would stay exclusive after its user was killed. The
            # driver's other lock, flock, still keeps a second program out.
            fcntl.ioctl(self.far, termios.TIOCNXCL)
            if select.select([self.near], [], [], _UNLOCK_SECONDS)[0]:
                self._answer(board, os.read(self.near, 4096))

    def _answer(self, board: Board, data: bytes) -> None:
        for start in range(0, len(data), _PIECE):
            self._send(board.exchange(data[start : start + _PIECE], idle=0))
        if rest := board.answer(b""):
            # A simulation is slow enough for the driver to repeat its frame. Answering each repeat
            # would make the next frame later still.
            termios.tcflush(self.near, termios.TCIFLUSH)
            self._send(rest)

    def _send(self, replies: bytes) -> None:
        with suppress(BlockingIOError):  # as on a wire, what nobody reads is lost
            os.write(self.near, replies)
