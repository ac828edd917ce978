"""Refuses a constant-time program whose path could depend on a secret.

Every word takes a fixed time, so a program's time can vary only by its branches and by how
its loops end. Everything that a constant-time program is given counts as secret, the point too.
"""

from kleinian_model.commands import Command, ScalarMode

from ..formula import Block, Code, CompileError, Kind, Value, Variable
from ..isa import Condition, Flow, Terms, Verdict
from .flow import flow_graph

_FLAG = Variable("flag")


def check_constant_time(code: Code, command: Command) -> None:
    graph = flow_graph(code, code.entries[command])
    secrets: dict[object, set[Variable]] = {visit: set() for visit in graph}
    pending = list(graph)
    while pending:
        visit = pending.pop()
        after = _secrets_after(visit.block, secrets[visit])
        if reason := _leak(visit.block, after, code.machine.build.commands[command]):
            raise CompileError(
                f"{command.name.lower()} must be constant-time, but {visit.block.label} {reason}"
            )
        for successor in graph[visit]:
            if not after <= secrets[successor]:
                secrets[successor] |= after
                pending.append(successor)


def _secrets_after(block: Block, before: set[Variable]) -> set[Variable]:
    secret: set[Value] = set()
    after = set(before)
    for node in block.live_nodes():
        if _is_source(node, before) or secret.intersection(node.args):
            secret.add(node)
        if node.kind is Kind.MASK and node.detail.test in secret:
            secret.add(node)
        if node.kind is Kind.TEST and node.detail[1] is Verdict.FLAG:
            after = after | {_FLAG} if node in secret else after - {_FLAG}
    for variable, value in block.assigned.items():
        # In a loop the term decides whether a write happens at all.
        if value in secret or block.loop:
            after.update(variable.members or [variable])
        else:
            after.discard(variable)
    return after


def _is_source(node: Value, secrets: set[Variable]) -> bool:
    match node.kind:
        case Kind.OPERAND | Kind.ENTRY | Kind.CHOICE:
            return True
        case Kind.VARIABLE:
            return node.detail in secrets or bool(node.detail.members)
        case Kind.MASK:
            return node.detail.condition is not Condition.FLAG
        case Kind.FROBENIUS:
            return bool(node.detail < 0)
    return False


def _leak(block: Block, secrets: set[Variable], scalars: tuple[ScalarMode, ...]) -> str | None:
    if block.flow is Flow.IF_FLAG and _FLAG in secrets:
        return "branches on a secret"
    if block.flow is Flow.IF_EMPTY_TERM:
        return "branches on a term of the scalar"
    if block.opens is Terms.OPEN_ROW or ScalarMode.EXPANSION in scalars:
        return "takes terms whose number depends on the scalar"
    if block.loop and not block.fixed_time:
        return "waits when two terms share a bucket"
    return None
