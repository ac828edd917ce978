"""The packets on the AXI4-Stream ports. docs/integrating/stream.md describes them.

The RTL's constants and the driver's follow from this module. A packet is a list of 32-bit words.
"""

from enum import IntEnum
from typing import NamedTuple

from .commands import Command


class PacketError(IntEnum):
    """What a result can report beside the members of `Error`."""

    HEADER = 32  # the first word lacks the mark of a request
    SHORT = 33
    LONG = 34


class Field(NamedTuple):
    low: int
    width: int


# The first word of a request, and the last word of a result.
HEADER = {
    "command": Field(0, 8),
    "length": Field(8, 8),  # words after the header
    "more": Field(16, 1),  # the next packet may follow without a TLAST
    "mark": Field(17, 7),
    "tag": Field(24, 8),
}
TRAILER = {"error": Field(0, 8), "infinity": Field(8, 1), "mark": Field(16, 8), "tag": Field(24, 8)}
REQUEST_MARK = ord("J") >> 1
RESULT_MARK = ord("R")

# The words between a result's coordinates and its trailer.
RECORD = ("engine_cycles", "submitted_at", "finished_at")


def numbers_of(command: Command) -> list[str]:
    """What follows the header, by the names and in the order of the register map's rows."""
    operands = [operand.name.lower() for operand in sorted(command.row.operands)]
    return [*operands, *"uv"[: len(command.row.scalars)]]


def result_words(words: int) -> int:
    """For a curve whose coordinates have that many words."""
    return 2 * words + len(RECORD) + 1


# ---- The bench: a source of requests and a checksum of results, for a top without stream ports

BENCH_LIST_WORDS = 512  # its list of points
BENCH_POLYNOMIAL = 0x04C11DB7  # of its checksum
