"""Rewrites a block's formulas as steps, each of which has the shape of the one instruction."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from kleinian_model.commands import Operand, Result

from ..formula import GAP, NEGATIVE, Block, CompileError, Kind, Value, Variable, When
from ..isa import Condition, Test, Verdict


class Read(NamedTuple):
    """A register: the constant 0 or 1, a variable as the block found it, or a step's result."""

    source: int | Variable | Step
    flag: Step | None = None  # gives zero unless this step's test has held
    invert: bool = False  # or if it has

    @property
    def is_entry(self) -> bool:
        return isinstance(self.source, Variable) and bool(self.source.members)

    @property
    def needs_b(self) -> bool:
        """Only factor B can have its register chosen by a secret."""
        return self.is_entry or self.flag is not None


class Factor(NamedTuple):
    """A sum of registers. The signed ones count only if the term is negative."""

    plain: tuple[Read, ...]
    signed: tuple[Read, ...] = ()

    @property
    def reads(self) -> tuple[Read, ...]:
        return self.plain + self.signed


Product = tuple[Factor, Factor]

UNIT = Factor((Read(1),))


@dataclass(eq=False)
class Step:
    """(A sum of at most two products, or an operand)^(2^squarings)."""

    phase: str
    products: tuple[Product, ...] = ()
    operand: Operand | None = None
    squarings: int = 0
    by_gap: bool = False
    test: tuple[Test, Verdict] | None = None
    store: Result | None = None
    holds: Variable | None = None  # an entry of the table, whose register is fixed

    @property
    def reads(self) -> list[Read]:
        return [read for product in self.products for factor in product for read in factor.reads]


@dataclass
class Lowered:
    steps: list[Step]
    assigned: dict[Variable, int | Variable | Step]


def _is_simple(product: Product) -> bool:
    """It takes one operation, whatever came before."""
    return all(len(factor.reads) == 1 for factor in product)


def _is_one_apart(first: Product, second: Product) -> bool:
    """One operation turns the factors of the first into those of the second."""
    return all(
        one.signed == other.signed and len(set(one.plain) ^ set(other.plain)) <= 1
        for one, other in zip(first, second, strict=True)
    )


class Lowering:
    def __init__(self, block: Block, most_squarings: int) -> None:
        self.block, self.most_squarings = block, most_squarings
        self.nodes = block.live_nodes()
        self.assigned = set(block.assigned.values())
        self.steps: list[Step] = []
        self.made: dict[Value, Step] = {}
        self.tests: dict[Value, Step] = {}
        self.kept = self._values_to_keep()

    def run(self) -> Lowered:
        for node in self.nodes:
            if node.kind is Kind.TEST:
                self.tests[node] = step = self._carrier(node)
                step.test = node.detail
            elif node.kind is Kind.STORE:
                self._carrier(node).store = node.detail
        assigned = {name: self._assign(name, value) for name, value in self.block.assigned.items()}
        return Lowered(self.steps, assigned)

    def _values_to_keep(self) -> set[Value]:
        """What has to be in a register anyway, so that other sums read it and do not repeat it."""
        leaves = (Kind.VARIABLE, Kind.CONSTANT, Kind.OPERAND)
        kept = self.assigned | {node for node in self.nodes if node.kind in leaves}
        users = Counter(arg for node in self.nodes for arg in node.args)
        factors = {
            arg
            for node in self.nodes
            if node.kind in (Kind.MULTIPLY, Kind.MASK, Kind.STORE)
            for arg in node.args
        }
        kept |= {node for node in factors if node.kind not in (Kind.ADD, Kind.MASK)}
        readable = set(kept)  # a factor can add these up as it reads them
        for node in self.nodes:
            if node.kind is Kind.MASK or (node.kind is Kind.ADD and readable >= set(node.args)):
                readable.add(node)
            elif node.kind is Kind.ADD and (node in factors or users[node] > 1):
                kept.add(node)
                readable.add(node)
        return kept

    def _assign(self, variable: Variable, value: Value) -> int | Variable | Step:
        source = self._read(value).source if value.kind is not Kind.MASK else self._make(value)
        if variable.address is None:
            return source
        if not isinstance(source, Step) or source.holds is not None:
            source = self._add(Step(value.phase, ((Factor((Read(source),)), UNIT),)))
        source.holds = variable
        return source

    def _carrier(self, effect: Value) -> Step:
        """The step whose sum is tested or stored: if it can be, the one that makes the value."""
        (value,) = effect.args
        if value not in self.kept:
            return self._add(Step(effect.phase, self._sum(value)))
        read = self._read(value)
        step = read.source
        if isinstance(step, Step) and not (step.squarings or step.by_gap):
            if effect.kind is Kind.STORE:
                vacant = step.store is None and step.operand is None
            else:
                # A second flag has to wait for the users of the first, which the value may not.
                flags = [n for n in (*self.tests, effect) if n.detail[1] is Verdict.FLAG]
                vacant = step.test is None and effect not in flags[1:]
            if vacant:
                return step
        return self._add(Step(effect.phase, ((Factor((read,)), UNIT),)))

    def _add(self, step: Step) -> Step:
        self.steps.append(step)
        return step

    def _read(self, value: Value) -> Read:
        if value.kind is Kind.CONSTANT:
            if value.detail not in (0, 1):
                raise CompileError(f"{self.block.label} needs a constant other than 0 and 1")
            return Read(value.detail)
        if value.kind is Kind.VARIABLE:
            return Read(value.detail)
        return Read(self._make(value))

    def _make(self, value: Value) -> Step:
        if value not in self.made:
            if value.kind is Kind.OPERAND:
                step = self._add(Step(value.phase, operand=value.detail))
            elif value.kind is Kind.FROBENIUS:
                step = self._make_image(value)
            else:
                step = self._add(Step(value.phase, self._sum(value)))
            self.made[value] = step
        return self.made[value]

    def _make_image(self, value: Value) -> Step:
        """Squarings come free behind a product, so one that is needed twice is made twice."""
        inner, squarings, by_gap = value, 0, False
        while inner.kind is Kind.FROBENIUS and (inner is value or inner not in self.assigned):
            gap = inner.detail == GAP
            total = squarings + (0 if gap else inner.detail)
            # The squarers have one squaring to spare beside the largest gap.
            limit = 1 if gap or by_gap else self.most_squarings
            if inner is not value and (total > limit or (gap and by_gap)):
                break
            inner, squarings, by_gap = inner.args[0], total, by_gap or gap

        repeats = inner.kind is Kind.MULTIPLY and inner not in self.assigned
        if repeats or (inner.kind in (Kind.ADD, Kind.MASK) and inner not in self.kept):
            products = self._sum(inner)
        else:
            products = ((Factor((self._read(inner),)), UNIT),)
        while True:
            now = min(squarings, self.most_squarings)
            step = self._add(Step(value.phase, products, squarings=now, by_gap=by_gap))
            squarings -= now
            if not squarings:
                return step
            products = ((Factor((Read(step),)), UNIT),)

    def _summands(self, value: Value) -> list[Value]:
        if value.kind is not Kind.ADD:
            return [value]
        return [
            summand
            for arg in value.args
            for summand in ([arg] if arg in self.kept else self._summands(arg))
        ]

    def _sum(self, value: Value) -> tuple[Product, ...]:
        """The value as one or two products. Steps are added for what does not fit."""
        summands = self._summands(value)
        if any(self._is_signed(summand) for summand in summands):
            return ((self._factor_of(summands), UNIT),)
        one_flag = sum(summand.kind is Kind.MASK for summand in summands) == 1
        products = [self._product(summand, summand is value, one_flag) for summand in summands]

        # An operation adds only the product just before it, so the second must take just one.
        if len(products) == 2 and _is_one_apart(*products):
            return tuple(products)
        hard = [product for product in products if not _is_simple(product)]
        simple = [product for product in products if _is_simple(product)]
        while len(hard) + len(simple) > 2 or len(hard) > 1:
            part = [hard.pop() if hard else simple.pop()]
            part += [simple.pop()] if simple else []
            step = self._add(Step(value.phase, tuple(part)))
            simple.append((Factor((Read(step),)), UNIT))
        return (*hard, *simple)

    def _product(self, summand: Value, whole: bool, may_mask: bool) -> Product:
        if summand.kind is Kind.MULTIPLY and (whole or summand not in self.assigned):
            first, second = (self._factor(arg) for arg in summand.args)
            return first, second
        if summand.kind is Kind.MASK and may_mask:
            when: When = summand.detail
            if when.condition is not Condition.FLAG or when.test is None:
                raise CompileError(f"{self.block.label} has a mask that the engine lacks")
            source = self._read(summand.args[0]).source
            return UNIT, Factor((Read(source, self.tests[when.test], when.invert),))
        if summand.kind is Kind.FROBENIUS and summand.detail == 1 and summand not in self.kept:
            return (self._factor(summand.args[0]),) * 2
        return Factor((self._read(summand),)), UNIT

    def _factor(self, value: Value) -> Factor:
        return self._factor_of([value] if value in self.kept else self._summands(value))

    def _factor_of(self, summands: list[Value]) -> Factor:
        plain = (self._read(summand) for summand in summands if not self._is_signed(summand))
        signed = (self._read(summand.args[0]) for summand in summands if self._is_signed(summand))
        return Factor(tuple(plain), tuple(signed))

    @staticmethod
    def _is_signed(value: Value) -> bool:
        return value.kind is Kind.MASK and value.detail == NEGATIVE
