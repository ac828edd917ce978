"""The instruction set. The RTL's types, the ROM image and the manual's table come from here.

A word says what every port and unit does in one cycle. An operation that lasts several cycles
is spread over several words by the compiler, so the hardware has no interlocks.
"""

from collections.abc import Iterator, Mapping
from dataclasses import Field, dataclass, field, fields
from enum import IntEnum
from typing import Any

PORTS = 4
BANKS = 4  # the register file has the first two, and the table of points the others
FROBENIUS_UNITS = 2
STAGES = 4  # terms in flight in a pipelined loop
PAUSE_BITS = 6
SIGNATURE_BITS = 8
CALL_DEPTH = 1


class Source(IntEnum):
    NONE = 0
    BANK0 = 1
    CONSTANT = 2
    OPERAND = 3
    BANK1 = 4
    PRODUCT = 5
    SUM = 6
    FROBENIUS = 7  # the unit that the port is wired to
    IMAGE = 8
    ENTRY = 9  # of a table, looked up by an earlier word


class Condition(IntEnum):
    ALWAYS = 0
    SIGN = 1  # the term is negative; in a ladder, this bit differs from the last
    FLAG = 2
    LAST_BIT = 3
    SECOND = 4  # this is the second multiplier's datapath


class Data(IntEnum):
    NONE = 0
    PRODUCT = 1
    SUM = 2
    ZERO = 3
    ONE = 4
    IMAGE = 5


class Image(IntEnum):
    NONE = 0
    DENSE = 1  # under the dense Frobenius map
    LINK = 2  # the second multiplier's sum, in the first one's datapath


class Table(IntEnum):
    NONE = 0
    BASE = 1  # multiples of G, in a ROM
    MAIN = 2
    SPARE = 3
    RANDOM = 4  # no table, but a fresh element from the generator of masks


class Column(IntEnum):
    """The coordinates of an entry. Its negative has U and V exchanged."""

    X = 0
    Z = 1
    T = 2
    U = 3
    V = 4  # U + T


class Load(IntEnum):
    NONE = 0
    SET = 1
    ADD = 2


class Test(IntEnum):
    NONZERO = 0
    ZERO = 1
    TRACE = 2
    LOW_BIT = 3


class Verdict(IntEnum):
    NONE = 0
    FLAG = 1
    INFINITY = 2
    OFF_CURVE = 3
    SUBGROUP = 4
    FAULT = 5
    # These three are a hardened core's, and take no notice of the test.
    SEED = 6  # stir the sum into the generator
    MASK = 7  # draw the masks of the addresses; the flag says whether the host gave a seed
    SEAL = 8  # the sum must be the checksum of the command and the scalars


class Transfer(IntEnum):
    NONE = 0
    FETCH = 1
    STORE = 2


class Terms(IntEnum):
    NONE = 0
    NEXT = 1
    OPEN_BITS = 2
    OPEN_EXPANSION = 3
    NEXT_SPACED = 4  # issues an empty term between two that share a bucket
    OPEN_ROW = 5
    OPEN_WINDOWS = 6
    OPEN_BASE = 7  # for the table for G; its one term says that the whole scalar is there
    OPEN_DIGITS = 8


class Counter(IntEnum):
    NONE = 0
    START = 1
    STOP = 2


class Flow(IntEnum):
    NONE = 0
    JUMP = 1
    CALL = 2
    RETURN = 3
    DONE = 4
    IF_MORE_TERMS = 5
    IF_EMPTY_TERM = 6
    IF_MORE_ROWS = 7
    IF_FLAG = 8
    IF_LATE = 9  # a lookup has come before its window


def _field(default: Any, doc: str, width: int | str | None = None) -> Any:
    """A width is a number, or the name of one that each build sets; enums and flags need none."""
    return field(default=default, metadata={"doc": doc, "width": width})


def _group(kind: type, count: int) -> Any:
    return field(default_factory=lambda: [kind() for _ in range(count)])


def _stage() -> Any:
    return _field(0, "which of the terms in flight is meant", (STAGES - 1).bit_length())


@dataclass
class Read:
    source: Source = _field(Source.NONE, "where the port reads; none gives 0")
    address: int = _field(0, "register or constant", "AddressBits")
    indexed: bool = _field(False, "add the term's b to the address")
    condition: Condition = _field(Condition.ALWAYS, "the port gives 0 unless this holds")
    invert: bool = _field(False, "negate the condition")
    twin: bool = _field(False, "give the other register of the pair in place of that 0")
    stage: int = _stage()


@dataclass
class Write:
    data: Data = _field(Data.NONE, "what the bank stores")
    address: int = _field(0, "register", "AddressBits")
    indexed: bool = _field(False, "add the term's b to the address")
    guarded: bool = _field(False, "store nothing if the term is empty")
    stage: int = _stage()


@dataclass
class Frobenius:
    load: Load = _field(Load.NONE, "set the unit's register, or add to it")
    amount: int = _field(0, "square it so many times, from the next cycle on", "AmountBits")
    by_gap: bool = _field(False, "take the amount from the term: its a less the one before")
    stage: int = _stage()


@dataclass
class Instruction:
    reads: list[Read] = _group(Read, PORTS)
    writes: list[Write] = _group(Write, BANKS)
    frobenius: list[Frobenius] = _group(Frobenius, FROBENIUS_UNITS)
    load_factor: bool = _field(False, "the multiplier takes its first factor")
    multiply: bool = _field(False, "the multiplier takes its second factor and starts")
    keep: bool = _field(False, "the accumulator takes this cycle's product")
    accumulate: bool = _field(False, "add the accumulator to this cycle's product")
    square: bool = _field(False, "square this cycle's sum")
    image: Image = _field(Image.NONE, "what to make of this cycle's sum, two cycles on")
    lookup: Table = _field(Table.NONE, "look up the entry that a window of the scalar selects")
    column: Column = _field(Column.X, "which of its coordinates")
    step: int = _field(0, "which window; with two multipliers, which pair", "StepBits")
    test: Test = _field(Test.NONZERO, "a property of this cycle's sum")
    verdict: Verdict = _field(Verdict.NONE, "where the test's outcome goes")
    transfer: Transfer = _field(Transfer.NONE, "ask for an operand, or hand out the sum")
    slot: int = _field(0, "which operand or result", 3)
    terms: Terms = _field(Terms.NONE, "open a scalar, or issue its next term")
    await_term: bool = _field(False, "hold this word back until a term is there")
    counter: Counter = _field(Counter.NONE, "run or stop the count of engine cycles")
    flow: Flow = _field(Flow.NONE, "takes effect after the following word; done, at once")
    flow_stage: int = _stage()
    target: int = _field(0, "address of a jump or call", "PcBits")
    pause: int = _field(0, "idle cycles after this word", PAUSE_BITS)
    signature: int = _field(0, "in a hardened core, the sum of the other bytes", SIGNATURE_BITS)


Record = Read | Write | Frobenius | Instruction


def enum_width(kind: type[IntEnum]) -> int:
    return max(kind).bit_length()


def width(spec: Field[Any], sizes: Mapping[str, int]) -> int:
    if isinstance(spec.default, IntEnum):
        return enum_width(type(spec.default))
    stated: int | str | None = spec.metadata["width"]
    return sizes[stated] if isinstance(stated, str) else stated or 1


def _leaves(record: Record) -> Iterator[tuple[Field[Any], int]]:
    """Most significant first, as SystemVerilog packs a struct."""
    for spec in fields(record):
        value = getattr(record, spec.name)
        if isinstance(value, list):
            for element in reversed(value):
                yield from _leaves(element)
        else:
            yield spec, int(value)


def word_width(sizes: Mapping[str, int]) -> int:
    return sum(width(spec, sizes) for spec, _ in _leaves(Instruction()))


def signature(instruction: Instruction, sizes: Mapping[str, int]) -> int:
    word, total = encode(instruction, sizes), 0
    while word := word >> SIGNATURE_BITS:
        total ^= word
    return total % (1 << SIGNATURE_BITS)


def encode(instruction: Instruction, sizes: Mapping[str, int]) -> int:
    word = 0
    for spec, value in _leaves(instruction):
        bits = width(spec, sizes)
        if value >> bits:
            raise ValueError(f"{spec.name} = {value} does not fit in {bits} bits")
        word = word << bits | value
    return word
