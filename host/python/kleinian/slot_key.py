"""A private key that stays in a core."""

from functools import cached_property
from typing import NoReturn

from ._native import CPoint, CSlotKey, Output, lib
from .engine import Engine
from .errors import KeyStaysInCore
from .keys import EllipticCurvePrivateKey, EllipticCurvePublicKey
from .named_curves import key_curve
from .slots import KeySlots


class SlotKey(EllipticCurvePrivateKey):
    """What a Device's `generate_key`, `import_key` and `open_key` return.

    It stands for one key, not for its slot: once that is emptied or refilled, a use raises
    SlotEmpty or SlotChanged. Whatever needs the private number raises KeyStaysInCore.
    """

    engine: KeySlots

    def __init__(self, core: KeySlots, handle: CSlotKey) -> None:
        self.curve, self.engine, self._handle = key_curve(core.curve), core, handle
        self.slot: int = handle.slot

    def on(self, engine: Engine) -> "SlotKey":
        if engine is not self.engine:
            self._refuse()
        return self

    def __repr__(self) -> str:
        return f"<SlotKey on {self.curve.name} in slot {self.slot}>"

    @property
    def _d(self) -> tuple[bytes, int]:  # type: ignore[override]  # only __init__ would set it
        self._refuse()

    @cached_property
    def _public_key(self) -> EllipticCurvePublicKey:
        """The core has computed it, so it needs no check, and outlives the connection."""
        point = self.curve._finite(self._handle.public_key)
        return EllipticCurvePublicKey._unchecked(self.curve, point, self.engine)

    def _refuse(self) -> NoReturn:
        raise KeyStaysInCore(f"this needs the private number, which never leaves slot {self.slot}")

    def _sign(self, out: Output, digest: bytes, hash_name: str, deterministic: bool) -> None:
        arguments = (*out.arguments, self._handle, digest, len(digest))
        if deterministic:
            self.engine._on_slot(self.slot, lib.slot_sign, *arguments)
        else:
            random = lib.system_random()
            self.engine._on_slot(self.slot, lib.slot_sign_randomized, *arguments, random)

    def _ecdh(self, out: Output, peer: CPoint, flags: int) -> None:
        self.engine._on_slot(self.slot, lib.slot_ecdh, *out.arguments, self._handle, peer, flags)

    def _ecmqv(self, out: Output, ephemeral: EllipticCurvePrivateKey, *peer: CPoint) -> None:
        own = (*out.arguments, self._handle)
        if isinstance(ephemeral, SlotKey):
            handle, slots = ephemeral.on(self.engine)._handle, f"{self.slot} or {ephemeral.slot}"
            self.engine._on_slot(slots, lib.slot_ecmqv, *own, handle, *peer, 0)
        else:
            self.engine._on_slot(self.slot, lib.slot_ecmqv_with_key, *own, *ephemeral._d, *peer, 0)
