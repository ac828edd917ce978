"""Completes a linked program: the idle operations that it needs, and the writes that wipe it."""

from collections.abc import Hashable

from kleinian_model.profiles import Build

from ..isa import Verdict
from .isa import ONE, REGISTERS, SHORTEST_BUNDLE, ZERO, Adds, Choice, Data, Operation
from .linking import Linked
from .schedule import LONGEST_BUNDLE
from .spacing import Access, spaced_lengths

WAITING, WIPING = "waiting", "wiping"  # headings of the operations that only do that


def registers_read(build: Build, operation: Operation) -> set[int]:
    indexed = operation.choice in (Choice.ENTRY_OR_ZERO, Choice.ENTRY_OR_ONE)
    column = range(operation.b, operation.b + 1 + indexed * build.parameters.max_b)
    return {operation.a, *column, *((ZERO, ONE) if operation.choice else ())}


def uses_term(operation: Operation) -> bool:
    indexed = operation.choice in (Choice.ENTRY_OR_ZERO, Choice.ENTRY_OR_ONE)
    return indexed or operation.by_gap or operation.b_adds is Adds.IF_NEGATIVE


def _access(build: Build, operation: Operation) -> Access:
    reads: set[Hashable] = {*registers_read(build, operation)}
    writes: set[Hashable] = {operation.w} if operation.data else set()
    if operation.choice in (Choice.IF_FLAG, Choice.UNLESS_FLAG):
        reads.add("flag")
    if uses_term(operation):
        reads.add("refusal")
    if operation.verdict:
        writes.add("flag" if operation.verdict is Verdict.FLAG else "refusal")
    return Access(frozenset(reads), frozenset(writes), operation.transfer)


def _extend(bundle: Linked, length: int, phase: str) -> None:
    missing = length - len(bundle.operations)
    bundle.operations += [Operation()] * missing
    bundle.phases += [phase] * missing


def _space(build: Build, program: list[Linked]) -> None:
    accesses = [[_access(build, operation) for operation in b.operations] for b in program]
    for bundle, length in zip(program, spaced_lengths(build, accesses), strict=True):
        _extend(bundle, length, WAITING)


def _clearing(operation: Operation, register: int) -> Operation:
    return operation._replace(data=Data.ONE if register == ONE else Data.ZERO, w=register)


def _restore_constants(bundle: Linked) -> None:
    """So a bit that flips in one of them spoils at most one request."""
    while len(free := [i for i, op in enumerate(bundle.operations) if not op.data]) < 2:
        _extend(bundle, len(bundle.operations) + 1, WIPING)
    for index, register in zip(free[-2:], (ZERO, ONE), strict=True):
        bundle.operations[index] = _clearing(bundle.operations[index], register)


def _wipe(build: Build, program: list[Linked]) -> None:
    """An operation that writes nothing clears a register that the program has finished with."""
    last_use: dict[int, int] = {}
    for n, bundle in enumerate(program):
        for operation in bundle.operations:
            last_use |= dict.fromkeys({operation.w, *registers_read(build, operation)}, n)
    owed = sorted(last_use.keys() - {ZERO, ONE}, key=lambda r: (last_use[r], r))

    for n, bundle in enumerate(program):
        for i, operation in enumerate(bundle.operations):
            if owed and last_use[owed[0]] <= n and not operation.data:
                bundle.operations[i] = _clearing(operation, owed.pop(0))
                bundle.phases[i] = WIPING if operation == Operation() else bundle.phases[i]
    _append_clearing(program, owed)


def _append_clearing(program: list[Linked], registers: list[int]) -> None:
    for register in registers:
        if not program or len(program[-1].operations) >= LONGEST_BUNDLE:
            program.append(Linked([], []))
        program[-1].operations.append(_clearing(Operation(), register))
        program[-1].phases.append(WIPING)
    _extend(program[-1], SHORTEST_BUNDLE, WAITING)


def finish(build: Build, program: list[Linked]) -> list[Linked]:
    _space(build, program)
    _restore_constants(program[0])
    _space(build, program)
    _wipe(build, program)
    return program


def wiping_program() -> list[Linked]:
    """What runs after a reset or an abort."""
    program: list[Linked] = []
    _append_clearing(program, list(range(REGISTERS)))
    return program
