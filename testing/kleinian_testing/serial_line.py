"""The Verilated kln_uart_top, a quick stand-in for it, and a pseudo-terminal to either."""

import ctypes
import os
import random
import re
import select
import threading
import tty
from collections import Counter
from ctypes import c_size_t, c_void_p

from .bus_host import AT, from_words, to_words
from .serial_frames import frame, groups_of

LONGEST_PAUSE = 8  # in byte times, before or within a reply


class Board:
    def __init__(self, model, seed=1):
        self.lib = ctypes.CDLL(str(model))
        self.lib.kln_board_open.restype = c_void_p
        self.handle = c_void_p(self.lib.kln_board_open(seed))
        self.exchange(b"", idle=3)  # it wipes its buffer first

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.lib.kln_board_close(self.handle)

    def reset(self):
        self.lib.kln_board_reset(self.handle)

    def exchange(self, data, idle=110):
        """Sends `data`, lets `idle` byte times pass, and returns what came back."""
        replies = ctypes.create_string_buffer(len(data) + idle)
        sizes = c_size_t(len(data)), c_size_t(len(replies))
        count = self.lib.kln_board_exchange(self.handle, bytes(data), sizes[0], replies, sizes[1])
        return replies.raw[:count]

    def answer(self, data):
        """Sends `data`, and listens until the bridge has fallen silent."""
        replies = self.exchange(data, idle=0)
        while more := self.exchange(b"", idle=LONGEST_PAUSE):
            replies += more
        return replies


class Bridge:
    """The bridge of docs/serial.md before a bus_host.Host, for tests that count or lose frames.

    `heard` lists what arrived at once, and so the round trips. `fate(n)` may give "frame" or
    "reply", to lose that part of the n-th frame's exchange.
    """

    def __init__(self, host):
        self.host, self.heard, self.frames, self.sequence = host, [], 0, None
        self.fate = lambda number: None

    def answer(self, data):
        self.heard += [data] * bool(data)
        return b"".join(map(self.serve, re.findall(b"[\x80-\xff][\0-\x7f]{9,}", data)))

    def serve(self, data):
        head, *words = groups_of(data)
        write, count, offset = head >> 16 & 1, (head >> 12 & 15) + 1, head & 0xFFF
        words = words[: count * write]
        fate, self.frames = self.fate(self.frames), self.frames + 1
        if fate == "frame" or not data.startswith(frame(head, words)):
            return b""
        repeated, self.sequence = self.sequence == head >> 24, head >> 24
        if write and not repeated:
            self.host.write(offset, from_words(words), count)
            self.host.run(1500 * (offset == AT["command"]))  # a core is faster than a line
        reply = [] if write else to_words(self.host.read(offset, count), count)
        return b"" if fate == "reply" else frame(head, reply)


class Line:
    """In each direction, it drops a byte, flips a bit or adds a byte, each at this rate."""

    def __init__(self, board, rate=0.0, seed=1):
        self.board, self.rate, self.rng = board, rate, random.Random(seed)
        self.faults, self.cut = Counter(), False
        self.near, self.far = os.openpty()
        tty.setraw(self.far)
        os.set_blocking(self.near, False)
        self.port = os.ttyname(self.far)
        self.stop = threading.Event()
        self.thread = threading.Thread(target=self.serve)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.stop.set()
        self.thread.join()
        os.close(self.near)
        os.close(self.far)

    def serve(self):
        while not self.stop.is_set():
            ready, _, _ = select.select([self.near], [], [], 0.02)
            data = os.read(self.near, 4096) if ready else b""
            if replies := self.damage(self.board.answer(self.damage(data, "out")), "back"):
                os.write(self.near, replies)

    def damage(self, data, direction):
        damaged = bytearray()
        for byte in b"" if self.cut else data:
            kinds = {"drop": [], "flip": [byte ^ 1 << self.rng.randrange(8)], "add": [byte, 0x55]}
            if self.rng.random() < len(kinds) * self.rate:
                kind = self.rng.choice(list(kinds))
                self.faults[direction, kind] += 1
                damaged.extend(kinds[kind])
            else:
                damaged.append(byte)
        return bytes(damaged)
