"""The stream engine's programs as text, and the account of their cycles."""

from collections import Counter

from kleinian_model.commands import Command

from ..isa import Transfer
from .compiler import ROUND_GAP, StreamRom
from .finishing import uses_term
from .isa import ONE, TURNS, Adds, Choice, Data, Operation

_CHOICES = {
    Choice.PLAIN: "{}",
    Choice.IF_FLAG: "{} if flag",
    Choice.UNLESS_FLAG: "{} unless flag",
    Choice.ENTRY_OR_ZERO: "{}[b] or 0",
    Choice.ENTRY_OR_ONE: "{}[b] or 1",
}
_ADDS = {Adds.NEVER: "=", Adds.ALWAYS: "+=", Adds.IF_NEGATIVE: "= B if negative, +"}


def _register(number: int) -> str:
    return str(number) if number <= ONE else f"r{number}"


def _describe(op: Operation) -> str:
    parts = []
    if op._replace(data=Data.NONE, w=0) != Operation():
        parts += [
            f"A {_ADDS[Adds(op.a_adds)]} {_register(op.a)}",
            f"B {_ADDS[op.b_adds]} {_CHOICES[op.choice].format(_register(op.b))}",
        ]
    total = "AB" + " + last" * op.accumulate
    total += f" + operand {op.slot}" * (op.transfer is Transfer.FETCH)
    if op.data is Data.VALUE:
        amounts = [str(op.squarings)] * bool(op.squarings) + ["gap"] * op.by_gap
        parts.append(
            f"r{op.w} = " + (f"tau^({' + '.join(amounts)})({total})" if amounts else total)
        )
    elif op.data:
        parts.append(f"r{op.w} = {int(op.data is Data.ONE)}")
    if op.transfer is Transfer.STORE:
        parts.append(f"result {op.slot} = {total}")
    if op.verdict:
        parts.append(f"{op.verdict.name.lower()} if {op.test.name.lower()}({total})")
    return "; ".join(parts) or "idle"


def listing(rom: StreamRom) -> str:
    """A bundle whose operations have been shown before only names them."""
    entries = {"wipe": rom.wipe_entry} | {c.name.lower(): n for c, n in rom.entries.items()}
    lines, shown = [], set()
    for label, entry in entries.items():
        lines.append(f"{label}:")
        for n in rom.program(entry):
            start, more, scalar, term, _ = rom.bundles[n]
            operations = rom.operations[start : start + more + 1]
            heading = f"  bundle {n}: {start} to {start + more}"
            lines.append(
                heading + f", term {term} of {'uv'[scalar]}" * any(map(uses_term, operations))
            )
            if start not in shown:
                lines += (f"  {i:6}  {_describe(op)}" for i, op in enumerate(operations, start))
            shown.add(start)
    return "\n".join(lines) + "\n"


def account(rom: StreamRom, command: Command) -> str:
    """One engine's cycles for each result, by phase, when its rounds are full."""
    program = rom.program(rom.entries[command])
    cycles: dict[str, float] = dict(Counter(phase for n in program for phase in rom.phases[n]))
    cycles["between rounds"] = ROUND_GAP / TURNS
    cycles["all"] = sum(cycles.values())
    rows = (f"{phase:16}{count:7.1f}" for phase, count in cycles.items())
    return "\n".join([f"{'phase':16}{'cycles':>7}", *rows])
