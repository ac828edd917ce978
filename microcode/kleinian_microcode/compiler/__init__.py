"""Compiles a build's programs into its ROM."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property

from kleinian_model.commands import Command, Operand
from kleinian_model.datapath import bits_for
from kleinian_model.profiles import Build

from ..formula import Block, Code, CompileError, Kind
from ..isa import Flow, Instruction, signature
from ..machine import Machine
from ..programs import WIPE, write_programs
from .assembler import Assembler
from .flow import Placement, Register, cells_written, flow_graph, place_variables
from .lowering import Lowered, Lowering
from .modulo import schedule_loop
from .schedule import Schedule, schedule_block
from .secrecy import check_constant_time


@dataclass
class Rom:
    machine: Machine
    words: list[Instruction]
    blocks: list[Block]  # for each word, the block that it belongs to
    phases: list[str]  # and its heading in the account of cycles
    labels: dict[str, int]
    entries: dict[Command, int]
    constants: list[int]  # in polynomial basis
    rest: dict[Register, int]  # what every register and cell of the table holds between requests

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The widths that the instruction set leaves to each build."""
        amounts = [unit.amount for word in self.words for unit in word.frobenius]
        return {
            "AddressBits": bits_for(max(*self.machine.bank_sizes, self.machine.table_depth)),
            "StepBits": bits_for(max(word.step for word in self.words) + 1),
            "AmountBits": bits_for(max(*amounts, self.machine.max_gap, *self.machine.strides) + 1),
            "PcBits": bits_for(len(self.words)),
        }


@cache
def compile_build(build: Build) -> Rom:
    code = write_programs(Machine(build))
    for command in build.commands:
        check_interface(code, command)
    return compile_code(code)


def check_interface(code: Code, command: Command) -> None:
    """A program fetches and stores exactly what the table of commands says."""
    if command not in code.entries:
        raise CompileError(f"{command.name.lower()} has no program")
    blocks = {visit.block for visit in flow_graph(code, code.entries[command])}
    nodes = [node for block in blocks for node in block.live_nodes()]
    # Blinding changes no result, so a public command may share the program of a secret one.
    optional = set() if command.row.secret else {Operand.BLIND}
    operands = code.machine.build.operands(command)
    for kind, listed in (Kind.OPERAND, operands), (Kind.STORE, command.row.results):
        found = {node.detail for node in nodes if node.kind is kind}
        if differing := (found ^ set(listed)) - optional:
            names = ", ".join(sorted(name.name for name in differing))
            raise CompileError(f"the program and the row of {command.name} disagree on {names}")


def compile_code(code: Code) -> Rom:
    for command in code.constant_time:
        check_constant_time(code, command)
    machine = code.machine
    placement = place_variables(code)
    file = {
        Register(bank, address): 0
        for bank, size in enumerate(machine.bank_sizes)
        for address in range(size)
    } | {placement.registers[bucket]: bucket.rest for bucket in code.buckets}
    table = dict.fromkeys(sorted(cells_written(machine, code.blocks)), 0)
    rom = Rom(machine, [], [], [], {}, {}, [1], file | table)

    # For each block that can run, the cells of the table that its programs write.
    written: dict[Block, set[Register]] = defaultdict(set)
    for start in [*code.entries.values(), WIPE]:
        program = {visit.block for visit in flow_graph(code, start)}
        cells = set(table) if start == WIPE else cells_written(machine, program)
        for block in program:
            written[block] |= cells

    for block in filter(written.__contains__, code.blocks):
        lowered = Lowering(machine, block, placement, rom.constants).run()
        schedule = _schedule(machine, block, lowered, placement, set(file))
        assembler = Assembler(machine, block, lowered, schedule)
        if block.flow is Flow.DONE:
            assembler.wipe(file | dict.fromkeys(sorted(written[block]), 0))
        words, repeat_from = assembler.finish()
        rom.labels[block.label] = len(rom.words)
        for word in words:
            if block.loop and word.flow or word.flow is Flow.IF_LATE:
                word.target = len(rom.words) + repeat_from
        rom.words += words
        rom.blocks += [block] * len(words)
        rom.phases += assembler.phases(words)

    for word, block in zip(rom.words, rom.blocks, strict=True):
        if word.flow is block.flow and block.target:
            word.target = rom.labels[block.target]
    if machine.build.hardened:
        for word in rom.words:
            word.signature = signature(word, rom.sizes)
    rom.entries = {command: rom.labels[label] for command, label in code.entries.items()}
    return rom


def _schedule(
    machine: Machine, block: Block, lowered: Lowered, placement: Placement, registers: set[Register]
) -> Schedule:
    kept = placement.held(placement.live_out[block])
    kept |= {register._replace(indexed=True) for register in kept}
    free = registers - kept - placement.held(placement.live_in[block])
    schedule = schedule_block(machine, lowered, free, kept, block.loop)
    if schedule is None:
        raise CompileError(f"{block.label} needs more registers than {machine.build.name} has")
    if block.loop and machine.parallel:
        may_space = not block.fixed_time
        return schedule_loop(machine, lowered, free, schedule.length, may_space) or schedule
    return schedule
