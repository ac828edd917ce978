"""Machine operations: for each, when it reads, what it occupies and what it sets in the words."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..formula import GAP, Lookup, When
from ..isa import Column, Data, Image, Load, Source, Table, Transfer
from ..machine import IMAGE_LATENCY, PRODUCT_BANK, SUM_BANK, Machine
from .flow import Register


@dataclass(eq=False)
class Datum:
    """A field element, and where a port finds it."""

    source: Source
    number: int = 0  # of the bank, constant, operand or Frobenius unit
    producer: Operation | None = None
    ready: int = 0  # cycles after the start of its producer
    data: Data = Data.NONE  # the output on which it appears in that cycle
    home: Register | None = None  # set where it belongs to a variable
    guarded: bool = False
    lookup: Lookup | None = None  # each read of an entry looks it up anew

    @property
    def banked(self) -> bool:
        return self.source in (Source.BANK0, Source.BANK1)


def banked(bank: int, **details: Any) -> Datum:
    return Datum((Source.BANK0, Source.BANK1)[bank], bank, **details)


class Input(NamedTuple):
    datum: Datum
    when: When | None = None


class Access(NamedTuple):
    offset: int
    port: int
    datum: Datum
    when: When | None


class Use(NamedTuple):
    resource: str
    offset: int
    cycles: int = 1


class Setting(NamedTuple):
    offset: int
    values: dict[str, Any]
    unit: int | None = None  # the Frobenius unit that the values are for


class Put(NamedTuple):
    """A write that no later operation of the block reads."""

    offset: int
    register: Register
    data: Data


@dataclass(eq=False)
class Operation:
    reads: list[Access] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    results: list[Datum] = field(default_factory=list)
    puts: list[Put] = field(default_factory=list)
    earliest: int = 0
    after: list[tuple[Operation, int]] = field(default_factory=list)  # and by how many cycles
    duration: int = 1  # until the block may end
    phase: str = ""
    commutes: bool = False  # its two reads may change places

    def set(self, offset: int, unit: int | None = None, **values: Any) -> None:
        self.settings.append(Setting(offset, values, unit))
        self.duration = max(self.duration, offset + 1)

    def use(self, resource: str, offset: int, cycles: int = 1) -> None:
        self.uses.append(Use(resource, offset, cycles))
        self.duration = max(self.duration, offset + cycles)

    def predecessors(self) -> list[tuple[Operation, int]]:
        """Each with the least number of cycles from its start to this one's."""
        return self.after + [
            (read.datum.producer, read.datum.ready - read.offset)
            for read in self.reads
            if read.datum.producer
        ]

    def depends_on(self, other: Operation) -> bool:
        seen, pending = {self}, [self]
        while pending and other not in seen:
            fresh = {operation for operation, _ in pending.pop().predecessors()} - seen
            seen |= fresh
            pending += fresh
        return other in seen


@dataclass(frozen=True)
class Units:
    """Builds operations for one machine. Inputs come in the order of the unit's ports."""

    machine: Machine

    @property
    def multiplier_ports(self) -> tuple[int, int]:
        return (0, 1) if self.machine.parallel else (0, 0)

    @property
    def adder_ports(self) -> tuple[int, int]:
        return (2, 3) if self.machine.parallel else (0, 0)

    def reaches(self, port: int, datum: Datum) -> bool:
        if datum.source is Source.FROBENIUS:
            return self.machine.frobenius_unit(port) == datum.number
        return self.machine.can_read(port, datum.source)

    def multiply(self, operation: Operation, a: Datum, b: Datum) -> Datum:
        """Adds a product to the operation, straight behind any that it has."""
        machine = self.machine
        first = len(operation.results) * machine.product_interval
        start = first if machine.parallel else first + 1
        self._read(operation, first, self.multiplier_ports[0], Input(a))
        self._read(operation, start, self.multiplier_ports[1], Input(b))
        operation.commutes = not (machine.parallel or a.lookup or b.lookup)
        operation.set(first, load_factor=True)
        operation.set(start, multiply=True)
        operation.use("multiplier", first, start - first + machine.product_interval)
        return self._result(operation, PRODUCT_BANK, Data.PRODUCT, start + machine.product_latency)

    def add(self, operation: Operation, inputs: list[Input | None], squarings: int = 0) -> int:
        """Forms (a + b)^(2^squarings) on the sum output, and returns the cycle it is there."""
        if self.machine.parallel:
            for port, given in zip(self.adder_ports, inputs, strict=True):
                if given:
                    self._read(operation, 0, port, given)
            operation.use("adder", 0)
            operation.set(1, square=bool(squarings))
            return 1
        present = [given for given in inputs if given]
        for offset, given in enumerate(present):
            self._read(operation, offset, 0, given)
            operation.set(offset, unit=0, load=Load.ADD if offset else Load.SET)
        operation.commutes = len(present) == 2 and all(given.datum.banked for given in present)
        ready = self._square(operation, 0, len(present) - 1, squarings)
        operation.use("adder", 0, ready)
        return ready

    def sum(self, operation: Operation, inputs: list[Input | None], squarings: int) -> Datum:
        return self._result(operation, SUM_BANK, Data.SUM, self.add(operation, inputs, squarings))

    def image(
        self, operation: Operation, inputs: list[Input | None], squarings: int, kind: Image
    ) -> Datum:
        """Of (a + b)^(2^squarings)."""
        operation.set(self.add(operation, inputs, squarings), image=kind)
        return self._result(operation, SUM_BANK, Data.IMAGE, IMAGE_LATENCY)

    def put(self, operation: Operation, offset: int, register: Register, data: Data) -> None:
        operation.puts.append(Put(offset, register, data))
        self._write(operation, register.bank, offset)

    def frobenius(
        self, operation: Operation, unit: int, inputs: list[Input | None] | None, squarings: int
    ) -> Datum:
        """Squares a sum, or what the unit holds already. The result stays in the unit."""
        offset = 0
        if inputs:
            # The adder's own squaring is free, and may save the unit a cycle.
            cycles = self.machine.frobenius_cycles
            ahead = int(squarings > 0 and cycles(unit, squarings - 1) < cycles(unit, squarings))
            offset, squarings = self.add(operation, inputs, ahead), squarings - ahead
            operation.set(offset, unit, load=Load.SET)
        ready = self._square(operation, unit, offset, squarings)
        operation.use(f"frobenius{unit}", offset, max(1, ready - offset - 1))
        operation.duration = ready
        operation.results.append(Datum(Source.FROBENIUS, unit, operation, ready))
        return operation.results[-1]

    def _square(self, operation: Operation, unit: int, offset: int, squarings: int) -> int:
        if squarings == GAP:
            operation.set(offset, unit, by_gap=True)
            return offset + 1 + self.machine.gap_cycles(unit)
        operation.set(offset, unit, amount=squarings)
        return offset + 1 + self.machine.frobenius_cycles(unit, squarings)

    def _read(self, operation: Operation, offset: int, port: int, given: Input) -> None:
        operation.reads.append(Access(offset, port, *given))
        operation.use(f"port{port}", offset)
        if given.datum.source is Source.OPERAND:
            latency = self.machine.transfer_latency
            operation.set(offset - latency, transfer=Transfer.FETCH, slot=given.datum.number)
            operation.use("transfer", offset - latency, latency)
        if lookup := given.datum.lookup:
            table, step, column = lookup
            asked = offset - self.machine.lookup_latency(table)
            operation.set(asked, lookup=table, step=step, column=column)
            operation.use("lookup", asked)
            operation.use("entry", offset)
            if self.machine.build.hardened:
                # One coordinate twice running would show whether two windows are equal.
                for cell in (Column.T, Column.U) if column is Column.V else (column,):
                    operation.use(f"column{cell}", asked, 2)
            if table in (Table.MAIN, Table.SPARE):
                operation.earliest = max(operation.earliest, self.machine.step_due(step) - asked)

    def _write(self, operation: Operation, bank: int, offset: int) -> None:
        operation.use(f"bank{bank}", offset)
        operation.duration = max(operation.duration, offset + self.machine.write_to_read(bank))

    def _result(self, operation: Operation, bank: int, data: Data, ready: int) -> Datum:
        bank = self.machine.bank(bank)
        self._write(operation, bank, ready)
        operation.results.append(banked(bank, producer=operation, ready=ready, data=data))
        return operation.results[-1]
