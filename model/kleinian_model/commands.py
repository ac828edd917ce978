"""What the core can be asked, and why it can refuse. The codes are part of the register map."""

from enum import IntEnum


class Command(IntEnum):
    LADDER = 1  # kP in constant time, by the Montgomery ladder
    KLEINIAN = 2  # kP for a public k, from its Kleinian expansion
    ROWS = 3  # kP for a public k, one row of the expansion at a time
    REGULAR = 4  # kP in constant time, from an expansion of fixed length
    ADD = 5  # P + Q
    DOUBLE_MUL = 6  # uP + vQ for public u and v
    DECOMPRESS = 7  # the point with x = P.x; P.y holds SEC 1's compression bit, as 0 or 1
    CHECK = 8  # P itself, if it passes the checks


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
