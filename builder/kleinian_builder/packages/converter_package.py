"""kln_converter_pkg: the converter's sizes, and with it the converter's ROMs."""

from pathlib import Path

from kleinian_model import converter
from kleinian_model.datapath import bits_for
from kleinian_model.profiles import Build, make_build
from kleinian_model.recoding.automaton import automaton
from kleinian_model.recoding.block import Block
from kleinian_model.recoding.fixed import FixedWindows
from kleinian_model.recoding.term import Term
from kleinian_model.recoding.window import Window, window
from kleinian_model.tau import Kleinian

from . import converter_roms as roms
from . import systemverilog as sv
from .converter_roms import pack

# Every source is read in every build, so every name has to exist. A recoder that a build lacks gets
# the tables of this width, which are the smallest.
_PLACEHOLDER_WIDTH = 2


def write(build: Build, directory: Path) -> list[Path]:
    digit_b_bits = build.digit_bits - 1 if build.has_digits else 0  # its digits travel as terms
    if not build.has_converter:
        build = make_build("toy11", "fast", {"recoder": "window", "width": _PLACEHOLDER_WIDTH})
    method = converter.recoder(build)
    b_bits = max(bits_for(converter.max_b(build) + 1), digit_b_bits)
    sliding = method if isinstance(method, Window) else window(_PLACEHOLDER_WIDTH)
    fixed = automaton(method.width if isinstance(method, FixedWindows) else _PLACEHOLDER_WIDTH)
    written = [
        roms.shares(build, directory),
        roms.expansions(
            (method if isinstance(method, Block) else sliding).table, b_bits, directory
        ),
        roms.transitions(fixed, build.curve, b_bits, directory),
    ]
    declarations = [
        sv.flag("NegatedTau", build.curve.mu < 0),
        sv.flag("UsesBlocks", isinstance(method, Block)),
        sv.flag("UsesFixedWindows", isinstance(method, FixedWindows)),
        sv.integer("Width", method.width),
        sv.integer("MaxTerms", converter.max_terms(build)),
        sv.integer("MaxA", converter.max_a(build)),
        sv.integer("MaxB", converter.max_b(build)),
        sv.integer("ABits", max(bits_for(converter.max_a(build) + 1), roms.offset_bits(build))),
        sv.integer("BBits", b_bits),
        sv.integer("RemainderBits", converter.remainder_bits(build)),
        "typedef struct packed {logic last; logic empty; logic negative;"
        " logic [BBits-1:0] b; logic [ABits-1:0] a;} term_t;",
        *(line for part in written for line in part.declarations),
        *_digits(sliding, converter.reducer(build).max_norm, b_bits),
    ]
    package = sv.write_package(directory, "kln_converter_pkg", declarations)
    return [package, *(part.module for part in written)]


def _digits(method: Window, max_norm: int, b_bits: int) -> list[str]:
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
    windows, tail_slots = method.regular_slots(max_norm)
    return [
        sv.flag("Spread", method.spread),
        sv.integer("TailXBits", method.x_bits),
        sv.integer("TailYBits", method.y_bits),
        sv.integer("RegularWindows", windows),
        sv.integer("RegularTailSlots", tail_slots),
        sv.integer("CarryDelay", delay),
        sv.integer("CarryBits", carry_bits),
        sv.array("Digits", 1 + b_bits, [pack((d.negative, 1), (d.b, b_bits)) for d in digits]),
        sv.array(
            "Carries",
            2 * carry_bits,
            [pack((c.y, carry_bits), (c.x, carry_bits)) for c in carries],
        ),
    ]
