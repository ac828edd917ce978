"""Simulated power traces: for each cycle of a request, how many bits of the core's state toggle."""

import ctypes
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy
from kleinian_model.key_commands import POOL_WORDS
from kleinian_model.normal_basis import normal_basis
from numpy.typing import NDArray

from .bus_host import Status
from .key_bus import KeyBus
from .key_reference import Reference
from .key_requests import in_shares, load, rows, sign, verify
from .open_model import OpenModel, Words, words_of
from .requests_of import random_point
from .state import Register

Samples = NDArray[numpy.signedinteger]  # a row for each trace, and a column for each cycle


class Operation(Protocol):
    """Something that the core does with a secret number."""

    def prepare(self, secret: int) -> Callable[[], object]:
        """Does what comes before the trace, and gives the call that is traced."""

    def results(self, secret: int, outcome: object) -> list[int]:
        """Checks the outcome, and gives the values that hold it inside the core."""


@dataclass(frozen=True)
class Traces:
    toggles: Samples
    watched: dict[Register, Samples]  # the value of each register that was asked for


class Multiplication:
    """kP with one P for all traces, by the driver, which is given randomness for its blinding."""

    def __init__(self, core: OpenModel, rng: random.Random, method: str = "secret") -> None:
        self.core, self.method = core, method
        self.point = random_point(core.build.curve, rng)
        core.blind_with(lambda _, out, size: bool(ctypes.memmove(out, rng.randbytes(size), size)))

    def prepare(self, secret: int) -> Callable[[], object]:
        def multiply() -> object:
            outcome = self.core.mul(secret, self.point, self.method)
            assert not isinstance(outcome, Status), outcome
            return outcome

        return multiply

    def results(self, secret: int, outcome: object) -> list[int]:
        curve = self.core.build.curve
        assert outcome == curve.multiply(secret, self.point)
        assert isinstance(outcome, tuple)
        x, y = outcome
        values = [x, y, curve.field.square(x) ^ y]  # the programs find x^2 + y before y
        if self.core.build.normal_basis:
            values += map(normal_basis(curve.field).from_polynomial, list(values))
        return values


class Signing:
    """ECDSA of one digest, with a key that has just been loaded into a slot.

    The command goes to the registers, since the driver would first read the slot's public key.
    That is no secret, but would tell a fixed key from a random one.
    """

    def __init__(self, core: OpenModel, rng: random.Random) -> None:
        self.core, self.rng, self.bus = core, rng, KeyBus(core)
        self.digest = rng.randrange(core.build.curve.order)

    def prepare(self, secret: int) -> Callable[[], object]:
        build, rng = self.core.build, self.rng
        request = load(0, secret, operands=rows(q=(rng.randrange(1, build.curve.order), 0)))
        assert not self.bus.run(in_shares(build, request, rng) if build.hardened else request).error
        self.bus.fill_pool(rng.getrandbits(32 * POOL_WORDS))
        return self._sign

    def _sign(self) -> object:
        self.bus.submit(sign(0, self.digest, hedged=True))
        outcome = self.bus.collect()
        assert not outcome.error
        return outcome[2:]

    def results(self, secret: int, outcome: object) -> list[int]:
        assert isinstance(outcome, tuple)
        build = self.core.build
        public = build.curve.multiply(secret, build.curve.generator)
        assert not Reference(build).run(verify(public, self.digest, *outcome)).error
        return [outcome[1]]


class Recorder:
    """A trace runs from the call's first access to the cycle before the result is in a register."""

    def __init__(self, core: OpenModel, operation: Operation, rng: random.Random) -> None:
        self.core, self.operation = core, operation
        # A short value may also turn up earlier by chance, but not in every request.
        secrets = (rng.randrange(1, core.build.curve.order) for _ in range(8))
        self.cycles = max(map(self._cycles_before_result, secrets))

    def traces(self, secrets: Sequence[int], watched: Sequence[Register] = ()) -> Traces:
        copied = words_of(bit for register in watched for bit in self.core.bits[register])
        # A trace of `small` is long, and thousands of them have to fit in memory.
        toggles = numpy.zeros((len(secrets), self.cycles), dtype=numpy.int32)
        values = {
            register: numpy.zeros_like(toggles, numpy.min_scalar_type(-1 << register.width))
            for register in watched
        }
        columns = {int(address) * 8: 1 + i for i, address in enumerate(copied[:, 0])}
        for trace, secret in enumerate(secrets):
            recorded, _ = self._record(secret, self.cycles, copied)
            toggles[trace] = recorded[:, 0]
            for register, value in values.items():
                for i, bit in enumerate(self.core.bits[register]):
                    value[trace] |= (recorded[:, columns[bit - bit % 64]] >> bit % 64 & 1).view(
                        int
                    ) << i
        return Traces(toggles, values)

    def _record(self, secret: int, cycles: int, copied: Words) -> tuple[Words, object]:
        call, outcomes = self.operation.prepare(secret), []
        while self.core.status()["busy"]:  # the wipe after the last request belongs to that one
            self.core.run(16)
        end = self.core.cycles() + cycles

        def run() -> None:
            outcomes.append(call())
            self.core.run(
                max(0, end - self.core.cycles())
            )  # a plain core's signatures vary in time

        return self.core.record(run, cycles, copied), outcomes[0]

    def _cycles_before_result(self, secret: int) -> int:
        began = self.core.cycles()
        self._record(secret, 0, words_of([]))
        recorded, outcome = self._record(
            secret, 3 * (self.core.cycles() - began) // 2, self.core.state
        )
        length = self.core.build.curve.field.byte_length
        results = self.operation.results(secret, outcome)
        pattern = b"|".join(re.escape(value.to_bytes(length, "little")) for value in results)
        return next(i for i, row in enumerate(recorded) if re.search(pattern, row[1:].tobytes()))
