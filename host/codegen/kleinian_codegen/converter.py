"""The tables of software/tau/converter.h, taken from the recoder that the core is built from."""

from functools import cache

from kleinian_model.converter import window_recoder
from kleinian_model.curve import Curve
from kleinian_model.profiles import make_build
from kleinian_model.recoding.reduction import CELL_BITS, reduction
from kleinian_model.recoding.term import Term
from kleinian_model.recoding.window import Window, window
from kleinian_model.tau import TAU

from .literals import array, boolean, struct


def window_of(curve: Curve) -> Window:
    return window_recoder(make_build(curve.name, "fast", {"recoder": "window"}))


@cache
def tails(width: int) -> str:
    """Defines tails_W."""
    rows = ([_pack(term) for term in tail if not term.empty] for tail in window(width).table)
    table = array(array(row or [0]) for row in rows)
    return f"static const uint16_t tails_{width}[][KLN_MAX_TAIL] = {table};\n"


def converter(curve: Curve) -> str:
    """Defines converter_NAME."""
    method, reduce = window_of(curve), reduction(curve)
    fractions = (
        array(share.quotient.x | share.quotient.y << 16 for share in row) for row in reduce.shares
    )
    odd_residues = range(1, 1 << method.width, 2)
    powers = (Term(0, b).value for b in range(method.max_b + 1))
    members = struct(
        width=method.width,
        x_bits=method.x_bits,
        y_bits=method.y_bits,
        fraction_bits=reduce.fraction_bits,
        cell_bits=CELL_BITS,
        spread=boolean(method.spread),
        root=TAU.residue(method.width),
        fractions=f"(const uint32_t[][4]){array(fractions)}",
        corners=f"(const uint8_t[]){array(reduce.nearest_corner)}",
        digits=f"(const uint16_t[]){array(_pack(method.digits[u]) for u in odd_residues)}",
        powers=f"(const int16_t[][2]){array(array((p.x, p.y)) for p in powers)}",
        tails=f"tails_{method.width}",
    )
    terms, tail = method.max_terms(reduce.max_norm), max(map(len, method.table))
    return (
        f"_Static_assert({terms} <= KLN_MAX_TERMS && {tail} <= KLN_MAX_TAIL"
        f' && {reduce.fraction_bits} < 16, "the converter fits its tables");\n'
        f"static const kln_converter converter_{curve.name} = {members};\n"
    )


def _pack(term: Term) -> int:
    return 0x8000 | term.negative << 14 | term.a << 4 | term.b
