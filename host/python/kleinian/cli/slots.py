"""`kleinian slot`, and the keys that `slot:N` names."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ..curve import Curve
from ..device import Device
from ..engine import Engine
from ..errors import InputError, NoEntropy, SlotEmpty
from ..slot_key import SlotKey
from ..slots import LONG_TERM, Slot
from . import keyfiles
from .console import UsageError, complain, print_table
from .engines import chosen_curve, open_engine

_FRESH_CORE = "--device sim starts a new core for each command; `kleinian serve` keeps one running"


class KeyInSlot(NamedTuple):
    """Stands in for a key from a file until the command has opened its engine."""

    args: Namespace
    slot: int
    curve: Curve

    def on(self, engine: Engine) -> SlotKey:
        with _explaining_empty_slots(self.args):
            return _core(self.args, engine).open_key(self.slot)


def key_in_slot(args: Namespace, name: str, curve: Curve | None = None) -> KeyInSlot | None:
    """None for the name of a file."""
    if (slot := keyfiles.named_slot(args, name)) is None:
        return None
    with _open_core(args, curve) as core:
        return KeyInSlot(args, slot, core.curve)


def list_slots(args: Namespace) -> None:
    with _open_core(args) as core:
        rows = [(slot, _public_hex(core, slot)) for slot in core.slots()]
    if args.json:
        for slot, public in rows:
            facts = {"slot": slot.number, "origin": slot.origin, "uses": slot.uses}
            print(json.dumps(facts | {"locked": slot.locked, "public_key": public}))
        return
    table = [["slot", "origin", "uses", "locked", "public key"]]
    for slot, public in rows:
        locked = ("yes" if slot.locked else "no") if public else ""
        row = [str(slot.number), slot.origin or "empty", ",".join(slot.uses), locked, public or ""]
        table.append(row)
    print_table(table)


def generate(args: Namespace) -> None:
    keyfiles.check_options(args, [args.format])
    with _open_core(args) as core:
        _prepare(args, core)
        try:
            key = core.generate_key(
                args.slot, uses=args.use or LONG_TERM, lock=args.lock, host_seed=args.host_seed
            )
        except NoEntropy as error:
            raise NoEntropy(error.args[0], "--host-seed") from None
        _finish(args, key)


def load(args: Namespace) -> None:
    keyfiles.check_options(args, [args.format, args.key_format])
    private_key = keyfiles.read_private_key(args)
    with _open_core(args, private_key.curve) as core:
        _prepare(args, core)
        key = core.import_key(private_key, args.slot, uses=args.use or LONG_TERM, lock=args.lock)
        _finish(args, key)


def erase(args: Namespace) -> None:
    with _open_core(args) as core:
        core.erase_key(args.slot)


def lock(args: Namespace) -> None:
    with _open_core(args) as core, _explaining_empty_slots(args):
        core.lock_key(args.slot)


def _prepare(args: Namespace, core: Device) -> None:
    """Whatever can refuse the command does so before the slot changes."""
    keyfiles.check_public_output(args, core.curve)
    unlocked_keys = [slot.number for slot in core.slots() if slot.origin and not slot.locked]
    if args.slot in unlocked_keys and not args.replace:
        raise InputError(f"slot {args.slot} holds a key; --replace destroys it")


def _finish(args: Namespace, key: SlotKey) -> None:
    keyfiles.write_public_key(args, key.public_key())
    if args.device == "sim":
        complain(f"the key ends with this command: {_FRESH_CORE}")


def _public_hex(core: Device, slot: Slot) -> str | None:
    if not slot.origin:
        return None
    return core.curve.encode_point(core.open_key(slot.number).public_key().point, True).hex()


@contextmanager
def _open_core(args: Namespace, curve: Curve | None = None) -> Iterator[Device]:
    with open_engine(args, curve or chosen_curve(args)) as engine:
        yield _core(args, engine)


def _core(args: Namespace, engine: Engine) -> Device:
    if not isinstance(engine, Device):
        raise UsageError("key slots are in a core; name one with --device")
    if not engine.slots():
        remedy = "add --set keys=4" if args.device == "sim" else "it was built without keys=N"
        raise UsageError(f"the core has no key slots; {remedy}")
    return engine


@contextmanager
def _explaining_empty_slots(args: Namespace) -> Iterator[None]:
    try:
        yield
    except SlotEmpty as error:
        raise SlotEmpty(f"{error}: {_FRESH_CORE}" if args.device == "sim" else error) from None
