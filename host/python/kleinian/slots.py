"""A core's key slots, which hold private keys that the host cannot read."""

import ctypes
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._native import CSlotKey, CSlots, lib
from .curve import Curve
from .engine import Engine
from .errors import InputError, SlotError, Unsupported, require_type

if TYPE_CHECKING:
    from .keys import EllipticCurvePrivateKey
    from .slot_key import SlotKey

USES = {
    "sign": _native.SLOT_SIGN,
    "ecdh": _native.SLOT_ECDH,
    "ecmqv": _native.SLOT_ECMQV,
    "ephemeral": _native.SLOT_EPHEMERAL,
}
LONG_TERM = ("sign", "ecdh", "ecmqv")
_ORIGINS = {
    _native.SLOT_EMPTY: None,
    _native.SLOT_LOADED: "loaded",
    _native.SLOT_SEEDED: "seeded",
    _native.SLOT_GENERATED: "generated",
}


class Slot(NamedTuple):
    number: int
    origin: str | None  # "generated", "seeded" by the host, "loaded", or None if it is empty
    uses: tuple[str, ...]
    locked: bool


class KeySlots(Engine):
    """The part of a Device that a core built with `keys=N` serves. A reset empties every slot."""

    curve: Curve

    def slots(self) -> list[Slot]:
        """What each slot holds now. A core without slots gives an empty list."""
        found = self._describe_slots()
        return [
            Slot(number, _ORIGINS[state.origin], _use_names(state.uses), state.locked)
            for number, state in enumerate(found.slot[: found.count])
        ]

    def has_entropy(self) -> bool:
        """Whether the core could generate a key now, without a seed from the host."""
        return bool(self._describe_slots().has_entropy)

    def generate_key(
        self,
        slot: int,
        *,
        uses: Iterable[str] | str = LONG_TERM,
        lock: bool = False,
        host_seed: bool = False,
    ) -> "SlotKey":
        """Has the core draw a key, which replaces the slot's unless that is locked.

        A core without entropy raises NoEntropy, unless `host_seed` allows it to take the
        operating system's. Whoever sees those bits can then compute the key.
        """
        seed = lib.system_random() if host_seed else None
        return self._slot_key(lib.slot_generate, slot, _use_bits(uses, lock), seed)

    def import_key(
        self,
        private_key: "EllipticCurvePrivateKey",
        slot: int,
        *,
        uses: Iterable[str] | str = LONG_TERM,
        lock: bool = False,
    ) -> "SlotKey":
        """Sends a key to the core, where it replaces the slot's unless that is locked."""
        from .keys import own_private_key

        key = own_private_key(private_key)
        self._require_curve(key.curve)
        return self._slot_key(lib.slot_load, slot, _use_bits(uses, lock), *key._d)

    def open_key(self, slot: int) -> "SlotKey":
        """The key that the slot holds now."""
        return self._slot_key(lib.slot_open, slot)

    def erase_key(self, slot: int) -> None:
        self._on_slot(slot, lib.slot_erase, _number(slot))

    def lock_key(self, slot: int) -> None:
        """Until the core is reset, the key can be used but neither replaced nor erased."""
        self._on_slot(slot, lib.slot_lock, _number(slot))

    def _describe_slots(self) -> CSlots:
        found = CSlots()
        self._run(lambda engine, _: lib.slots_describe(engine, found), self.curve)
        return found

    def _slot_key(self, function: Any, slot: int, *arguments: object) -> "SlotKey":
        from .slot_key import SlotKey  # `import kleinian` loads no key formats

        handle = CSlotKey()
        self._on_slot(slot, function, handle, _number(slot), *arguments)
        return SlotKey(self, handle)

    def _on_slot(self, slot: int | str, function: Any, *arguments: object) -> None:
        """A call whose refusal names the slot."""
        try:
            self._run(function, self.curve, *arguments)
        except SlotError as error:
            raise type(error)(f"slot {slot}: {error}") from None


def _number(slot: int) -> int:
    """ctypes would wrap a number that does not fit around to that of another slot."""
    require_type(slot, int, "slot")
    return slot if ctypes.c_uint(slot).value == slot else _native.MAX_SLOTS


def _use_bits(uses: Iterable[str] | str, lock: bool) -> int:
    names = {uses} if isinstance(uses, str) else set(uses)
    if unknown := names - USES.keys():
        raise Unsupported(f"unknown use {unknown.pop()!r}; the uses are {', '.join(USES)}")
    if not names:
        raise InputError("a key needs at least one use")
    return sum(USES[name] for name in names) | (_native.SLOT_LOCK if lock else 0)


def _use_names(bits: int) -> tuple[str, ...]:
    return tuple(name for name, bit in USES.items() if bits & bit)
