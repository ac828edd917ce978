"""A program as text."""

from kleinian_model.commands import Command, Operand, Result

from .isa import Action, Alu, Commit, Condition, Control, Instruction, Move, Op, Program, Unit

_FORMS = {
    Alu.XOR: "{} ^ {}",
    Alu.AND: "{} & {}",
    Alu.ADD: "{} + {}",
    Alu.SUBTRACT: "{} - {}",
    Alu.ADD_IF_NEGATIVE: "{} + {} if negative",
    Alu.ADD_WORDS: "{} + {} in each word",
    Alu.SHIFT_BYTE: "{} << 8",
    Alu.SHIFT_SPARE: "{} >> spare bits",
}
_ARGUMENTS = {Action.FETCH: Operand, Action.GIVE: Result, Action.SUBMIT: Command}


def listing(program: Program) -> str:
    names = {pc: label for label, pc in program.labels.items() if not label.startswith(".")}
    lines = [f"The key unit's program for {program.build.name}"]
    for pc, instruction in enumerate(program.instructions):
        if pc in names:
            lines += ["", f"{names[pc]}:"]
        text = describe(instruction)
        if isinstance(instruction, Control) and instruction.label.startswith("."):
            text = text.replace(instruction.label, str(program.labels[instruction.label]))
        reason = f"  ; reveals: {instruction.reveals}" if instruction.reveals else ""
        lines.append(f"{pc:5}  {text}{reason}")
    return "\n".join(lines) + "\n"


def describe(instruction: Instruction) -> str:
    return _move(instruction) if isinstance(instruction, Move) else _control(instruction)


def _move(move: Move) -> str:
    source, other = (0 if p.unit == Unit.NONE else p for p in (move.source, move.other))
    plain = move.alu == Alu.XOR and not (source and other)
    value = (source or other) if plain else _FORMS[move.alu].format(source, other)
    target = "flags" if move.target.unit == Unit.NONE else move.target
    return f"{target} = {value}  ({move.words})"


def _control(control: Control) -> str:
    if control.op == Op.ACT:
        names = _ARGUMENTS.get(control.action)
        return control.action.name.lower() + (f" {names(control.argument).name}" if names else "")
    words = [control.op.name.lower(), control.label]
    if control.condition != Condition.ALWAYS:
        words += ["unless" if control.negated else "if", control.condition.name]
    if control.relay:
        words.append("with the engine's error")
    elif control.op == Op.FINISH:
        words.append(f"with the error {control.error.name}" if control.error else control.kind.name)
    if control.commit != Commit.NOTHING:
        words.append(f"and commit {control.commit.name}")
    return " ".join(filter(None, words))
