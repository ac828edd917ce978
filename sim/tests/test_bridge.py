"""The UART bridge, frame by frame through its pins, with the stub in the engine's place."""

import itertools
import random

import pytest
from kleinian_builder import verilate
from kleinian_builder.board import Board
from kleinian_builder.toolchain import ROOT
from kleinian_model.commands import Command
from kleinian_model.profiles import make_build
from kleinian_testing import bus_stub
from kleinian_testing.bus_host import AT, CLEAR, COLLECT, from_words, to_words, unpack
from kleinian_testing.serial_frames import crc, frame, header, words_of

BUILD = make_build("K-571", "small", {"queue": 2})


class Bridge:
    def __init__(self, board):
        self.board, self.numbers = board, itertools.count()

    def header(self, write, where, count):
        return header(next(self.numbers) % 256, write, AT.get(where, where), count)

    def read(self, where, count=1):
        head = self.header(False, where, count)
        words = words_of(self.board.exchange(frame(head)), head)
        assert len(words) == count
        return from_words(words)

    def write(self, where, value, count=1):
        head = self.header(True, where, count)
        assert self.board.exchange(frame(head, to_words(value, count)), idle=20) == frame(head)

    def pending(self):
        status = unpack("status", self.read("status"))
        assert not status["refusal"]
        return status["pending"]


@pytest.fixture
def bridge():
    with Board(bus_stub.model(BUILD, verilate.build_board_model)) as board:
        bridge = Bridge(board)
        bridge.write("control", CLEAR)
        yield bridge


def test_the_crc_is_that_of_mpeg_2():
    """The catalogued check value is of 72 bits. Leading zeros would change it, so they go into
    the division with the inversion undone, and moved to where the text begins."""
    text = int.from_bytes(b"123456789", "big") ^ 0xFFFFFFFF << 40 ^ 0xFFFFFFFF << 73
    assert crc([text >> shift & 2**35 - 1 for shift in (70, 35, 0)]) == 0x0376E6E7


def test_bursts_of_every_length(bridge):
    rng = random.Random(1)
    for count in range(1, 17):
        x = rng.getrandbits(32 * count)
        bridge.write("px", x, count)
        bridge.write("py", 1)
        bridge.write("command", Command.CHECK)
        bridge.board.exchange(b"", idle=5)
        assert bridge.read("x", count) == x
        bridge.write("control", COLLECT)


def test_a_repeated_write_is_answered_and_acts_once(bridge):
    head = bridge.header(True, "command", 1)
    for _ in range(3):
        assert bridge.board.exchange(frame(head, [Command.CHECK])) == frame(head)
    assert bridge.pending() == 1
    # The read in between has ended the repetition.
    assert bridge.board.exchange(frame(head, [Command.CHECK])) == frame(head)
    assert bridge.pending() == 2


def damaged_copies(whole):
    for i in range(len(whole)):
        yield whole[:i]
        yield whole[:i] + whole[i + 1 :]
        for bit in range(8):
            yield whole[:i] + bytes([whole[i] ^ 1 << bit]) + whole[i + 1 :]


def test_a_damaged_frame_has_no_effect_and_no_reply(bridge):
    for damaged in damaged_copies(frame(bridge.header(True, "command", 1), [Command.CHECK])):
        assert bridge.board.exchange(damaged, idle=20) == b""
        assert bridge.pending() == 0


def test_a_frame_may_follow_noise_or_half_a_frame_at_once(bridge):
    rng = random.Random(2)
    for _ in range(100):
        noise = rng.randbytes(rng.randrange(200)) + bytes(rng.choice([0, 100]))
        half = frame(bridge.header(True, "u", 16), [rng.getrandbits(32)] * 16)[: rng.randrange(90)]
        head = bridge.header(False, "curve", 1)
        reply = bridge.board.exchange(noise + bytes(2) + frame(head), idle=20)
        # Noise may have just ended a frame, and the bridge is deaf while it wipes its buffer.
        assert words_of(reply or bridge.board.exchange(frame(head)), head) == [571]
        assert words_of(bridge.board.exchange(half + frame(head), idle=20), head) == [571]
    assert bridge.pending() == 0


def test_a_frame_may_follow_the_last_byte_of_a_reply_at_once(bridge):
    for _ in range(20):
        head = bridge.header(False, "curve", 1)
        reply = bridge.board.exchange(frame(head), idle=0)
        while len(reply) < 15:
            reply += bridge.board.exchange(b"", idle=1)
            assert next(bridge.numbers) < 1000
        assert words_of(reply, head) == [571]


def test_the_manual_shows_real_frames(bridge):
    request = frame(header(1, False, AT["id"], 1))
    page = (ROOT / "docs/integrating/boards.md").read_text()
    assert request.hex(" ") in page
    assert bridge.board.exchange(request).hex(" ") in page
