"""The commands of a build with key slots, and what a slot says about its key.

The key unit runs these, not the engine. The codes are part of the register map.
"""

from enum import IntEnum, IntFlag
from typing import NamedTuple

MOST_KEYS = 16
FIRST_CODE = 16  # bit c of the register KEYS stands for the code FIRST_CODE + c
POOL_WORDS = 8  # from the entropy port, for one key or one hedged signature


class KeyCommand(IntEnum):
    GENERATE = FIRST_CODE
    LOAD = 17
    ERASE = 18
    LOCK = 19
    PUBLIC_KEY = 20
    SIGN = 21
    VERIFY = 22
    ECDH = 23
    ECMQV = 24


class Use(IntFlag):
    """What a slot's key may do. It is fixed when the key is made."""

    SIGN = 1
    ECDH = 2
    MQV = 4  # as the static key
    EPHEMERAL = 8  # as the ephemeral key of one ECMQV


class Origin(IntEnum):
    """Where a slot's key came from."""

    EMPTY = 0
    LOADED = 1
    SEEDED = 2  # derived from the host's seed alone, so the host could know it
    GENERATED = 3  # with a full pool from the entropy port


class Summary(NamedTuple):
    """A command in the manual's words."""

    fields: str  # of the register COMMAND
    rows: str
    gives: str


SUMMARIES = {
    KeyCommand.GENERATE: Summary(
        "slot, uses, lock, seeded", "QX: a seed; BLIND", "the public key of a new key"
    ),
    KeyCommand.LOAD: Summary("slot, uses, lock", "U: the key; BLIND", "its public key"),
    KeyCommand.ERASE: Summary("slot", "", "nothing"),
    KeyCommand.LOCK: Summary("slot", "", "nothing"),
    KeyCommand.PUBLIC_KEY: Summary("slot", "", "the slot's public key"),
    KeyCommand.SIGN: Summary(
        "slot, hedged", "U: the digest; QX: a seed; BLIND", "r in X, and s in Y"
    ),
    KeyCommand.VERIFY: Summary(
        "", "U: the digest; PX, PY: the public key; QX: r; QY: s", "r in X, if it is right"
    ),
    KeyCommand.ECDH: Summary("slot, cofactor", "PX, PY: the peer's key; BLIND", "the shared point"),
    KeyCommand.ECMQV: Summary(
        "slot, ephemeral, half_field",
        "PX, PY: the peer's static key; QX, QY: its ephemeral key; BLIND",
        "the shared point",
    ),
}
