"""The simulator's model of kln_fap: one multiplier's datapath, a word at a time.

Field elements are in polynomial basis. None stands for a value that the hardware leaves
undefined: it may flow through registers, but never into a test or a result.
"""

import random
from collections.abc import Mapping
from dataclasses import dataclass

from kleinian_model.base_table import window_points

from .compiler import Rom
from .compiler.flow import Register
from .compiler.operations import Units
from .isa import Column, Condition, Data, Image, Instruction, Load, Read, Source, Table
from .machine import IMAGE_LATENCY
from .term_model import TermIssue

Element = int | None


class HazardError(Exception):
    pass


@dataclass
class Surroundings:
    """What the control shows every datapath in a cycle."""

    cycle: int
    terms: TermIssue
    flag: bool | None  # None while a test is under way
    refused: bool
    operand: Element


def _add(a: Element, b: Element) -> Element:
    return None if a is None or b is None else a ^ b


class Datapath:
    def __init__(self, rom: Rom, number: int, registers: Mapping[Register, Element]):
        self.rom, self.machine, self.number = rom, rom.machine, number
        self.field = rom.machine.curve.field
        self.units = Units(rom.machine)
        self.masks = random.Random(0)
        self.registers = dict(registers)
        self.written_at: dict[Register, int] = {}
        # Each of these three by the cycle in which a value appears.
        self.products: dict[int, Element] = {}
        self.images: dict[int, Element] = {}
        self.entries: dict[int, Element] = {}
        self.factor: Element = None
        self.accumulator: Element = None
        self.adder_inputs: dict[int, Element] = {}
        self.multiplier_free = 0
        self.frobenius: list[Element] = [0] * len(self.machine.strides)
        self.frobenius_valid = [0] * len(self.machine.strides)
        self.before_squaring: list[dict[int, Element]] = [{} for _ in self.frobenius]
        self.tap: Element = 0  # of the latest word, as the next two
        self.sum: Element = 0
        self.writes: dict[Register, Element] = {}

    def execute(self, word: Instruction, around: Surroundings) -> None:
        self.around, self.cycle = around, around.cycle
        parallel = self.machine.parallel
        product = self.products.pop(self.cycle, None)
        if word.accumulate:
            product = _add(product, self.accumulator)
        self.tap = self.adder_inputs.pop(self.cycle, 0) if parallel else self._unit(0)
        self.sum = self.tap and self.field.square(self.tap, word.square)
        outputs = {
            Data.PRODUCT: product,
            Data.SUM: self.sum,
            Data.IMAGE: self.images.pop(self.cycle, None),
            Data.ZERO: 0,
            Data.ONE: 1,
        }
        ports = [self._read(port, read, outputs) for port, read in enumerate(word.reads)]

        self._multiply(word, *(ports[port] for port in self.units.multiplier_ports))
        self._square(word, self.sum if parallel else ports[0])
        self.adder_inputs = {self.cycle + 1: _add(ports[2], ports[3])}
        if word.keep:
            self.accumulator = product
        if word.image is Image.DENSE:
            squarings = -self.machine.dense_roots % self.field.m
            self.take_image(self.sum and self.field.square(self.sum, squarings))
        if word.lookup:
            arrival = self.cycle + self.machine.lookup_latency(word.lookup)
            if arrival in self.entries:
                raise HazardError("two entries arrive at once")
            self.entries[arrival] = self._entry(word.lookup, word.step, word.column)
        self._write(word, outputs)

    def take_image(self, image: Element) -> None:
        """Of the sum of this cycle, whose addends were read in the one before."""
        self.images[self.cycle - 1 + IMAGE_LATENCY] = image

    def _base_entry(self, step: int, column: Column) -> int:
        build = self.machine.build
        window = build.base_windows[self.number][step]
        index, negative = window.digit(self.around.terms.whole_scalar)
        x, y = window_points(build.curve, build.scalar_bits, window)[index]
        u = self.field.square(x) ^ y ^ x * negative
        return {Column.X: x, Column.U: u, Column.V: u ^ x}[column]

    def _entry(self, table: Table, step: int, column: Column) -> Element:
        if table is Table.BASE:
            return self._base_entry(step, column)
        if table is Table.RANDOM:
            return self.masks.getrandbits(self.field.m) | 1
        window = self.around.terms.window(step, self.number, self.around.refused)
        if self.machine.build.hardened and window.negative:
            window = window._replace(negative=False, b=window.b + self.machine.table_entries // 2)

        def cell(stored: Column) -> Element:
            entry = None if window.empty else window.b
            return self._stored(Register(*self.machine.table_cell(table, entry, stored)))

        if column not in (Column.U, Column.V):
            return cell(column)
        with_t = window.negative == (column is Column.U)
        return _add(cell(Column.U), cell(Column.T) if with_t else 0)

    def _unit(self, unit: int) -> Element:
        if self.cycle >= self.frobenius_valid[unit]:
            return self.frobenius[unit]
        return self.before_squaring[unit].get(self.cycle)

    def _stored(self, register: Register) -> Element:
        wait = self.machine.write_to_read(register.bank)
        if self.cycle < self.written_at.get(register, -wait) + wait:
            raise HazardError(f"{register} is read while it is written")
        return self.registers[register]

    def _holds(self, read: Read) -> bool:
        match read.condition:
            case Condition.SIGN:
                return self.around.terms.stages[read.stage].negative
            case Condition.LAST_BIT:
                return self.around.terms.last_bit
            case Condition.SECOND:
                return self.number == 1
            case Condition.FLAG:
                if self.around.flag is None:
                    raise HazardError("the flag is used before its test has ended")
                return self.around.flag
        return True

    def _read(self, port: int, read: Read, outputs: Mapping[Data, Element]) -> Element:
        if not read.source:
            return 0
        if not self.machine.can_read(port, read.source):
            raise HazardError(f"port {port} is not wired to {read.source.name}")
        fails = self._holds(read) == read.invert
        if fails and not read.twin:
            return 0
        match read.source:
            case Source.CONSTANT:
                return self.rom.constants[read.address]
            case Source.OPERAND:
                return self.around.operand
            case Source.ENTRY:
                return self.entries.get(self.cycle)
            case Source.PRODUCT | Source.SUM | Source.IMAGE:
                return outputs[Data[read.source.name]]
            case Source.FROBENIUS:
                return self._unit(self.machine.frobenius_unit(port) or 0)
        offset = self.around.terms.stages[read.stage].b * read.indexed
        return self._stored(Register(read.source is Source.BANK1, (read.address + offset) ^ fails))

    def _write(self, word: Instruction, outputs: Mapping[Data, Element]) -> None:
        self.writes = {}
        for bank, write in enumerate(word.writes):
            term = self.around.terms.stages[write.stage]
            if write.data and (term.valid or not write.guarded):
                register = Register(bank, write.address + term.b * write.indexed)
                self.registers[register] = self.writes[register] = outputs[write.data]
                self.written_at[register] = self.cycle

    def _multiply(self, word: Instruction, a: Element, b: Element) -> None:
        if (word.load_factor or word.multiply) and self.cycle < self.multiplier_free:
            raise HazardError("the multiplier is busy")
        if word.load_factor:
            self.factor = a
        if word.multiply:
            a, self.factor = self.factor, None
            product = None if a is None or b is None else self.field.mul(a, b)
            self.products[self.cycle + self.machine.product_latency] = product
            self.multiplier_free = self.cycle + self.machine.product_interval

    def _square(self, word: Instruction, given: Element) -> None:
        for unit, valid in enumerate(self.frobenius_valid):
            order = word.frobenius[unit]
            amount = self.around.terms.stages[order.stage].gap if order.by_gap else order.amount
            if not (order.load or order.amount or order.by_gap):
                continue
            if self.cycle + (not order.load) < valid:
                raise HazardError(f"Frobenius unit {unit} is busy")
            value = given if order.load is Load.SET else self.frobenius[unit]
            if order.load is Load.ADD:
                value = _add(value, given)
            self.before_squaring[unit] = {self.cycle + 1: value}
            self.frobenius[unit] = value and self.field.square(value, amount)
            self.frobenius_valid[unit] = (
                self.cycle + 1 + self.machine.frobenius_cycles(unit, amount)
            )
