"""The table of commands: what the core can be asked, and why it can refuse.

The compiler, the RTL's packages, the driver, the proofs and the manual all read it. The codes are
part of the register map.
"""

from enum import Enum, IntEnum
from typing import NamedTuple, Self


class Error(IntEnum):
    NONE = 0
    RANGE = 1  # a coordinate has more than m bits
    OFF_CURVE = 2
    SUBGROUP = 3  # on the curve, but not of order n
    FAULT = 4  # the result failed its own check
    COMMAND = 5  # unknown, or not in this build
    QUEUE_FULL = 6
    ABORTED = 7
    ADDRESS = 8  # an access outside the map
    # The rest come from the commands of key_commands.py, and ENTROPY from a hardened core too.
    EMPTY = 9  # the slot has no key
    LOCKED = 10
    USE = 11  # the slot's key may not do this, or a new key could do nothing
    KEY = 12  # not 0 < d < n
    SIGNATURE_RANGE = 13  # not 0 < r < n, or not 0 < s < n
    ENTROPY = 14
    SIGNATURE = 15  # it is wrong


class Operand(IntEnum):
    """The field elements of a request."""

    PX = 0
    PY = 1
    QX = 2
    QY = 3
    BLIND = 4  # randomness for the projective coordinates; 0 for none


class ScalarMode(IntEnum):
    """The form in which a program takes its scalars."""

    BITS = 0
    EXPANSION = 1
    REGULAR = 2


class Result(IntEnum):
    """The field elements of a result."""

    X = 0
    Y = 1


class Builds(Enum):
    """Which builds have a command."""

    ALL = "all"
    CONVERTER = "with a converter"
    NORMAL_BASIS = "with a converter and a normal basis"
    WINDOW = "with the recoder window, fixed or odd"
    TABLE = "with a table for G"


class Method(NamedTuple):
    """A command that the C API offers by name."""

    name: str
    rank: int  # the driver takes the lowest that fits a call, so the fastest has 0


_P, _Q = (Operand.PX, Operand.PY), (Operand.QX, Operand.QY)


class Row(NamedTuple):
    code: int
    gives: str  # in the manual's words
    operands: tuple[Operand, ...] = _P
    scalars: tuple[ScalarMode, ...] = ()  # a build without a converter takes each as BITS
    results: tuple[Result, ...] = (Result.X, Result.Y)
    secret: bool = False  # the compiler and the proofs hold its program to constant time
    method: Method | None = None
    builds: Builds = Builds.ALL


class Command(IntEnum):
    _row: Row

    def __new__(cls, *columns: object) -> Self:
        row = Row._make(columns)
        command = int.__new__(cls, row.code)
        command._value_ = row.code
        vars(command)["_row"] = row
        return command

    @property
    def row(self) -> Row:
        return self._row

    LADDER = Row(
        1,
        "uP, by the Montgomery ladder",
        operands=(*_P, Operand.BLIND),
        scalars=(ScalarMode.BITS,),
        secret=True,
        method=Method("ladder", rank=3),
    )
    KLEINIAN = Row(
        2,
        "uP, from the Kleinian expansion of u",
        scalars=(ScalarMode.EXPANSION,),
        method=Method("kleinian", rank=1),
        builds=Builds.CONVERTER,
    )
    ROWS = Row(
        3,
        "uP, from the same terms, sorted by b",
        scalars=(ScalarMode.EXPANSION,),
        method=Method("rows", rank=4),
        builds=Builds.NORMAL_BASIS,
    )
    REGULAR = Row(
        4,
        "uP, from an expansion of fixed length",
        operands=(*_P, Operand.BLIND),
        scalars=(ScalarMode.REGULAR,),
        secret=True,
        method=Method("regular", rank=2),
        builds=Builds.WINDOW,
    )
    ADD = Row(5, "P + Q", operands=(*_P, *_Q))
    DOUBLE_MUL = Row(
        6,
        "uP + vQ",
        operands=(*_P, *_Q),
        scalars=(ScalarMode.EXPANSION, ScalarMode.EXPANSION),
        method=Method("double", rank=5),
    )
    DECOMPRESS = Row(7, "the point with x = PX; PY holds SEC 1's compression bit, as 0 or 1")
    CHECK = Row(8, "P itself, if it passes the checks")
    BASE_MUL = Row(
        9,
        "uG, from the table for G",
        operands=(Operand.BLIND,),
        scalars=(ScalarMode.BITS,),
        secret=True,
        method=Method("table", rank=0),
        builds=Builds.TABLE,
    )
    BASE_DOUBLE_MUL = Row(
        10,
        "uG + vP, with uG from that table",
        scalars=(ScalarMode.BITS, ScalarMode.EXPANSION),
        builds=Builds.TABLE,
    )
