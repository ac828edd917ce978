"""The converter's ROMs. Each function writes a module, and returns it with its sizes."""

from pathlib import Path
from typing import NamedTuple

from kleinian_model import converter
from kleinian_model.curve import Curve
from kleinian_model.datapath import bits_for
from kleinian_model.profiles import Build
from kleinian_model.recoding.automaton import PHASES, Automaton
from kleinian_model.recoding.fixed import fixed_windows
from kleinian_model.recoding.reduction import CELL_BITS, CORNERS, Reduction, Share
from kleinian_model.recoding.term import Term, for_curve, terminated
from kleinian_model.recoding.window import padded
from kleinian_model.seals import seals
from kleinian_model.tau import ZERO, Kleinian

from . import rom
from . import systemverilog as sv

# Steps from the reducer's choice of a row until that row shows in the quotient.
_SETTLING_ROWS = 3


class Written(NamedTuple):
    declarations: list[str]
    module: Path


def pack(*fields: tuple[int, int]) -> int:
    """Concatenates (value, bits) pairs in two's complement, the first on top."""
    word = 0
    for value, bits in fields:
        word = word << bits | value % (1 << bits)
    return word


def offset_bits(build: Build) -> int:
    """Of the sum of all the offsets of a scalar's shares, which only a hardened core keeps."""
    if not build.hardened:
        return 0
    reduce = converter.reducer(build)
    return seals(build.curve).bits + bits_for(reduce.rows + len(_corrections(reduce)))


def shares(build: Build, directory: Path) -> Written:
    reduce, ports = converter.reducer(build), converter.share_ports(build)
    value_bits, quotient_bits = converter.remainder_bits(build), reduce.fraction_bits + 1
    # A row of the RTL is what it reads in one cycle: one of the model's for each port, low first.
    idle = [Share(ZERO)] * (ports << reduce.row_bits)

    def side_by_side(rows: list[list[Share]]) -> list[list[Share]]:
        flat = [share for row in rows for share in row]
        return [(flat[i:] + idle)[: len(idle)] for i in range(0, len(flat), len(idle))]

    settling_row = 32 * build.words // (ports * reduce.row_bits)
    first_row = settling_row - reduce.rows // ports
    rows = [idle] * first_row + side_by_side(reduce.shares)[::-1] + [idle] * _SETTLING_ROWS
    rows += side_by_side(_corrections(reduce))
    used_rows = len(rows)
    rows += [idle] * (_SETTLING_ROWS + 1)
    checksum = seals(build.curve)
    image = [
        pack(
            # What the share's residue lacks of that of its part of k.
            ((share.part - checksum.residue(share.value)) % checksum.prime, offset_bits(build)),
            (share.quotient.y, quotient_bits),
            (share.quotient.x, quotient_bits),
            (-share.value.y, value_bits),
            (-share.value.x, value_bits),
        )
        # The last rows choose zero, which any row has. So their address may wrap.
        for row in rows[: 1 << bits_for(used_rows)]
        for share in row
    ]
    corners = pack(*((corner, 2) for corner in reversed(reduce.nearest_corner)))
    declarations = [
        sv.integer("SharePorts", ports),
        sv.integer("ChoiceBits", reduce.row_bits),
        sv.integer("FirstRow", first_row),
        sv.integer("SettlingRow", settling_row),
        sv.integer("CorrectionRow", settling_row + _SETTLING_ROWS),
        sv.integer("UsedRows", used_rows),
        sv.integer("Rows", len(rows)),
        sv.integer("WholeBits", reduce.whole_bits),
        sv.integer("FractionBits", reduce.fraction_bits),
        sv.integer("TallyOffsetBits", offset_bits(build)),
        sv.integer("CellBits", CELL_BITS),
        sv.vector("NearestCorner", 2 * len(reduce.nearest_corner), corners),
    ]
    bits = 2 * (quotient_bits + value_bits) + offset_bits(build)
    return Written(declarations, rom.write(directory, "shares", bits, image, ports=ports))


def _corrections(reduce: Reduction) -> list[list[Share]]:
    """The multiples of delta to take off: by the quotient's whole bits, and then by its corner.

    Each pair of a row's bits is one bit of the quotient's x and of its y.
    """
    weights = [*(1 << bit for bit in range(reduce.whole_bits)), 1]
    pairs = reduce.row_bits // 2

    def share(row_weights: list[int], choice: int) -> Share:
        parts = (Kleinian(w) * CORNERS[choice >> 2 * i & 3] for i, w in enumerate(row_weights))
        return Share(-sum(parts, ZERO) * reduce.delta)

    return [
        [share(weights[low : low + pairs], choice) for choice in range(1 << reduce.row_bits)]
        for low in range(0, len(weights), pairs)
    ]


def expansions(table: list[tuple[Term, ...]], b_bits: int, directory: Path) -> Written:
    slots = max(map(len, table))
    offset_bits = bits_for(max(entry[-1].a for entry in table if entry) + 1)
    slot_bits = 3 + b_bits + offset_bits

    def slot(t: Term) -> tuple[int, int]:
        fields = (t.last, 1), (t.empty, 1), (t.negative, 1), (t.b, b_bits), (t.a, offset_bits)
        return pack(*fields), slot_bits

    image = [pack(*map(slot, padded(tuple(terminated(entry)), slots)[::-1])) for entry in table]
    declarations = [
        sv.integer("IndexBits", bits_for(len(table))),
        sv.integer("OffsetBits", offset_bits),
        sv.integer("Slots", slots),
    ]
    return Written(declarations, rom.write(directory, "expansions", slots * slot_bits, image))


def transitions(automaton: Automaton, curve: Curve, b_bits: int, directory: Path) -> Written:
    width = automaton.width
    carry_bits = bits_for(max(map(len, automaton.carries)))
    image = [0] * (PHASES << carry_bits + width)
    for (phase, carry, bits), (digit, next_carry) in automaton.transitions.items():
        (signed,) = for_curve(curve, [digit.moved(width * phase)])
        term = converter.as_entry(fixed_windows(width), signed)
        image[pack((phase, 2), (carry, carry_bits), (bits, width))] = pack(
            (not term.empty, 1), (term.negative, 1), (term.b, b_bits), (next_carry, carry_bits)
        )
    declarations = [
        sv.integer("Places", automaton.places),
        sv.integer("CarryIndexBits", carry_bits),
    ]
    module = rom.write(directory, "transitions", 2 + b_bits + carry_bits, image)
    return Written(declarations, module)
