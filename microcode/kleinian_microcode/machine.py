"""What the compiler and the simulator know of a build's datapath."""

from dataclasses import dataclass
from functools import cached_property

from kleinian_model import converter, datapath
from kleinian_model.commands import Command
from kleinian_model.curve import Curve
from kleinian_model.profiles import Build

from .isa import Column, Source, Table

FLAG_LATENCY = 3  # from a test to the first word that can depend on it
OPEN_LATENCY = 2  # from opening a scalar to its first term, if that is waiting
ROW_LATENCY = 4  # the same for a row, which comes from block RAM
LATE_LATENCY = 2  # from a lookup to the first word that knows whether its window was late
IMAGE_LATENCY = 3  # from reading an element to reading its image
# A program that looks up windows waits for its first steps, and counts on a pace from then on.
_AWAITED_STEPS = 2
STEP_CYCLES = 6
WARM_UP_CYCLES = 36  # in which the generator of masks spreads a seed over its state

PRODUCT_BANK, SUM_BANK = 0, 1
TABLE_BANKS = 2, 3  # X and T; Z and U
_TEMPORARIES = 8  # at least, in each bank beside the buckets
_ROW_SUM = 3  # the coordinates that the row-by-row method keeps beside its result
_DOUBLING_SUMS = 2  # the further sums that a loop of doublings has under way
_BANK_GRAIN = 16  # the depth of a LUT RAM


@dataclass(frozen=True)
class Machine:
    build: Build

    @property
    def curve(self) -> Curve:
        return self.build.curve

    @property
    def parallel(self) -> bool:
        """Four read ports, and a bank for each unit; otherwise one port and one block RAM."""
        return self.build.parameters.datapath == "parallel"

    @property
    def forwarding(self) -> bool:
        """Not worth its logic beside a narrow multiplier, which takes tens of cycles."""
        return self.parallel or self.build.parameters.multiplier != "digit_serial"

    def write_to_read(self, bank: int) -> int:
        return 1 if self.parallel and bank not in TABLE_BANKS else 2

    @property
    def multipliers(self) -> int:
        """Each has a whole datapath, and all obey the same word."""
        return self.build.parameters.multipliers

    @property
    def dense_roots(self) -> int:
        return datapath.dense_roots(self.build)

    @property
    def has_images(self) -> bool:
        return bool(self.dense_roots) or self.multipliers > 1

    @property
    def has_lookups(self) -> bool:
        return self.build.table_first or bool(self.build.base_windows) or self.build.hardened

    def lookup_latency(self, table: Table) -> int:
        """From the word that looks an entry up to the one that reads it."""
        return {Table.RANDOM: 1, Table.BASE: 4}.get(table, 3)

    @property
    def table_entries(self) -> int:
        """A hardened core has the negatives too, behind the others."""
        return len(converter.entries(self.build)) << self.build.hardened

    def table_cell(self, table: Table, entry: int | None, column: Column) -> tuple[int, int]:
        """The bank and address of a coordinate. An empty window selects the entry None."""
        entries = self.table_entries
        row = 2 * entries * (table is Table.SPARE) + (0 if entry is None else entries + entry)
        place, bank = divmod(column, 2)
        return TABLE_BANKS[bank], 2 * row + place

    @property
    def table_depth(self) -> int:
        return 8 * self.table_entries if self.build.table_first else 0

    @property
    def steps(self) -> int:
        return converter.steps(self.build) if self.build.table_first else 0

    @property
    def awaited_steps(self) -> int:
        """A hardened core waits for all, since a second run would spoil its checksum."""
        return self.steps if self.build.hardened else _AWAITED_STEPS

    def step_due(self, step: int) -> int:
        """The cycles from the wait for the first steps to the earliest lookup of this one."""
        return STEP_CYCLES * max(0, step + 1 - self.awaited_steps)

    @cached_property
    def product_latency(self) -> int:
        return datapath.multiplier_timing(self.build).latency

    @cached_property
    def product_interval(self) -> int:
        return datapath.multiplier_timing(self.build).interval

    @property
    def conversion_latency(self) -> int:
        return self.curve.m + 3 if self.build.normal_basis else 0

    @property
    def transfer_latency(self) -> int:
        return self.build.operand_latency + self.conversion_latency

    @property
    def buckets(self) -> int:
        build = self.build
        if build.has_digits:
            return 1 << build.digit_bits - 1
        return build.parameters.max_b + 1 if build.has_converter and not build.table_first else 0

    @property
    def bucket_stride(self) -> int:
        """A power of two, so that indexing needs no adder."""
        return self.buckets and 1 << (self.buckets - 1).bit_length()

    @property
    def bank_sizes(self) -> tuple[int, ...]:
        """Of the register file."""
        if not self.parallel:
            return (4 * self.bucket_stride + 2 * _TEMPORARIES,)
        sums = self.bucket_stride + _ROW_SUM * (Command.ROWS in self.build.commands)
        sums += _DOUBLING_SUMS * self.build.has_digits
        needs = (3 * self.bucket_stride + _TEMPORARIES, sums + _TEMPORARIES)
        return tuple(-(-need // _BANK_GRAIN) * _BANK_GRAIN for need in needs)

    def bank(self, wanted: int) -> int:
        return wanted if self.parallel else 0

    @property
    def strides(self) -> tuple[int, ...]:
        """For each Frobenius unit, the squarings that it can do at once.

        In polynomial basis it does either so many or one; a rotator does any number up to it.
        """
        if self.build.normal_basis:
            return (63, 63) if self.parallel else (63,)
        if not self.parallel:
            return (1,)
        # A fifth squaring in a cycle would be the critical path, and save 3 cycles on K-163.
        return (4, 2) if self.build.has_converter and self.buckets else (4,)

    def frobenius_cycles(self, unit: int, squarings: int) -> int:
        whole, rest = divmod(squarings, self.strides[unit])
        return whole + (min(rest, 1) if self.build.normal_basis else rest)

    @cached_property
    def max_gap(self) -> int:
        """The most that a may rise in one pass of a loop. A larger rise takes empty terms."""
        if not (self.build.has_converter and self.buckets):
            return 0
        if self.build.normal_basis:
            return converter.max_a(self.build)
        return 12

    def gap_cycles(self, unit: int) -> int:
        return max(self.frobenius_cycles(unit, gap) for gap in range(self.max_gap + 1))

    def frobenius_unit(self, port: int) -> int | None:
        """The unit whose register this port can read."""
        unit = (None, 0, 1, 0)[port] if self.parallel else None
        return unit if unit is not None and unit < len(self.strides) else None

    def can_read(self, port: int, source: Source) -> bool:
        """Each source is a layer of logic, so the rare ones reach only some ports."""
        if source == Source.FROBENIUS:
            return self.frobenius_unit(port) is not None
        if source == Source.IMAGE:
            return self.has_images
        if source == Source.ENTRY:
            return self.has_lookups and port in ((1, 3) if self.parallel else (0,))
        if not self.parallel:
            forwarded = source in (Source.PRODUCT, Source.SUM)
            return port == 0 and source != Source.BANK1 and (self.forwarding or not forwarded)
        return port in {Source.CONSTANT: (0, 3), Source.OPERAND: (2,)}.get(source, (port,))
