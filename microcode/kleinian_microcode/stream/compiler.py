"""Compiles the stream engine's programs into its two ROMs."""

from dataclasses import dataclass, field
from functools import cache

from kleinian_model.commands import Command
from kleinian_model.converter import regular_terms
from kleinian_model.datapath import bits_for
from kleinian_model.profiles import Build

from ..compiler import check_interface
from ..compiler.secrecy import check_constant_time
from ..formula import Block, Code
from .finishing import finish, wiping_program
from .isa import REGISTERS, TURNS, Bundle, Operation, most_squarings
from .linking import Linked, link
from .lowering import Lowered, Lowering
from .programs import write_programs
from .runs import Draft, form_runs
from .schedule import schedule

# From the last operation of a round to the first of the next, if that is waiting.
ROUND_GAP = 5


@dataclass
class StreamRom:
    build: Build
    # Operation 0 is the one that an idle engine issues.
    operations: list[Operation] = field(default_factory=lambda: [Operation()])
    bundles: list[Bundle] = field(default_factory=list)
    phases: list[list[str]] = field(default_factory=list)  # of each bundle's operations
    entries: dict[Command, int] = field(default_factory=dict)
    wipe_entry: int = 0

    @property
    def sizes(self) -> dict[str, int]:
        """The widths that the instruction set leaves to each build."""
        return {
            "RegisterBits": bits_for(REGISTERS),
            "EntryBits": bits_for(self.build.parameters.max_b + 1),
            "GapBits": bits_for(most_squarings(self.build) + 1),
            "TermIndexBits": bits_for(regular_terms(self.build)),
            "AddressBits": bits_for(len(self.operations)),
            "LengthBits": bits_for(max(bundle.more for bundle in self.bundles) + 1),
            "BundleBits": bits_for(len(self.bundles)),
        }

    def program(self, entry: int) -> range:
        """The addresses of the bundles that run from this one on."""
        last = next(n for n in range(entry, len(self.bundles)) if self.bundles[n].last)
        return range(entry, last + 1)

    def round_cycles(self, command: Command) -> int:
        """From a round's first operation to its last."""
        return TURNS * sum(self.bundles[n].more + 1 for n in self.program(self.entries[command]))


@cache
def compile_stream(build: Build) -> StreamRom:
    code = write_programs(build)
    for command in build.commands:
        check_interface(code, command)
    return compile_stream_code(code)


def compile_stream_code(code: Code) -> StreamRom:
    for command in code.constant_time:
        check_constant_time(code, command)
    build = code.machine.build
    rom = StreamRom(build)
    starts: dict[tuple[Operation, ...], int] = {}

    @cache
    def scheduled(block: Block) -> tuple[Lowered, list[list[Draft]]]:
        lowered = Lowering(block, most_squarings(build)).run()
        return lowered, schedule(build, form_runs(lowered.steps))

    def append(program: list[Linked]) -> int:
        """Bundles that are alike, such as the passes of a loop, share their operations."""
        entry = len(rom.bundles)
        for linked in program:
            start = starts.setdefault(tuple(linked.operations), len(rom.operations))
            if start == len(rom.operations):
                rom.operations += linked.operations
            more, last = len(linked.operations) - 1, linked is program[-1]
            rom.bundles.append(Bundle(start, more, linked.scalar, linked.term, last))
            rom.phases.append(linked.phases)
        return entry

    rom.wipe_entry = append(wiping_program())
    for command, label in code.entries.items():
        rom.entries[command] = append(finish(build, link(code, label, scheduled)))
    return rom
