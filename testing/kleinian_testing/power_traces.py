"""Simulated power traces: for each cycle of a request, how many bits of the core's state toggle."""

import ctypes
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy
from kleinian_model.normal_basis import normal_basis
from numpy.typing import NDArray

from .open_model import OpenModel, Words, words_of
from .requests_of import random_point
from .state import Register

Samples = NDArray[numpy.int64]  # a row for each trace, and a column for each cycle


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
        return lambda: self.core.mul(secret, self.point, self.method)

    def results(self, secret: int, outcome: object) -> list[int]:
        curve = self.core.build.curve
        assert outcome == curve.multiply(secret, self.point)
        assert isinstance(outcome, tuple)
        x, y = outcome
        values = [x, y, curve.field.square(x) ^ y]  # the programs find x^2 + y before y
        if self.core.build.normal_basis:
            values += map(normal_basis(curve.field).from_polynomial, list(values))
        return values


class Recorder:
    """A trace runs from the call's first access to the cycle before the result is in a register."""

    def __init__(self, core: OpenModel, operation: Operation, rng: random.Random) -> None:
        self.core, self.operation = core, operation
        # A short value may also turn up earlier by chance, but not in every request.
        secrets = (rng.randrange(1, core.build.curve.order) for _ in range(8))
        self.cycles = max(map(self._cycles_before_result, secrets))

    def traces(self, secrets: Sequence[int], watched: Sequence[Register] = ()) -> Traces:
        copied = words_of(bit for register in watched for bit in self.core.bits[register])
        toggles = numpy.zeros((len(secrets), self.cycles), dtype=numpy.int64)
        values = {register: numpy.zeros_like(toggles) for register in watched}
        columns = {int(address) * 8: 1 + i for i, address in enumerate(copied[:, 0])}
        for trace, secret in enumerate(secrets):
            rows, _ = self._record(secret, self.cycles, copied)
            assert len(rows) == self.cycles, "a request was refused, or its time varies"
            toggles[trace] = rows[:, 0]
            for register, value in values.items():
                for i, bit in enumerate(self.core.bits[register]):
                    value[trace] |= (rows[:, columns[bit - bit % 64]] >> bit % 64 & 1).view(
                        int
                    ) << i
        return Traces(toggles, values)

    def _record(self, secret: int, cycles: int, copied: Words) -> tuple[Words, object]:
        call, outcomes = self.operation.prepare(secret), []
        while self.core.status()["busy"]:  # the wipe after the last request belongs to that one
            self.core.run(16)
        return self.core.record(lambda: outcomes.append(call()), cycles, copied), outcomes[0]

    def _cycles_before_result(self, secret: int) -> int:
        began = self.core.cycles()
        self._record(secret, 0, words_of([]))
        rows, outcome = self._record(secret, self.core.cycles() - began, self.core.state)
        length = self.core.build.curve.field.byte_length
        results = self.operation.results(secret, outcome)
        pattern = b"|".join(re.escape(value.to_bytes(length, "little")) for value in results)
        return next(i for i, row in enumerate(rows) if re.search(pattern, row[1:].tobytes()))
