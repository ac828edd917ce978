"""Lays a command's blocks end to end, with its loops unrolled, and gives each value a register."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kleinian_model.commands import Operand
from kleinian_model.converter import regular_terms

from ..compiler.flow import flow_graph
from ..formula import Block, Code, CompileError, Variable
from ..isa import Flow, Terms, Test, Verdict
from .isa import ONE, REGISTERS, ZERO, Choice, Data, Operation
from .lowering import Lowered, Read, Step
from .runs import Draft
from .schedule import transfer_of


@dataclass
class Linked:
    """A bundle with its operations."""

    operations: list[Operation]
    phases: list[str]  # for each, its heading in the account of cycles
    scalar: int = 0
    term: int = 0


@dataclass(eq=False)
class _Cell:
    """A value. It holds a register after the bundle that makes it, up to the last that reads it."""

    made: int
    last_read: int
    register: int | None = None

    def overlaps(self, other: "_Cell") -> bool:
        return self.made < other.last_read and other.made < self.last_read


class _Pass(NamedTuple):
    block: Block
    scalar: int = 0
    term: int = 0


@dataclass
class _Pending:
    draft: Draft
    a: _Cell
    b: _Cell
    result: _Cell | None


@dataclass
class _Unrolled:
    bundles: list[tuple[_Pass, list[_Pending]]] = field(default_factory=list)
    cells: list[_Cell] = field(default_factory=list)


def _passes(code: Code, entry: str) -> Iterator[_Pass]:
    """The blocks in the order in which they run. A scalar's highest term comes first."""
    graph = flow_graph(code, entry)
    visit, scalar, terms_left = next(iter(graph)), -1, 0
    while True:
        block = visit.block
        if block.flow not in (Flow.NONE, Flow.JUMP, Flow.CALL, Flow.RETURN, Flow.DONE):
            raise CompileError(f"{block.label} branches, and the stream engine cannot")
        if block.opens is not Terms.NONE:
            scalar, terms_left = scalar + 1, regular_terms(code.machine.build)
        if block.loop or block.takes_term:
            for _ in range(terms_left if block.loop else 1):
                terms_left -= 1
                yield _Pass(block, scalar, terms_left)
        else:
            yield _Pass(block)
        if not graph[visit]:
            return
        visit = graph[visit][0]


Scheduler = Callable[[Block], tuple[Lowered, list[list[Draft]]]]


def _unroll(code: Code, entry: str, scheduled: Scheduler) -> _Unrolled:
    unrolled = _Unrolled()
    known: dict[int | Variable | Step, _Cell] = {0: _Cell(0, 0, ZERO), 1: _Cell(0, 0, ONE)}

    def cell(source: int | Variable | Step) -> _Cell:
        if isinstance(source, Variable) and source not in known:
            raise CompileError(f"{entry} reads {source.name} before anything sets it")
        return known[source]

    def use(read: Read) -> _Cell:
        members = read.source.members if isinstance(read.source, Variable) else ()
        cells = [cell(source) for source in members or [read.source]]
        for each in cells:
            each.last_read = len(unrolled.bundles)
        return cells[0]

    for this_pass in _passes(code, entry):
        lowered, bundles = scheduled(this_pass.block)
        for bundle in bundles:
            pending = [_Pending(draft, use(draft.a[0]), use(draft.b[0]), None) for draft in bundle]
            now = len(unrolled.bundles)
            for operation in pending:
                if step := operation.draft.step:
                    fixed = step.holds.address if step.holds else None
                    operation.result = known[step] = _Cell(now, now, fixed)
                    unrolled.cells.append(known[step])
            unrolled.bundles.append((this_pass, pending))
        known |= {variable: cell(source) for variable, source in lowered.assigned.items()}
    return unrolled


def _allocate(entry: str, cells: list[_Cell]) -> None:
    """The lowest free register, so that few need wiping and the passes of a loop agree."""
    tenants: dict[int, list[_Cell]] = {register: [] for register in range(ONE + 1, REGISTERS)}
    needed = [cell for cell in cells if cell.last_read > cell.made]
    for cell in sorted(needed, key=lambda cell: cell.register is None):
        choices = tenants if cell.register is None else [cell.register]
        free = (r for r in choices if not any(map(cell.overlaps, reversed(tenants[r]))))
        cell.register = next(free, None)
        if cell.register is None:
            raise CompileError(f"{entry} needs more registers than a turn has")
        tenants[cell.register].append(cell)


def _choice(read: Read) -> Choice:
    if isinstance(read.source, Variable) and read.is_entry:
        return Choice.ENTRY_OR_ONE if read.source.rest else Choice.ENTRY_OR_ZERO
    if read.flag:
        return Choice.UNLESS_FLAG if read.invert else Choice.IF_FLAG
    return Choice.PLAIN


def _operation(pending: _Pending) -> Operation:
    draft, result = pending.draft, pending.result
    step = draft.step or Step("")
    test, verdict = step.test or (Test.NONZERO, Verdict.NONE)
    written = result.register if result and result.last_read > result.made else None
    # The blinding factor lies where Q's x does in other requests.
    operand = Operand.QX if step.operand is Operand.BLIND else step.operand
    assert pending.a.register is not None and pending.b.register is not None
    return Operation(
        a=pending.a.register,
        a_adds=bool(draft.a[1]),
        b=pending.b.register,
        b_adds=draft.b[1],
        choice=_choice(draft.b[0]),
        accumulate=draft.accumulate,
        transfer=transfer_of(step),
        slot=int(operand or step.store or 0),
        test=test,
        verdict=verdict,
        squarings=step.squarings,
        by_gap=step.by_gap,
        data=Data.NONE if written is None else Data.VALUE,
        w=written or ZERO,
    )


def _phases(drafts: list[Draft]) -> list[str]:
    """An operation that completes no step belongs to the next that does."""
    return [next(d.step.phase for d in drafts[i:] if d.step) for i in range(len(drafts))]


def link(code: Code, entry: str, scheduled: Scheduler) -> list[Linked]:
    unrolled = _unroll(code, entry, scheduled)
    _allocate(entry, unrolled.cells)
    return [
        Linked([*map(_operation, pending)], _phases([p.draft for p in pending]), scalar, term)
        for (_, scalar, term), pending in unrolled.bundles
    ]
