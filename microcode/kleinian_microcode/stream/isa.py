"""The stream engine's one instruction, and what the compiler knows of its pipeline.

An operation computes (A B + the product before + an operand)^(2^s). A bundle is a run of
operations that is issued once for each turn, and a program is a list of bundles.
"""

from collections.abc import Mapping
from enum import IntEnum
from itertools import compress, product
from typing import NamedTuple

from kleinian_model.profiles import Build

from ..isa import Test, Transfer, Verdict, enum_width

TURNS = 8
REGISTERS = 64  # of each turn; together they fill the depth of a block RAM
ZERO, ONE = 0, 1  # the registers that hold these constants
SHORTEST_BUNDLE = 2  # the sequencer sees the end of a turn a cycle ahead


class Adds(IntEnum):
    NEVER = 0
    ALWAYS = 1
    IF_NEGATIVE = 2


class Choice(IntEnum):
    """Which register B reads. In place of the one named, it reads a constant."""

    PLAIN = 0
    IF_FLAG = 1
    UNLESS_FLAG = 2
    ENTRY_OR_ZERO = 3  # the one named plus the term's b, unless the term is empty
    ENTRY_OR_ONE = 4


class Data(IntEnum):
    NONE = 0
    VALUE = 1
    ZERO = 2
    ONE = 3


class Operation(NamedTuple):
    a: int = ZERO
    a_adds: bool = False  # add the register to the last A, and do not replace it
    b: int = ZERO
    b_adds: Adds = Adds.NEVER
    choice: Choice = Choice.PLAIN
    accumulate: bool = False  # add the product of the operation before
    transfer: Transfer = Transfer.NONE  # add an operand, or hand out the sum
    slot: int = 0  # which operand or result
    test: Test = Test.NONZERO  # of the sum
    verdict: Verdict = Verdict.NONE
    squarings: int = 0
    by_gap: bool = False  # and as many more as the term's gap
    data: Data = Data.NONE  # what register w gets
    w: int = ZERO


class Bundle(NamedTuple):
    start: int  # the address of its first operation
    more: int  # how many follow that
    scalar: int = 0
    term: int = 0  # the term of that scalar which its operations use
    last: bool = False


def field_widths(record: Operation | Bundle, sizes: Mapping[str, int]) -> dict[str, int]:
    """Most significant first, as SystemVerilog packs a struct."""
    numbers = {
        **dict.fromkeys("abw", sizes["RegisterBits"]),
        "slot": 2,
        "squarings": sizes["GapBits"],
        "start": sizes["AddressBits"],
        "more": sizes["LengthBits"],
        "term": sizes["TermIndexBits"],
    }
    return {
        name: enum_width(type(value)) if isinstance(value, IntEnum) else numbers.get(name, 1)
        for name, value in record._asdict().items()
    }


def encode(record: Operation | Bundle, sizes: Mapping[str, int]) -> int:
    word = 0
    for (name, bits), value in zip(field_widths(record, sizes).items(), record, strict=True):
        if value >> bits:
            raise ValueError(f"{name} = {value} does not fit in {bits} bits")
        word = word << bits | value
    return word


def squarer_sizes(build: Build) -> tuple[int, ...]:
    """Each stage squares so many times, or not at all. Together they exceed the largest gap."""
    return (1, 2, 3, 4) if build.parameters.width <= 5 else (1, 2, 4, 5)


def most_squarings(build: Build) -> int:
    return sum(squarer_sizes(build))


def squarer_choices(build: Build) -> dict[int, tuple[bool, ...]]:
    """For each number of squarings, the stages that act."""
    sizes = squarer_sizes(build)
    choices = product((False, True), repeat=len(sizes))
    return {sum(compress(sizes, choice)): choice for choice in choices}


def latency(build: Build) -> int:
    """Cycles from an operation to the first that can use its result, its flag or its verdict.

    Beside the multiplier and the squarers: two to read, the sum, and two to write.
    """
    return build.parameters.depth + len(squarer_sizes(build)) + 5
