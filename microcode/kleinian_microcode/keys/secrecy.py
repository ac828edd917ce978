"""Follows every path through a program, with the words that may hold a secret.

The keys, the pool, the scalar U and the operands that are fetched as secret are secret, and so is
all that is computed from them. A program is refused if on any path, without a reason in `reveals`,

- a secret decides a jump, or goes to the host, or to the public rows of a slot;

or if, whatever its reason,

- a secret goes to a command of the engine whose time depends on its operands;
- a slot's key is read or refreshed before a jump has found a use permitted;
- a key is committed that was not written whole, or a slot is erased while the spare is not zero;
- the engine's result is read before a jump has found it to be a point;
- the pool is read before a jump has found it full;
- a command ends, or the engine's rows are written, while the engine runs;
- calls nest deeper than the stack.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from kleinian_model.commands import Command

from .isa import (
    ROW,
    STACK_DEPTH,
    Action,
    Alu,
    Commit,
    Condition,
    Control,
    Move,
    Op,
    Place,
    Program,
    SlotRow,
    Unit,
)
from .listing import describe
from .modular import sizes

_USES = {Condition.MAY_SIGN, Condition.MAY_ECDH, Condition.MAY_MQV, Condition.MAY_EPHEMERAL}
_KEY_ROWS = {SlotRow.KEY, SlotRow.SHARE}
_NEW_KEYS = {Commit.LOADED, Commit.SEEDED, Commit.GENERATED}
_MODULAR = {Unit.F, Unit.G, Unit.D, Unit.E}  # an inversion or a multiplication mixes them
_FLAGS = Unit.NONE  # stands for NEGATIVE and ZERO among the secret parts
_DECIDED_BY = {
    Condition.NEGATIVE: _FLAGS,
    Condition.ZERO: _FLAGS,
    Condition.ENGINE_FAILED: Unit.ENGINE,
    Condition.ENGINE_POINT: Unit.ENGINE,
}


class SecrecyError(ValueError):
    pass


@dataclass(frozen=True)
class _State:
    pc: int = 0
    stack: tuple[int, ...] = ()
    secret_words: int = 0  # a bit for each word of the working memory
    secret_parts: frozenset[Unit] = frozenset({Unit.SCALAR, Unit.POOL})
    permitted: bool = False
    spare_rows: frozenset[int] = frozenset()  # that are not zero
    spare_is_stale: bool = False  # it has changed places with a slot's rows
    engine_runs: bool = False
    engine_has_point: bool = False
    pool_is_full: bool = False

    def marked(self, part: Unit, secret: bool) -> "_State":
        parts = self.secret_parts | {part} if secret else self.secret_parts - {part}
        return replace(self, secret_parts=parts)


def check(program: Program) -> None:
    seen, waiting = {_State()}, [_State()]
    while waiting:
        state = waiting.pop()
        instruction = program.instructions[state.pc]
        after = replace(state, pc=state.pc + 1)
        try:
            if isinstance(instruction, Move):
                following = {_move(instruction, after, program)}
            else:
                following = set(_control(instruction, after, program))
        except SecrecyError as error:
            raise SecrecyError(f"at {state.pc}, `{describe(instruction)}`: {error}") from None
        waiting += following - seen
        seen |= following


def _refuse_if(wrong: bool, why: str) -> None:
    if wrong:
        raise SecrecyError(why)


def _mask(place: Place, words: int) -> int:
    return (1 << words) - 1 << place.address


def _read(place: Place, words: int, state: _State) -> bool:
    """Whether it is secret."""
    if place.unit == Unit.WORK:
        return bool(state.secret_words & _mask(place, words))
    if place.unit == Unit.SLOT:
        is_key = place.address // ROW in _KEY_ROWS
        _refuse_if(is_key and not state.permitted, "no use of the key has been checked")
        return is_key
    _refuse_if(place.unit == Unit.ENGINE and not state.engine_has_point, "it may not be a point")
    return place.unit != Unit.NONE and place.unit in state.secret_parts


def _move(move: Move, state: _State, program: Program) -> _State:
    target = move.target
    secret = _read(move.source, move.words, state) | _read(move.other, move.words, state)
    secret |= move.alu == Alu.ADD_IF_NEGATIVE and _FLAGS in state.secret_parts
    secret &= not move.reveals
    state = state.marked(_FLAGS, secret)
    if move.source.unit == Unit.SEAL:
        state = state.marked(Unit.SEAL, False)
    if move.source.unit == Unit.POOL:
        _refuse_if(not state.pool_is_full, "the pool may not be full")
        state = replace(state, pool_is_full=False)
    if target.unit == Unit.WORK:
        mask = _mask(target, move.words)
        return replace(state, secret_words=state.secret_words & ~mask | mask * secret)
    if target.unit == Unit.SLOT:
        row = target.address // ROW
        _refuse_if(secret and row not in _KEY_ROWS, "a secret goes to a public row")
        if move.source.unit != Unit.NONE or move.other.unit != Unit.NONE:
            return replace(state, spare_rows=state.spare_rows | {row})
        rows = state.spare_rows - {row}
        return replace(state, spare_rows=rows, spare_is_stale=state.spare_is_stale and bool(rows))
    _refuse_if(target.unit == Unit.HOST and secret, "a secret goes to the host")
    _refuse_if(target.unit == Unit.ENGINE and state.engine_runs, "the engine is running")
    replaces = target.unit in _MODULAR and move.words == sizes(program.build).words
    part = Unit.HASH if target.unit == Unit.MESSAGE else target.unit
    return state.marked(part, secret) if secret or replaces else state


def _control(control: Control, state: _State, program: Program) -> Iterator[_State]:
    there = replace(state, pc=program.labels[control.label]) if control.label else state
    match control.op:
        case Op.ACT:
            yield _act(control, state, program)
        case Op.JUMP:
            secret = _DECIDED_BY.get(control.condition) in state.secret_parts
            _refuse_if(secret and not control.reveals, "a secret decides the jump")
            holds, fails = (state, there) if control.negated else (there, state)
            yield _knowing(control.condition, holds)
            if control.condition != Condition.ALWAYS:
                yield fails
        case Op.CALL:
            _refuse_if(len(state.stack) == STACK_DEPTH, "the stack is full")
            yield replace(there, stack=(*state.stack, state.pc))
        case Op.RETURN:
            _refuse_if(not state.stack, "the stack is empty")
            yield replace(state, pc=state.stack[-1], stack=state.stack[:-1])
        case Op.DISPATCH:
            yield from (replace(there, pc=there.pc + code) for code in range(16))
        case Op.FINISH:
            _refuse_if(state.engine_runs, "the engine is running")
            if control.commit in _NEW_KEYS:
                _require_whole_key(state, program)
            dirty = control.commit == Commit.ERASE and bool(state.spare_rows)
            _refuse_if(dirty, "the spare is not empty")


def _knowing(condition: Condition, state: _State) -> _State:
    """The state on the path on which the condition holds."""
    if condition in _USES:
        return replace(state, permitted=True)
    if condition == Condition.ENGINE_DONE:
        return replace(state, engine_runs=False)
    if condition == Condition.ENGINE_POINT:
        return replace(state, engine_has_point=True)
    if condition == Condition.POOL_READY:
        return replace(state, pool_is_full=True)
    return state


def _require_whole_key(state: _State, program: Program) -> None:
    rows = set(SlotRow) if program.build.hardened else set(SlotRow) - {SlotRow.SHARE}
    _refuse_if(state.spare_rows != rows or state.spare_is_stale, "the key is not whole")


def _act(control: Control, state: _State, program: Program) -> _State:
    match control.action:
        case Action.FETCH:
            return state.marked(Unit.HOST, control.secret)
        case Action.SUBMIT:
            leaks = Unit.ENGINE in state.secret_parts and not Command(control.argument).row.secret
            _refuse_if(leaks, "a secret goes to a command whose time varies")
            return replace(state, engine_runs=True)
        case Action.COLLECT:
            return replace(state.marked(Unit.ENGINE, False), engine_has_point=False)
        case Action.SELECT_EPHEMERAL:
            return replace(state, permitted=False)
        case Action.INVERT | Action.MULTIPLY if state.secret_parts & _MODULAR:
            return replace(state, secret_parts=state.secret_parts | _MODULAR)
        case Action.REFRESH:
            _refuse_if(not state.permitted, "no use of the key has been checked")
            _require_whole_key(state, program)
            return replace(state, spare_is_stale=True)
    return state
