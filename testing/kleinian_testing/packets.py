"""Packets as docs/integrating/stream.md describes them, written without the model's tables."""

from typing import NamedTuple

from kleinian_model.commands import Command

from .bus_host import from_words, to_words

HEADER, SHORT, LONG = 32, 33, 34
NUMBERS = {
    Command.REGULAR: ("px", "py", "blind", "u"),
    Command.ADD: ("px", "py", "qx", "qy"),
    Command.DOUBLE_MUL: ("px", "py", "qx", "qy", "u", "v"),
    Command.DECOMPRESS: ("px", "py"),
    Command.CHECK: ("px", "py"),
}
CLOSING_WORD = 0x00520007


def header(command, length, tag=0, more=False):
    return int.from_bytes(
        bytes([command, length]) + (b"K" if more else b"J") + bytes([tag]), "little"
    )


def request(build, command, tag=0, more=False, **numbers):
    body = [
        word for name in NUMBERS[command] for word in to_words(numbers.get(name, 0), build.words)
    ]
    return [header(command, len(body), tag, more), *body]


class Result(NamedTuple):
    tag: int
    outcome: object  # a point, None for infinity, or the number of an error
    engine_cycles: int
    submitted_at: int
    finished_at: int


def results(build, words):
    """Cuts the words of whole packets into results."""
    size, n = 2 * build.words + 4, build.words
    assert len(words) % size == 0
    found = []
    for start in range(0, len(words), size):
        *body, trailer = words[start : start + size]
        error, infinity, mark, tag = trailer.to_bytes(4, "little")
        point = from_words(body[:n]), from_words(body[n : 2 * n])
        assert mark == ord("R") and infinity in (0, not error)
        assert point == (0, 0) or not (error or infinity)
        found.append(Result(tag, error or (None if infinity else point), *body[2 * n :]))
    return found
