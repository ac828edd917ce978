"""A ROM and the instruction set as text. docs/design/microcode.md has the key."""

from dataclasses import fields
from enum import IntEnum

from .compiler import Rom
from .isa import Data, Flow, Instruction, Load, Read, Source, Transfer, Write


def listing(rom: Rom) -> str:
    lines = [f"# {rom.machine.build.name}: {len(rom.words)} words"]
    lines += [f"# c{number} = {value:#x}" for number, value in enumerate(rom.constants)]
    labels = {address: label for label, address in rom.labels.items()}
    for address, word in enumerate(rom.words):
        if address in labels:
            lines += ["", f"{labels[address]}:"]
        parts = _multiplier(rom, word) + _adder(rom, word) + _writes(word) + _control(word, labels)
        lines.append(f"{address:5}  {'; '.join(parts) or 'nop'}")
    return "\n".join(lines) + "\n"


def _register(bank: int, place: Read | Write) -> str:
    return f"{'rsxz'[bank]}{place.address}" + f"[b@{place.stage}]" * place.indexed


def _read(rom: Rom, word: Instruction, port: int) -> str:
    read = word.reads[port]
    text = {
        Source.NONE: "0",
        Source.BANK0: _register(0, read),
        Source.BANK1: _register(1, read),
        Source.CONSTANT: f"c{read.address}",
        Source.FROBENIUS: f"F{rom.machine.frobenius_unit(port)}",
    }.get(read.source, read.source.name.lower())
    if read.condition:
        stage = f"@{read.stage}" if read.stage else ""
        condition = f"{'not ' * read.invert}{read.condition.name.lower()}{stage}"
        return f"({text} if {condition}{' else its twin' * read.twin})"
    return text


def _multiplier(rom: Rom, word: Instruction) -> list[str]:
    if rom.machine.parallel:
        parts = [f"mul {_read(rom, word, 0)} * {_read(rom, word, 1)}"] * word.multiply
    else:
        parts = [f"factor {_read(rom, word, 0)}"] * word.load_factor
        parts += [f"mul factor * {_read(rom, word, 0)}"] * word.multiply
    return parts + ["product += acc"] * word.accumulate + ["acc = product"] * word.keep


def _adder(rom: Rom, word: Instruction) -> list[str]:
    addends = [_read(rom, word, port) for port in (2, 3) if word.reads[port].source]
    parts = [f"add {' + '.join(addends)}"] * bool(addends) + ["square sum"] * word.square
    parts += [f"{word.image.name.lower()} sum"] * bool(word.image)
    for unit, order in enumerate(word.frobenius):
        if order.load:
            given = "sum" if rom.machine.parallel else _read(rom, word, 0)
            parts.append(f"F{unit} {'+=' if order.load is Load.ADD else '='} {given}")
        if order.amount or order.by_gap:
            parts.append(f"square F{unit} x{order.amount or f'gap@{order.stage}'}")
    if word.verdict:
        parts.append(f"{word.verdict.name.lower()} = {word.test.name.lower()}(sum)")
    return parts


def _writes(word: Instruction) -> list[str]:
    names = {Data.ZERO: "0", Data.ONE: "1"}
    return [
        f"{_register(bank, write)} = {names.get(write.data, write.data.name.lower())}"
        + f" if term@{write.stage}" * write.guarded
        for bank, write in enumerate(word.writes)
        if write.data
    ]


def _control(word: Instruction, labels: dict[int, str]) -> list[str]:
    parts = ["await"] * word.await_term
    if word.lookup:
        parts.append(f"look up {word.lookup.name.lower()}[{word.step}].{word.column.name}")
    if word.transfer:
        verb = "fetch operand" if word.transfer is Transfer.FETCH else "store result"
        parts.append(f"{verb} {word.slot}")
    if word.terms:
        parts.append(word.terms.name.lower())
    if word.counter:
        parts.append(f"{word.counter.name.lower()} count")
    if word.flow in (Flow.RETURN, Flow.DONE):
        parts.append(word.flow.name.lower())
    elif word.flow:
        stage = f"@{word.flow_stage}" if word.flow_stage else ""
        parts.append(f"{word.flow.name.lower()}{stage} {labels.get(word.target, word.target)}")
    return parts + [f"pause {word.pause}"] * bool(word.pause)


def instruction_table() -> str:
    """In Markdown."""
    rows = ["| field | values | meaning |", "|---|---|---|"]
    for outer in fields(Instruction):
        group = getattr(Instruction(), outer.name)
        grouped = isinstance(group, list)
        for spec in fields(group[0]) if grouped else [outer]:
            name = f"{outer.name}[{len(group)}].{spec.name}" if grouped else spec.name
            values = "flag" if isinstance(spec.default, bool) else "number"
            if isinstance(spec.default, IntEnum):
                values = ", ".join(member.name.lower() for member in type(spec.default))
            rows.append(f"| `{name}` | {values} | {spec.metadata['doc']} |")
    return "\n".join(rows) + "\n"
