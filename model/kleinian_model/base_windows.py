"""How a scalar is cut into windows for kG, and how much block RAM their tables take.

A window's bits t stand for t * 2^place. Every window but the lowest is centred: it gives up half
of its largest value, which leaves an odd multiple of 2^(place - 1), with either sign and never 0.
So its table needs only the positive half. The lowest window makes up for all that the others gave
up, and has an entry for each t. No carry runs between windows, and no scalar is special.
"""

from typing import NamedTuple

from .curve import Curve

MAX_WINDOW = 10

_PART_RAMS = 208  # block RAMs in an ECP5-85F
_TABLE_SHARE_RAMS = _PART_RAMS // 4
_USUAL_WINDOWS = (5, 6, 7)
_KEY_SLOT_RAMS = 24  # kept free in every build, so that adding slots changes nothing else
_RAM_BITS = 18 * 1024  # of an ECP5's block RAM
_RAM_DEPTHS = (2048, 1024, 512)  # the shapes that use all of those bits
_MOST_ABREAST = 3  # each costs 2m flip-flops, and LUTs to add them


class Window(NamedTuple):
    place: int  # of its lowest bit
    width: int

    @property
    def signed(self) -> bool:
        return self.place > 0

    @property
    def entries(self) -> int:
        return 1 << self.width - self.signed

    def digit(self, k: int) -> tuple[int, bool]:
        """The entry that k selects, and whether it is to be negated."""
        bits = k >> self.place
        negative = self.signed and not bits >> self.width - 1 & 1
        return (~bits if negative else bits) % self.entries, negative

    def multiples(self, scalar_bits: int) -> range:
        """For each entry, its multiple of G."""
        if self.signed:
            return range(1 << self.place - 1, 1 << self.place + self.width - 1, 1 << self.place)
        given_up = (1 << scalar_bits - 1) - (1 << self.width - 1)
        return range(given_up, given_up + self.entries)


def deal_windows(scalar_bits: int, widest: int, tables: int) -> list[list[Window]]:
    """As few windows as will do, and equally many for each table.

    A table's windows come largest first, so that each starts at a multiple of its size.
    """
    count = -(-scalar_bits // (widest * tables)) * tables
    windows, place = [], 0
    for index in range(count):
        windows.append(Window(place, (scalar_bits + index) // count))
        place += windows[-1].width
    return [sorted(windows[first::tables], key=lambda w: -w.entries) for first in range(tables)]


class Layout(NamedTuple):
    """Each table has a ROM of this shape, with entry i in row i % depth."""

    block_rams: int  # for all of them
    abreast: int  # entries in a row
    depth: int


def layout(m: int, tables: list[list[Window]]) -> Layout:
    """The shape that takes the fewest block RAMs, without a multiplexer behind them."""
    entries = max(sum(window.entries for window in windows) for windows in tables)

    def of_depth(depth: int) -> Layout:
        abreast = -(-entries // depth)
        block_rams = -(-abreast * 2 * m * depth // _RAM_BITS)
        return Layout(len(tables) * block_rams, abreast, min(depth, entries))

    deepest, *others = map(of_depth, _RAM_DEPTHS)
    return min([deepest, *(shape for shape in others if shape.abreast <= _MOST_ABREAST)])


def usual_window(curve: Curve, tables: int) -> int:
    """The window that an engine gets on an ECP5-85F, or 0 if no table worth having fits.

    A table that takes more than its share of the block RAMs pushes the engine's own away from their
    logic, which costs more clock than the wider window saves in cycles.
    """
    if curve.m < 32:
        return 3  # so that a toy curve has enough windows to test
    block_rams = {
        widest: layout(
            curve.m, deal_windows(8 * curve.field.byte_length, widest, tables)
        ).block_rams
        for widest in _USUAL_WINDOWS
    }
    rest_of_engine = curve.m // 4 + 8
    if min(block_rams.values()) > _PART_RAMS - _KEY_SLOT_RAMS - rest_of_engine:
        return 0
    modest = [widest for widest, needed in block_rams.items() if needed <= _TABLE_SHARE_RAMS]
    return max(modest, default=min(_USUAL_WINDOWS))
