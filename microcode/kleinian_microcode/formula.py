"""The language of microcode programs: field formulas, in blocks that jump to each other.

Formulas are written with +, * and ** on `Value`s. Nothing here knows of cycles or registers.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Final, NamedTuple

from kleinian_model.commands import Command, Operand, Result

from .isa import Column, Condition, Flow, Image, Table, Terms, Test, Verdict
from .machine import SUM_BANK, Machine

GAP: Final = -1  # as a number of squarings: the current term's a, less the one before


class CompileError(ValueError):
    pass


class Kind(Enum):
    VARIABLE = auto()
    CONSTANT = auto()
    OPERAND = auto()
    ADD = auto()
    MULTIPLY = auto()
    FROBENIUS = auto()
    MASK = auto()
    CHOICE = auto()
    COPY = auto()
    TEST = auto()
    STORE = auto()
    STOP_COUNT = auto()
    IMAGE = auto()
    ENTRY = auto()
    ENTER = auto()


class Lookup(NamedTuple):
    table: Table
    step: int
    column: Column


@dataclass(frozen=True, eq=False)
class Variable:
    """Carries a field element from block to block."""

    name: str
    bank: int = SUM_BANK
    sweep: int | None = None  # the Frobenius unit that holds it, where the datapath has two
    address: int | None = None  # set for buckets and twins, which stay in place
    rest: int = 0  # what a bucket holds between requests
    members: tuple[Variable, ...] = ()  # if any: the one of them that the term's b selects


@dataclass(frozen=True)
class When:
    condition: Condition
    invert: bool = False
    test: Value | None = None
    twin: bool = False  # otherwise the register's twin is read, and not 0

    def __invert__(self) -> When:
        return replace(self, invert=not self.invert)


NEGATIVE = SWAP = When(Condition.SIGN)
LAST_BIT = When(Condition.LAST_BIT)
SECOND = When(Condition.SECOND)


@dataclass(frozen=True, eq=False)
class Value:
    block: Block
    kind: Kind
    args: tuple[Value, ...]
    detail: Any
    phase: str

    def is_constant(self, number: int) -> bool:
        return self.kind is Kind.CONSTANT and self.detail == number

    def __add__(self, other: Value | int) -> Value:
        other = self.block.value(other)
        if self.is_constant(0) or other.is_constant(0):
            return other if self.is_constant(0) else self
        if self.kind is other.kind is Kind.ENTRY:
            table, step, _ = self.detail
            t = Column.X if table is Table.BASE else Column.T  # an affine point's T is its X
            if {self.detail, other.detail} == {(table, step, Column.U), (table, step, t)}:
                return self.block.entry(table, step, Column.V)
        return self.block.node(Kind.ADD, (self, other))

    def __mul__(self, other: Value | int) -> Value:
        other = self.block.value(other)
        for one, another in ((self, other), (other, self)):
            if one.is_constant(0) or another.is_constant(1):
                return one
        return self.block.node(Kind.MULTIPLY, (self, other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> Value:
        if exponent.bit_count() != 1:
            raise CompileError(f"the exponent {exponent} is not a power of two")
        return self.frobenius(exponent.bit_length() - 1)

    def frobenius(self, squarings: int) -> Value:
        if squarings == 0 or self.is_constant(0) or self.is_constant(1):
            return self
        return self.block.node(Kind.FROBENIUS, (self,), squarings)

    def dense(self) -> Value:
        """After as many square roots as the machine's dense Frobenius map takes."""
        return self.block.node(Kind.IMAGE, (self,), Image.DENSE)

    def of_second(self) -> Value:
        """In the first multiplier's datapath, the value that this has in the second one's."""
        return self.block.node(Kind.IMAGE, (self,), Image.LINK)

    def when(self, condition: When) -> Value:
        """This value if the condition holds, else 0, in the same time."""
        return self.block.node(Kind.MASK, (self,), condition)

    def copy(self) -> Value:
        """The same value in a register of its own, which frees a Frobenius unit to go on."""
        return self.block.node(Kind.COPY, (self,))


def select(condition: When, if_true: Value, if_false: Value) -> Value:
    return if_true.when(condition) + if_false.when(~condition)


def select_twin(condition: When, if_true: Value, if_false: Value) -> Value:
    """The same by an address, for two variables whose addresses differ in the lowest bit alone."""
    return if_true.block.node(Kind.CHOICE, (if_true, if_false), replace(condition, twin=True))


@dataclass(eq=False)
class Block:
    """Straight-line code, or the body of a loop over a scalar's terms."""

    label: str
    phase: str  # the heading, in the account of cycles, of what is written next
    loop: bool = False
    fixed_time: bool = False  # a loop that takes no account of which buckets its terms use
    awaits_term: bool = False
    takes_term: bool = False
    takes_windows: bool = False  # it awaits the first, and runs again if a later one is late
    starts_count: bool = False
    least_cycles: int = 1
    opens: Terms = Terms.NONE
    flow: Flow = Flow.NONE
    target: str | None = None
    nodes: dict[Any, Value] = field(default_factory=dict)
    assigned: dict[Variable, Value] = field(default_factory=dict)

    def node(self, kind: Kind, args: tuple[Value, ...] = (), detail: Any = None) -> Value:
        fresh = Value(self, kind, args, detail, self.phase)
        return self.nodes.setdefault((kind, args, detail), fresh)

    def value(self, value: Value | int) -> Value:
        return value if isinstance(value, Value) else self.node(Kind.CONSTANT, detail=value)

    def __getitem__(self, variable: Variable) -> Value:
        return self.assigned.get(variable) or self.node(Kind.VARIABLE, detail=variable)

    def __setitem__(self, variable: Variable, value: Value | int) -> None:
        self.assigned[variable] = self.value(value)

    def operand(self, operand: Operand) -> Value:
        return self.node(Kind.OPERAND, detail=operand)

    def entry(self, table: Table, step: int, column: Column) -> Value:
        """Of the entry that a window selects: in this step, each multiplier takes its own."""
        return self.node(Kind.ENTRY, detail=Lookup(table, step, column))

    def random(self) -> Value:
        """Never 0. Only a hardened core has it, and a block has one."""
        return self.entry(Table.RANDOM, 0, Column.X).copy()

    def enter(self, table: Table, entry: int | None, column: Column, value: Value | int) -> None:
        """Writes to a table, for later blocks. An empty window selects the entry None."""
        self.node(Kind.ENTER, (self.value(value),), (table, entry, column))

    def test(self, test: Test, value: Value) -> When:
        """A condition, good until the next test: there is one flag."""
        return When(Condition.FLAG, test=self.node(Kind.TEST, (value,), (test, Verdict.FLAG)))

    def report(self, verdict: Verdict, test: Test, value: Value) -> None:
        """The request ends with this verdict if the test holds."""
        self.node(Kind.TEST, (value,), (test, verdict))

    def result(self, x: Value, y: Value) -> None:
        self.node(Kind.STOP_COUNT, (x, y))
        self.store(x, y)

    def store(self, x: Value, y: Value) -> None:
        self.node(Kind.STORE, (x,), Result.X)
        self.node(Kind.STORE, (y,), Result.Y)

    def go(self, flow: Flow, target: str | None = None) -> None:
        """How the block ends. Without this it runs into the next one."""
        self.flow, self.target = flow, target

    def live_nodes(self) -> list[Value]:
        """The nodes that something depends on, in the order written."""
        effects = (Kind.TEST, Kind.STORE, Kind.STOP_COUNT, Kind.ENTER)
        live = {*self.assigned.values(), *(n for n in self.nodes.values() if n.kind in effects)}
        for node in reversed(self.nodes.values()):
            if node in live:
                live.update(node.args)
        return [node for node in self.nodes.values() if node in live]


@dataclass
class Code:
    """All the programs of a build."""

    machine: Machine
    blocks: list[Block] = field(default_factory=list)
    entries: dict[Command, str] = field(default_factory=dict)
    constant_time: set[Command] = field(default_factory=set)
    buckets: list[Variable] = field(default_factory=list)

    @contextmanager
    def block(self, label: str, phase: str, **options: Any) -> Iterator[Block]:
        self.blocks.append(Block(label, phase, **options))
        yield self.blocks[-1]

    def entry(self, command: Command) -> str:
        """The label at which the command starts."""
        if command.row.secret:
            self.constant_time.add(command)
        return self.entries.setdefault(command, command.name.lower())
