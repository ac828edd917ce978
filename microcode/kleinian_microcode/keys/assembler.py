"""Collects instructions, and finds room for the numbers and constants that they name."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kleinian_model.commands import Error
from kleinian_model.profiles import Build

from .isa import (
    NOWHERE,
    Action,
    Alu,
    Commit,
    Condition,
    Control,
    Instruction,
    Kind,
    Move,
    Op,
    Place,
    Program,
    Unit,
)

# These take and give the most significant word first.
_DESCENDING = {Unit.SCALAR, Unit.COMMAND, Unit.HOST, Unit.POOL, Unit.MESSAGE, Unit.SEAL}
_CARRYING = {Alu.ADD, Alu.SUBTRACT, Alu.ADD_IF_NEGATIVE, Alu.SHIFT_BYTE}


class Assembler:
    def __init__(self, build: Build) -> None:
        self.build = build
        self._instructions: list[Instruction] = []
        self._labels: dict[str, int] = {}
        self._constants: list[int] = []
        self._work_words = 0
        self._failures: set[Error] = set()

    def program(self) -> Program:
        for error in sorted(self._failures):
            self.label(_failure(error))
            self._control(Op.FINISH, error=error)
        self._failures.clear()
        instructions, constants = tuple(self._instructions), tuple(self._constants)
        return Program(self.build, instructions, self._labels, constants, self._work_words)

    # ---- Numbers

    def variable(self, name: str, words: int) -> Place:
        self._work_words += words
        return Place(Unit.WORK, self._work_words - words, words, name)

    def constant(self, value: int, words: int, name: str = "") -> Place:
        """It shares the words of earlier constants where it can."""
        assert 0 <= value < 1 << 32 * words
        wanted, known = [value >> 32 * i & 0xFFFFFFFF for i in range(words)], self._constants
        address = next(
            i for i in range(len(known) + 1) if known[i : i + words] == wanted[: len(known) - i]
        )
        known += wanted[len(known) - address :]
        return Place(Unit.CONSTANT, address, words, name or hex(value))

    # ---- Moves

    def move(
        self,
        target: Place,
        source: Place | int,
        alu: Alu = Alu.XOR,
        other: Place | int = NOWHERE,
        reveals: str = "",
    ) -> None:
        """target = source, or source `alu` other, on the low words that all three have."""
        if isinstance(source, int) or source.unit == Unit.CONSTANT:
            assert other is NOWHERE, "a move has one constant"
            source, other = NOWHERE, source
        words = min(p.words for p in (target, source, other) if isinstance(p, Place))
        if isinstance(other, int):
            other = self.constant(other, words) if other else NOWHERE
        descending = alu == Alu.SHIFT_SPARE or bool({source.unit, target.unit} & _DESCENDING)
        assert not (descending and alu in _CARRYING), "carries need the lowest word first"
        self._instructions.append(Move(target, source, alu, other, words, descending, reveals))

    # ---- Control

    def label(self, name: str) -> None:
        assert name not in self._labels, name
        self._labels[name] = len(self._instructions)

    def act(self, action: Action, argument: int = 0, secret: bool = False) -> None:
        self._control(Op.ACT, action=action, argument=argument, secret=secret)

    def jump(self, label: str) -> None:
        self.jump_if(Condition.ALWAYS, label)

    def jump_if(self, condition: Condition, label: str, reveals: str = "") -> None:
        self._control(Op.JUMP, condition=condition, label=label, reveals=reveals)

    def jump_unless(self, condition: Condition, label: str, reveals: str = "") -> None:
        self._control(Op.JUMP, condition=condition, negated=True, label=label, reveals=reveals)

    def wait_while(self, condition: Condition) -> None:
        self.jump_if(condition, self._here())

    def wait_until(self, condition: Condition) -> None:
        self.jump_unless(condition, self._here())

    @contextmanager
    def when(self, condition: Condition, holds: bool = True, reveals: str = "") -> Iterator[None]:
        """The instructions inside run only if the condition holds, or only if it does not."""
        end = f".after {len(self._instructions)}"
        self._control(Op.JUMP, condition=condition, negated=holds, label=end, reveals=reveals)
        yield
        self.label(end)

    def call(self, label: str) -> None:
        self._control(Op.CALL, label=label)

    @contextmanager
    def subroutine(self, label: str) -> Iterator[None]:
        self.label(label)
        yield
        self._control(Op.RETURN)

    def dispatch(self, labels: list[str]) -> None:
        """Jumps to the label that the low four bits of the command's code choose."""
        table = f".table {len(self._instructions)}"
        self._control(Op.DISPATCH, label=table)
        self.label(table)
        for label in labels:
            self.jump(label)
        for _ in range(16 - len(labels)):
            self._control(Op.FINISH, error=Error.COMMAND)

    def finish(self, kind: Kind, commit: Commit = Commit.NOTHING) -> None:
        self._control(Op.FINISH, kind=kind, commit=commit)

    def relay(self) -> None:
        self._control(Op.FINISH, relay=True)

    def fail_if(self, condition: Condition, error: Error, reveals: str = "") -> None:
        self._failures.add(error)
        self.jump_if(condition, _failure(error), reveals)

    def fail_unless(self, condition: Condition, error: Error, reveals: str = "") -> None:
        self._failures.add(error)
        self.jump_unless(condition, _failure(error), reveals)

    def _control(self, op: Op, **fields: Any) -> None:
        self._instructions.append(Control(op, **fields))

    def _here(self) -> str:
        name = f".at {len(self._instructions)}"
        self.label(name)
        return name


def _failure(error: Error) -> str:
    return f"error {error.name}"
