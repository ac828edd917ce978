"""The key unit's instruction set. kln_key_pkg is generated from it.

The unit moves numbers, a 32-bit word in a cycle, from one of its parts to another. A move can
combine its source with a second number on the way. Everything else is an action, which starts one
of the parts, or a jump.
"""

from dataclasses import dataclass, replace
from enum import IntEnum

from kleinian_model.commands import Error
from kleinian_model.profiles import Build

ROW = 32  # words from one row to the next, in the addresses of SLOT and ENGINE
SCALAR_ROW = 8  # of ENGINE: U, and then V. The rows below it are the operands.
STACK_DEPTH = 3


class Op(IntEnum):
    MOVE = 0
    ACT = 1
    JUMP = 2
    CALL = 3
    RETURN = 4
    DISPATCH = 5  # jump, and skip as many instructions as the low four bits of the command's code
    FINISH = 6


class Unit(IntEnum):
    """Where a move's words come from, or go to. Its second number is in one of the first three."""

    NONE = 0  # gives zeros
    WORK = 1  # the working memory. It is zero when a command starts.
    CONSTANT = 2
    SLOT = 3  # reads the selected slot, but writes the spare, which Commit can put in its place
    SCALAR = 4  # the next scalar of the host's request
    COMMAND = 5  # the same, but its lowest word becomes the command with its fields
    HOST = 6  # the operand that FETCH got, or the element for GIVE
    POOL = 7  # the words from the entropy port. Reading empties it.
    ENGINE = 8  # reads the rows of the engine's result, and writes those of its next request
    HASH = 9  # the eight working words of SHA-256
    MESSAGE = 10  # a block for SHA-256, whose rounds start with its first word
    F = 11  # the registers of the modular unit; see modular.py
    G = 12
    D = 13
    E = 14  # reading empties it
    SEAL = 15  # on a hardened core, the seal of the numbers written to it; reading empties it


class SlotRow(IntEnum):
    KEY = 0
    X = 1  # of the public key
    Y = 2
    SHARE = 3  # on a hardened core, the key is the row KEY less this one, modulo n


class Alu(IntEnum):
    XOR = 0
    AND = 1
    ADD = 2
    SUBTRACT = 3
    ADD_IF_NEGATIVE = 4  # adds zero unless the last move's result was negative
    ADD_WORDS = 5  # with no carry from word to word
    SHIFT_BYTE = 6  # to the left
    SHIFT_SPARE = 7  # to the right, by the bits that n leaves free in its top word


class Action(IntEnum):
    FETCH = 0  # the host's operand of that number
    GIVE = 1  # the result's element of that number
    SUBMIT = 2  # the engine's command of that number
    COLLECT = 3
    INVERT = 4
    MULTIPLY = 5
    SELECT_EPHEMERAL = 6  # from now on, the selected slot is the command's other one
    REFRESH = 7  # on a hardened core, the spare replaces the slot's rows, even if it is locked


class Condition(IntEnum):
    ALWAYS = 0
    # The last move's result. No other condition comes straight from data.
    NEGATIVE = 1
    ZERO = 2
    # The parts.
    HOST_BUSY = 3
    MODULAR_BUSY = 4
    HASH_BUSY = 5
    ENGINE_STALLED = 6  # its rows cannot be written yet
    ENGINE_DONE = 7
    ENGINE_FAILED = 8
    ENGINE_POINT = 9  # no error, and not infinity
    POOL_READY = 10
    # The selected slot.
    EMPTY = 11
    LOCKED = 12
    MAY_SIGN = 13
    MAY_ECDH = 14
    MAY_MQV = 15
    MAY_EPHEMERAL = 16
    # The command's fields.
    NO_USES = 17
    ONE_PASS = 18  # its two slots are the same
    COFACTOR = 19
    HEDGED = 20
    SEEDED = 21
    HALF_FIELD = 22


class Kind(IntEnum):
    """As kind_e in kln_engine_pkg."""

    NOTHING = 0
    POINT = 1
    INFINITY = 2
    NUMBERS = 3


class Commit(IntEnum):
    """What FINISH does to the selected slot. The low two bits of the last four are an Origin."""

    NOTHING = 0
    LOCK = 1
    ERASE = 4
    LOADED = 5
    SEEDED = 6
    GENERATED = 7


# The fields of an instruction below its Op, highest first, with their bits.
MOVE_FIELDS = {
    "source": 4,
    "source_address": 10,
    "alu": 3,
    "other": 2,
    "other_address": 10,
    "target": 4,
    "target_address": 10,
    "descending": 1,
    "last": 7,  # one less than the number of words
}
CONTROL_FIELDS = {
    "action": 3,
    "argument": 4,
    "error": 4,
    "relay": 1,
    "kind": 2,
    "commit": 3,
    "negated": 1,
    "condition": 5,
    "destination": 10,
}
FIELD_BITS = sum(MOVE_FIELDS.values())
OP_BITS = 3
INSTRUCTION_BITS = OP_BITS + FIELD_BITS


@dataclass(frozen=True)
class Place:
    """A little-endian number in one of the units."""

    unit: Unit
    address: int = 0
    words: int = 1 << MOVE_FIELDS["last"]  # a unit without addresses takes any number of them
    name: str = ""

    def part(self, lowest: int, words: int) -> "Place":
        assert 0 <= lowest <= self.words - words, self
        name = f"{self.name}[{lowest}:]" if lowest else self.name
        return replace(self, address=self.address + lowest, words=words, name=name)

    def top(self, words: int) -> "Place":
        return self.part(self.words - words, words)

    def __str__(self) -> str:
        return self.name or self.unit.name


NOWHERE = Place(Unit.NONE)


@dataclass(frozen=True)
class Move:
    target: Place
    source: Place
    alu: Alu
    other: Place
    words: int
    descending: bool
    reveals: str = ""  # why the result is public, though it comes from a secret


@dataclass(frozen=True)
class Control:
    op: Op
    condition: Condition = Condition.ALWAYS
    negated: bool = False
    label: str = ""
    action: Action = Action.FETCH
    argument: int = 0
    error: Error = Error.NONE
    relay: bool = False  # finish with the engine's error
    kind: Kind = Kind.NOTHING
    commit: Commit = Commit.NOTHING
    secret: bool = False  # the operand that it fetches
    reveals: str = ""  # why the condition is public, though it comes from a secret


Instruction = Move | Control


@dataclass(frozen=True)
class Program:
    build: Build
    instructions: tuple[Instruction, ...]
    labels: dict[str, int]
    constants: tuple[int, ...]
    work_words: int

    def image(self) -> list[int]:
        return [self._encode(instruction) for instruction in self.instructions]

    def _encode(self, instruction: Instruction) -> int:
        if isinstance(instruction, Control):
            values = vars(instruction) | {"destination": self.labels.get(instruction.label, 0)}
            return instruction.op << FIELD_BITS | _packed(CONTROL_FIELDS, values)
        last = instruction.words - 1
        values = vars(instruction) | {"last": last}
        for role in ("source", "other", "target"):
            place = getattr(instruction, role)
            values[role] = place.unit
            values[f"{role}_address"] = place.address + last * instruction.descending
        return Op.MOVE << FIELD_BITS | _packed(MOVE_FIELDS, values)


def _packed(fields: dict[str, int], values: dict[str, int]) -> int:
    word = 0
    for name, bits in fields.items():
        assert 0 <= values[name] < 1 << bits, name
        word = word << bits | values[name]
    return word
