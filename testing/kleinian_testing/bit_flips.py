"""Flips one bit of the core's state during a call, and sees what comes back.

Run as a program, it prints the table in docs/results/verification.md.
"""

import argparse
import ctypes
import random
from collections import Counter
from collections.abc import Callable
from fnmatch import fnmatchcase

from kleinian_model.curve import Affine, Point
from kleinian_model.key_commands import Origin
from kleinian_model.profiles import Build, make_build

from .bus_host import Status
from .key_reference import Key, Reference
from .key_requests import EVERY_USE, ecmqv, verify
from .open_model import Bit, OpenModel
from .requests_of import random_point
from .slot_calls import SlotCalls
from .state import Register

METHODS = ("ladder", "regular", "kleinian")
SLOT_CALLS = ("load", "public key", "sign", "ecdh", "ecmqv")

_ENGINE = "u_core.gen_engine.u_engine."
_FAP, _LANE = f"{_ENGINE}*u_fap.", "u_core.u_queue.gen_lane.u_lane."
_KEYS = "u_core.gen_keys.u_keys."

# A register is of the first kind that matches its name, and the last kind matches all.
DATAPATH = {
    "register file": [f"{_FAP}gen_bank.*"],
    "table of points": [f"{_FAP}gen_table.u_table.*", f"{_FAP}entry"],
    "multiplier": [f"{_FAP}u_multiplier.*"],
    "adder, accumulator, Frobenius": [
        f"{_FAP}gen_parallel.*",
        f"{_FAP}gen_table.u_dense.*",
        f"{_FAP}gen_frobenius.u_unit.value_o",
        f"{_ENGINE}u_transfer.gen_converted.u_converter.*",
    ],
}
BUS = "registers and bus port"
KINDS = DATAPATH | {
    "scalar store": [f"{_LANE}u_scalars.*"],
    "converter": [f"{_ENGINE}u_scalars.gen_converter.u_converter.*"],
    "table for G": [f"{_ENGINE}gen_base.*", f"{_ENGINE}u_scalars.gen_register.*"],
    "stored windows": [f"{_ENGINE}u_scalars.gen_converter.gen_windows.*"],
    "bit feeder, term issue, tally": [f"{_ENGINE}u_scalars.*"],
    "sequencer": [f"{_ENGINE}u_sequencer.*"],
    "other control": [f"{_ENGINE}*"],
    "operand and result stores": [f"{_LANE}*u_store.*"],
    "key slots": [f"{_KEYS}u_slots.*"],
    "key unit's numbers": [
        f"{_KEYS}u_{part}.*" for part in ("mover.gen_work", "hash", "modular", "pool")
    ],
    "key unit's lane": [f"{_KEYS}u_lane.*"],
    "key unit's control": [f"{_KEYS}*"],
    "queue": [f"u_core.u_queue.{part}" for part in ("gen_lane.*", "u_refusal.*", "[!u]*")],
    BUS: ["*"],  # with the queue's two ports, which carry an access through
}
OUTCOMES = (
    *("right", "refused", "wrong", "time-out"),
    *("next refused", "next wrong", "next time-out"),
    "stuck",  # after an abort, a third request has timed out too
)


def kind_of(register: Register) -> str:
    return next(
        kind
        for kind, patterns in KINDS.items()
        if any(fnmatchcase(register.name, pattern) for pattern in patterns)
    )


class Campaign(OpenModel):
    def __init__(self, build: Build) -> None:
        super().__init__(build)
        self.model.kln_model_ignore_contracts(self.context)
        self.rng = random.Random(1)
        curve = build.curve
        jobs = [(self.rng.randrange(curve.order), random_point(curve, self.rng)) for _ in range(16)]
        self.jobs = [(job, curve.multiply(*job)) for job in jobs]
        self.slot, self.key = SlotCalls(self, self.rng), self.rng.randrange(1, curve.order)
        self._multiples: dict[Affine, Point] = {}
        assert self.restart()

    def restart(self) -> bool:
        """Starts the driver anew, which aborts what the core holds."""
        if self.attach(max_polls=16) != Status.OK:
            return False
        self.blind_with(
            lambda _, out, size: bool(ctypes.memmove(out, self.rng.randbytes(size), size))
        )
        return True

    def bits_of(self, kind: str, chosen: Callable[[int], bool] = lambda _: True) -> list[Bit]:
        """`chosen` picks bits by their place in their register."""
        registers = [register for register in self.bits if kind_of(register) == kind]
        return [bit for r in registers for i, bit in enumerate(self.bits[r]) if chosen(i)]

    def calls(self) -> list[str]:
        methods = [method for method in METHODS if method in self.methods()]
        return methods + list(SLOT_CALLS) * bool(self.build.parameters.keys)

    def request(self, method: str) -> str:
        job, expected = self.rng.choice(self.jobs)
        if method in SLOT_CALLS:
            outcome, expected = self._slot_call(method, *job)
        else:
            outcome = self.mul(*job, method)
        if isinstance(outcome, Status):
            return "time-out" if outcome == Status.TIMEOUT else "refused"
        return "right" if outcome == expected else "wrong"

    def _slot_call(self, call: str, number: int, point: Affine) -> tuple[object, object]:
        """What it gives, and what would be right."""
        curve, public = self.build.curve, self._multiple(self.build.curve.generator)
        if call == "load":
            return self.slot.load(self.key), public
        if call == "public key":
            return self.slot.public_key(), public
        if call == "ecdh":
            return self.slot.ecdh(point), self._multiple(point)
        reference = Reference(self.build)
        if call == "ecmqv":
            reference.slots[0] = Key(self.key, Origin.LOADED, EVERY_USE)
            expected = reference.run(ecmqv(0, 0, point, curve.generator))
            return self.slot.ecmqv(point, curve.generator), (expected.x,)
        self.slot.fill_pool()
        signature = self.slot.sign(number)
        if isinstance(signature, Status) or reference.run(verify(public, number, *signature)).error:
            return signature, None
        return signature, signature

    def _multiple(self, point: Affine) -> Point:
        if point not in self._multiples:
            self._multiples[point] = self.build.curve.multiply(self.key, point)
        return self._multiples[point]

    def _begin_afresh(self, method: str) -> None:
        """A flip that has not shown yet must not be counted against a later one."""
        self.reset_after(0)
        self.run(1)
        assert self.restart()
        if method in SLOT_CALLS:
            assert self.request("load") == "right"

    def flips(
        self, method: str, kind: str, count: int, chosen: Callable[[int], bool] = lambda _: True
    ) -> Counter[str]:
        """Counts the outcomes of calls with a flip, and as "next ..." of the calls after them."""
        self.rng.seed(f"{method} {kind}")  # so that a row does not depend on those before it
        self._begin_afresh(method)
        began = self.cycles()
        assert self.request(method) == "right"
        cycles, bits = self.cycles() - began, self.bits_of(kind, chosen)
        outcomes: Counter[str] = Counter()
        for _ in range(count):
            self.flip_after(self.rng.randint(1, cycles), self.rng.choice(bits))
            first, following = self.request(method), self.request(method)
            outcomes.update([first, f"next {following}"])
            if following != "right" and (not self.restart() or self.request(method) == "time-out"):
                outcomes["stuck"] += 1
            self._begin_afresh(method)
        return outcomes

    def flips_of_every_kind(self, method: str, count: int) -> Counter[str]:
        kinds = filter(self.bits_of, KINDS)
        return sum((self.flips(method, kind, count) for kind in kinds), Counter())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("curve")
    parser.add_argument("profile")
    parser.add_argument("count", type=int, help="flips for each method and kind of register")
    parser.add_argument("--set", nargs="*", default=[], metavar="NAME=VALUE", help="overrides")
    parser.add_argument("--kind", action="append", choices=KINDS, help="only these rows")
    parser.add_argument("--call", action="append", choices=METHODS + SLOT_CALLS, help="likewise")
    options = parser.parse_args()
    overrides = dict(item.partition("=")[::2] for item in options.set)
    print(f"| method | registers | bits | {' | '.join(OUTCOMES)} |")
    print(f"|---|---|{'--:|' * (1 + len(OUTCOMES))}")
    with Campaign(make_build(options.curve, options.profile, overrides)) as campaign:
        for method in options.call or campaign.calls():
            for kind in filter(campaign.bits_of, options.kind or KINDS):
                outcomes = campaign.flips(method, kind, options.count)
                cells = [
                    method,
                    kind,
                    len(campaign.bits_of(kind)),
                    *map(outcomes.__getitem__, OUTCOMES),
                ]
                print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
