"""A quick stand-in for the Verilated kln_uart_top, and a faulty line to either."""

import os
import random
import re
import select
import threading
from collections import Counter

from kleinian_builder.board import Terminal

from .bus_host import AT, from_words, to_words
from .serial_frames import frame, groups_of


class Bridge:
    """The UART bridge before a bus_host.Host, for tests that count or lose frames.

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


class Line(Terminal):
    """In each direction, it drops a byte, flips a bit or adds a byte, each at this rate."""

    def __init__(self, board, rate=0.0, seed=1):
        super().__init__()
        self.board, self.rate, self.rng = board, rate, random.Random(seed)
        self.faults, self.cut = Counter(), False
        self.stop = threading.Event()
        self.thread = threading.Thread(target=self.carry)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.stop.set()
        self.thread.join()
        self.close()

    def carry(self):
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
