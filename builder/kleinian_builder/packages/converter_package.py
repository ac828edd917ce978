"""kln_converter_pkg: the converter's sizes and ROM images."""

from pathlib import Path

from kleinian_model.converter import max_a, max_terms, recoder, remainder_bits
from kleinian_model.datapath import bits_for
from kleinian_model.profiles import Build, make_build
from kleinian_model.recoding.block import Block
from kleinian_model.recoding.reduction import CELL_BITS, CORNERS, Reduction, Share, reduction
from kleinian_model.recoding.term import Term, terminated
from kleinian_model.recoding.window import Window, padded, window
from kleinian_model.tau import Kleinian

from . import rom
from . import systemverilog as sv

# Steps from the reducer's choice of a row until that row shows in the sums.
_SETTLING_ROWS = 3


def write(build: Build, directory: Path) -> list[Path]:
    if not build.has_converter:
        # Its sources are still read, so every name has to exist.
        build = make_build("toy11", "fast", {"width": 2})
    method, reduce = recoder(build), reduction(build.curve)
    if not isinstance(method, Window | Block):
        raise ValueError("recoder = fixed has no RTL yet")
    b_bits = bits_for(method.max_b + 1)
    reducer, shares = _reducer(directory, reduce, build.words, remainder_bits(build))
    term_table, expansions = _term_table(directory, method.table, b_bits)
    declarations = [
        sv.flag("NegatedTau", build.curve.mu < 0),
        sv.flag("UsesBlocks", isinstance(method, Block)),
        sv.integer("Width", method.width),
        sv.integer("MaxTerms", max_terms(build)),
        sv.integer("MaxA", max_a(build)),
        sv.integer("MaxB", method.max_b),
        sv.integer("ABits", bits_for(max_a(build) + 1)),
        sv.integer("BBits", b_bits),
        sv.integer("RemainderBits", remainder_bits(build)),
        "typedef struct packed {logic last; logic empty; logic negative;"
        " logic [BBits-1:0] b; logic [ABits-1:0] a;} term_t;",
        *reducer,
        *term_table,
        *_digits(method if isinstance(method, Window) else window(2), reduce, b_bits),
    ]
    return [sv.write_package(directory, "kln_converter_pkg", declarations), shares, expansions]


def _pack(*fields: tuple[int, int]) -> int:
    """Concatenates (value, bits) pairs in two's complement, the first on top."""
    word = 0
    for value, bits in fields:
        word = word << bits | value % (1 << bits)
    return word


def _reducer(
    directory: Path, reduce: Reduction, words: int, value_bits: int
) -> tuple[list[str], Path]:
    idle = [Share(Kleinian(0))] * 4
    multiples = [
        [Share(Kleinian(-1 << bit) * corner * reduce.delta) for corner in CORNERS]
        for bit in (*range(reduce.whole_bits), 0)
    ]
    first_row = 16 * words - reduce.rows
    rows = [idle] * first_row + reduce.shares[::-1] + [idle] * _SETTLING_ROWS + multiples
    rows += [idle] * (_SETTLING_ROWS + 1)
    quotient_bits = reduce.fraction_bits + 1
    image = [
        _pack(
            (share.quotient.y, quotient_bits),
            (share.quotient.x, quotient_bits),
            (-share.value.y, value_bits),
            (-share.value.x, value_bits),
        )
        for row in rows
        for share in row
    ]
    corners = _pack(*((corner, 2) for corner in reversed(reduce.nearest_corner)))
    declarations = [
        sv.integer("FirstRow", first_row),
        sv.integer("SettlingRow", 16 * words),
        sv.integer("CorrectionRow", 16 * words + _SETTLING_ROWS),
        sv.integer("Rows", len(rows)),
        sv.integer("WholeBits", reduce.whole_bits),
        sv.integer("FractionBits", reduce.fraction_bits),
        sv.integer("CellBits", CELL_BITS),
        sv.vector("NearestCorner", 2 * len(reduce.nearest_corner), corners),
    ]
    return declarations, rom.write(directory, "shares", 2 * (quotient_bits + value_bits), image)


def _term_table(
    directory: Path, table: list[tuple[Term, ...]], b_bits: int
) -> tuple[list[str], Path]:
    slots = max(map(len, table))
    offset_bits = bits_for(max(entry[-1].a for entry in table if entry) + 1)
    slot_bits = 3 + b_bits + offset_bits

    def slot(t: Term) -> tuple[int, int]:
        fields = (t.last, 1), (t.empty, 1), (t.negative, 1), (t.b, b_bits), (t.a, offset_bits)
        return _pack(*fields), slot_bits

    image = [_pack(*map(slot, padded(tuple(terminated(entry)), slots)[::-1])) for entry in table]
    declarations = [
        sv.integer("IndexBits", bits_for(len(table))),
        sv.integer("OffsetBits", offset_bits),
        sv.integer("Slots", slots),
    ]
    return declarations, rom.write(directory, "expansions", slots * slot_bits, image)


def _digits(method: Window, reduce: Reduction, b_bits: int) -> list[str]:
    w = method.width
    odd = (Kleinian(x, -y) for y in range(1 << w - 1) for x in range(1, 1 << w, 2))
    digits = [method.digits[rest.residue(w)] for rest in odd]
    delay = 2 if w >= 5 else 1
    carries = [
        Term(0, b, negative).value.shifted(delay + 2)
        for negative in (False, True)
        for b in range(1 << b_bits)
    ]
    carry_bits = max(abs(part) for c in carries for part in (c.x, c.y)).bit_length() + 1
    windows, tail_slots = method.regular_slots(reduce.max_norm)
    return [
        sv.flag("Spread", method.spread),
        sv.integer("TailXBits", method.x_bits),
        sv.integer("TailYBits", method.y_bits),
        sv.integer("RegularWindows", windows),
        sv.integer("RegularTailSlots", tail_slots),
        sv.integer("CarryDelay", delay),
        sv.integer("CarryBits", carry_bits),
        sv.array("Digits", 1 + b_bits, [_pack((d.negative, 1), (d.b, b_bits)) for d in digits]),
        sv.array(
            "Carries",
            2 * carry_bits,
            [_pack((c.y, carry_bits), (c.x, carry_bits)) for c in carries],
        ),
    ]
