"""Runs a key program, an instruction at a time, with the affine reference as its engine.

It models what each instruction does, down to the steps of the modular unit, but not its cycles.
The word of the command, which a hardened core's seal begins with, is here its code alone.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kleinian_model.commands import Command, Error, Operand
from kleinian_model.curve import Point
from kleinian_model.key_commands import FIRST_CODE, KeyCommand, Origin, Use
from kleinian_model.seals import seals

from . import sha256
from .isa import (
    ROW,
    SCALAR_ROW,
    Action,
    Alu,
    Commit,
    Condition,
    Control,
    Kind,
    Move,
    Op,
    Place,
    Program,
    Unit,
)
from .modular import sizes

Words = dict[int, int]


class Request(NamedTuple):
    """A key command, with the fields of the register COMMAND and the rows that it takes."""

    code: KeyCommand
    slot: int = 0
    ephemeral: int = 0
    uses: int = 0
    lock: bool = False
    cofactor: bool = False
    hedged: bool = False
    seeded: bool = False
    half_field: bool = False
    u: int = 0
    operands: Mapping[Operand, int] = {}


class Outcome(NamedTuple):
    error: Error = Error.NONE
    kind: Kind = Kind.NOTHING
    x: int = 0
    y: int = 0


@dataclass
class Slot:
    origin: Origin = Origin.EMPTY
    uses: int = 0
    locked: bool = False
    words: Words = field(default_factory=lambda: defaultdict(int))


class KeyUnit:
    """What outlasts a command: the slots and the pool."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.slots = [Slot() for _ in range(program.build.parameters.keys)]
        self.pool: int | None = None

    def run(self, request: Request, watch: "Callable[[Run], None] | None" = None) -> Outcome:
        """`watch` is called before each instruction."""
        run = Run(self, request)
        while run.outcome is None:
            if watch:
                watch(run)
            run.step()
        return run.outcome


class Run:
    def __init__(self, unit: KeyUnit, request: Request) -> None:
        self.unit, self.request, self.program = unit, request, unit.program
        self.curve, self.sizes = unit.program.build.curve, sizes(unit.program.build)
        self.pc, self.selected = 0, request.slot
        self.stack: list[int] = []
        self.outcome: Outcome | None = None
        self.negative = self.zero = False
        self.work: Words = defaultdict(int)
        self.spare: Words = defaultdict(int)
        self.engine_rows: Words = defaultdict(int)
        self.engine_result: Point | Error = None
        self.registers: dict[Unit, int] = defaultdict(int, {Unit.SCALAR: request.u})
        self.registers[Unit.COMMAND] = request.code
        self.message_words = 0
        self.elements = [0, 0]
        self.given = [0, 0]  # the sum of each element's copies
        self.sealed: list[int] = []

    def step(self) -> None:
        instruction = self.program.instructions[self.pc]
        self.pc += 1
        if isinstance(instruction, Move):
            self._move(instruction)
        else:
            self._control(instruction)

    # ---- Moves

    def _move(self, move: Move) -> None:
        a, b = self._read(move.source, move.words), self._read(move.other, move.words)
        bits = 32 * move.words
        value = {
            Alu.XOR: a ^ b,
            Alu.AND: a & b,
            Alu.ADD: a + b,
            Alu.SUBTRACT: a - b,
            Alu.ADD_IF_NEGATIVE: a + b * self.negative,
            Alu.ADD_WORDS: sum(((a >> i) + (b >> i)) % 2**32 << i for i in range(0, bits, 32)),
            Alu.SHIFT_BYTE: a << 8,
            Alu.SHIFT_SPARE: a >> self.sizes.spare_bits,
        }[move.alu] % 2**bits
        self.negative, self.zero = (
            bool(value >> (31 if move.descending else bits - 1) & 1),
            not value,
        )
        self._write(move.target, move.words, value)

    def _read(self, place: Place, words: int) -> int:
        match place.unit:
            case Unit.WORK:
                return _number(self.work, place.address, words)
            case Unit.CONSTANT:
                return _number(dict(enumerate(self.program.constants)), place.address, words)
            case Unit.SLOT:
                return _number(self.unit.slots[self.selected].words, place.address, words)
            case Unit.ENGINE:
                assert isinstance(self.engine_result, tuple)
                return self.engine_result[place.address // ROW]
            case Unit.POOL:
                pool, self.unit.pool = self.unit.pool, None
                assert pool is not None
                return pool
            case Unit.SEAL:
                (command, *scalars), self.sealed = self.sealed, []
                return self._seal(command, scalars)
        return self.registers.pop(place.unit, 0) & (1 << 32 * words) - 1

    def _write(self, place: Place, words: int, value: int) -> None:
        memories = {Unit.WORK: self.work, Unit.SLOT: self.spare, Unit.ENGINE: self.engine_rows}
        if place.unit in memories:
            for i in range(words):
                memories[place.unit][place.address + i] = value >> 32 * i & 0xFFFFFFFF
        elif place.unit == Unit.MESSAGE:
            self.registers[Unit.MESSAGE] = self.registers[Unit.MESSAGE] << 32 * words | value
            self.message_words += words
            if self.message_words == 16:
                block, self.message_words = self.registers.pop(Unit.MESSAGE), 0
                self.registers[Unit.HASH] = sha256.rounds(self.registers[Unit.HASH], block)
        elif place.unit == Unit.SEAL:
            self.sealed.append(value)
        elif place.unit != Unit.NONE:
            self.registers[place.unit] = value

    def _seal(self, command: int, scalars: list[int]) -> int:
        return seals(self.curve).of_request(command, scalars, self.program.build.scalar_bits)

    # ---- Control

    def _control(self, control: Control) -> None:
        destination = self.program.labels.get(control.label, 0)
        match control.op:
            case Op.ACT:
                self._act(control.action, control.argument)
            case Op.JUMP if self._holds(control.condition) != control.negated:
                self.pc = destination
            case Op.CALL:
                self.stack.append(self.pc)
                self.pc = destination
            case Op.RETURN:
                self.pc = self.stack.pop()
            case Op.DISPATCH:
                self.pc = destination + self.request.code - FIRST_CODE
            case Op.FINISH if control.relay:
                assert isinstance(self.engine_result, Error)
                self.outcome = Outcome(self.engine_result)
            case Op.FINISH if self.program.build.hardened and any(self.given) and not control.error:
                self.outcome = Outcome(Error.FAULT)
            case Op.FINISH:
                self._commit(control.commit)
                elements = self.elements if control.kind & 1 else []
                self.outcome = Outcome(control.error, control.kind, *elements)

    def _holds(self, condition: Condition) -> bool:
        request, slot = self.request, self.unit.slots[self.selected]
        # The parts are never busy here.
        return bool(
            {
                Condition.ALWAYS: True,
                Condition.NEGATIVE: self.negative,
                Condition.ZERO: self.zero,
                Condition.ENGINE_DONE: True,
                Condition.ENGINE_FAILED: isinstance(self.engine_result, Error),
                Condition.ENGINE_POINT: isinstance(self.engine_result, tuple),
                Condition.POOL_READY: self.unit.pool is not None,
                Condition.EMPTY: slot.origin == Origin.EMPTY,
                Condition.LOCKED: slot.locked,
                Condition.MAY_SIGN: slot.uses & Use.SIGN,
                Condition.MAY_ECDH: slot.uses & Use.ECDH,
                Condition.MAY_MQV: slot.uses & Use.MQV,
                Condition.MAY_EPHEMERAL: slot.uses & Use.EPHEMERAL,
                Condition.NO_USES: not request.uses,
                Condition.ONE_PASS: request.slot == request.ephemeral,
                Condition.COFACTOR: request.cofactor,
                Condition.HEDGED: request.hedged,
                Condition.SEEDED: request.seeded,
                Condition.HALF_FIELD: request.half_field,
            }.get(condition)
        )

    def _act(self, action: Action, argument: int) -> None:
        match action:
            case Action.FETCH:
                high, low = divmod(self.request.operands.get(Operand(argument), 0), 2**self.curve.m)
                self.registers[Unit.HOST] = bool(high) << self.curve.m | low
            case Action.GIVE:
                self.elements[argument] = self.registers.pop(Unit.HOST)
                self.given[argument] ^= self.elements[argument]
            case Action.SUBMIT:
                self.engine_result = self._multiple(Command(argument))
            case Action.COLLECT:
                self.engine_rows.clear()
            case Action.SELECT_EPHEMERAL:
                self.selected = self.request.ephemeral
            case Action.REFRESH:
                slot = self.unit.slots[self.selected]
                slot.words, self.spare = self.spare, slot.words
            case Action.INVERT | Action.MULTIPLY:
                self._divsteps(inverting=action == Action.INVERT)

    def _commit(self, commit: Commit) -> None:
        slots, request = self.unit.slots, self.request
        if commit == Commit.LOCK:
            slots[self.selected].locked = True
        elif commit == Commit.ERASE:
            slots[self.selected] = Slot()
        elif commit != Commit.NOTHING:
            slots[self.selected] = Slot(Origin[commit.name], request.uses, request.lock, self.spare)

    # ---- The parts

    def _divsteps(self, inverting: bool) -> None:
        units, limit = (Unit.F, Unit.G, Unit.D, Unit.E), 1 << 32 * self.sizes.words - 1
        f, g, d, e = ((self.registers[unit] + limit) % (2 * limit) - limit for unit in units)
        delta = 0  # less a half
        for _ in range(self.sizes.invert_steps if inverting else self.sizes.multiply_steps):
            g, e = g >> 1, e >> 1
            if inverting and g & 1 and delta >= 0:
                f, g, d, e, delta = g, g - f, e, e - d, -delta - 1
            elif g & 1:
                g, e = (g + f, e + d) if inverting else (g, e - d if f & 2 else e + d)
            e += self.curve.order * (e & 1)
            delta += 1
            assert abs(e) < limit
        self.registers.update(zip(units, (f, g, d, e if inverting else e >> 1), strict=True))

    def _multiple(self, command: Command) -> Point | Error:
        curve, build = self.curve, self.program.build
        px, py, qx, qy, blind, u, v = (
            _number(self.engine_rows, ROW * row, build.words)
            for row in (*Operand, SCALAR_ROW, SCALAR_ROW + 1)
        )
        if build.hardened:
            if blind != self._seal(command, [u, v][: len(build.commands[command])]):
                return Error.FAULT
            if command.row.secret:
                u = (u - v) % curve.order
        terms = {
            Command.BASE_MUL: [(u, curve.generator)],
            Command.BASE_DOUBLE_MUL: [(u, curve.generator), (v, (px, py))],
            Command.DOUBLE_MUL: [(u, (px, py)), (v, (qx, qy))],
        }.get(command, [(u, (px, py))])
        points = [point for _, point in terms if point != curve.generator]
        if any(max(point) >> curve.m for point in points):
            return Error.RANGE
        if not all(map(curve.contains, points)):
            return Error.OFF_CURVE
        if any(curve.multiply(curve.order, point) for point in points):
            return Error.SUBGROUP
        total: Point = None
        for k, point in terms:
            total = curve.add(total, curve.multiply(k, point))
        return total


def _number(memory: Mapping[int, int], address: int, words: int) -> int:
    return sum(memory[address + i] << 32 * i for i in range(words))
