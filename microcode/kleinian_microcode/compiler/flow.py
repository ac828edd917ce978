"""The flow between blocks: where variables are live, and which register each one gets."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ..formula import Block, Code, CompileError, Kind, Variable
from ..isa import CALL_DEPTH, Flow
from ..machine import TABLE_BANKS, Machine


class Register(NamedTuple):
    bank: int
    address: int
    indexed: bool = False


class Visit(NamedTuple):
    """A block, with the blocks that its callers return to."""

    block: Block
    stack: tuple[Block, ...] = ()


def flow_graph(code: Code, entry: str) -> dict[Visit, list[Visit]]:
    """Each visit that can follow from the entry, with its successors. The entry comes first."""
    by_label = {block.label: block for block in code.blocks}
    following = dict(zip(code.blocks, code.blocks[1:], strict=False))

    def successors(block: Block, stack: tuple[Block, ...]) -> list[Visit]:
        if block.target is not None and block.target not in by_label:
            raise CompileError(f"{block.label} jumps to {block.target}, which does not exist")
        match block.flow:
            case Flow.DONE:
                return []
            case Flow.RETURN:
                return [Visit(stack[-1], stack[:-1])]
            case Flow.NONE:
                return [Visit(following[block], stack)] + [Visit(block, stack)] * block.loop
        target = by_label[str(block.target)]
        if block.flow is Flow.CALL:
            if len(stack) == CALL_DEPTH:
                raise CompileError(f"{block.label} nests calls deeper than {CALL_DEPTH}")
            return [Visit(target, (*stack, following[block]))]
        if block.flow is Flow.JUMP:
            return [Visit(target, stack)]
        return [Visit(target, stack), Visit(following[block], stack)]

    graph: dict[Visit, list[Visit]] = {}
    pending = [Visit(by_label[entry])]
    while pending:
        if (visit := pending.pop()) not in graph:
            graph[visit] = successors(*visit) + [visit] * visit.block.takes_windows
            pending += graph[visit]
    return graph


def variables_read(block: Block) -> set[Variable]:
    read = [node.detail for node in block.live_nodes() if node.kind is Kind.VARIABLE]
    return {member for variable in read for member in variable.members or [variable]}


def cells_written(machine: Machine, blocks: Iterable[Block]) -> set[Register]:
    """In the table of points."""
    nodes = (node for block in blocks for node in block.nodes.values())
    cells = {Register(*machine.table_cell(*n.detail)) for n in nodes if n.kind is Kind.ENTER}
    if cells and machine.build.hardened:  # the mask of the addresses may put them in any row
        return {Register(bank, i) for bank in TABLE_BANKS for i in range(machine.table_depth // 2)}
    return cells


@dataclass
class Placement:
    registers: dict[Variable, Register]
    live_in: dict[Block, set[Variable]]
    live_out: dict[Block, set[Variable]]  # with all that the block assigns

    def held(self, variables: set[Variable]) -> set[Register]:
        return {self.registers[v] for v in variables if v in self.registers}

    def register(self, variable: Variable) -> Register:
        if variable.members:
            return self.registers[variable.members[0]]._replace(indexed=True)
        return self.registers[variable]


def place_variables(code: Code) -> Placement:
    placement = Placement({}, defaultdict(set), defaultdict(set))
    for entry in code.entries.values():
        _add_liveness(code, entry, placement)

    together = [*placement.live_in.values(), *placement.live_out.values()]
    machine = code.machine
    variables = set(code.buckets).union(*together)
    for variable in sorted(variables, key=lambda v: (v.address is None, v.name)):
        if variable.address is not None:
            placement.registers[variable] = Register(machine.bank(variable.bank), variable.address)
            continue
        if variable.sweep is not None and machine.parallel:
            continue
        taken = placement.held(set().union(*(group for group in together if variable in group)))
        bank = machine.bank(variable.bank)
        free = {Register(bank, address) for address in range(machine.bank_sizes[bank])} - taken
        if not free:
            raise CompileError(f"no register is left for {variable.name}")
        placement.registers[variable] = max(free)
    return placement


def _add_liveness(code: Code, entry: str, placement: Placement) -> None:
    graph = flow_graph(code, entry)
    reads = {visit.block: variables_read(visit.block) for visit in graph}
    live: dict[Visit, set[Variable]] = {visit: set() for visit in graph}
    changed = True
    while changed:
        changed = False
        for visit, successors in reversed(graph.items()):
            block = visit.block
            after = set().union(*(live[successor] for successor in successors))
            before = reads[block] | (after - set(block.assigned))
            placement.live_in[block] |= before
            placement.live_out[block] |= after | {v for v in block.assigned if not v.members}
            changed |= before != live[visit]
            live[visit] = before
    if unset := live[next(iter(graph))] - set(code.buckets):
        raise CompileError(f"{entry} reads {min(v.name for v in unset)} before anything sets it")
