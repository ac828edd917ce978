"""The table of core/curve.h."""

from collections.abc import Sequence

from kleinian_model.curve import Curve
from kleinian_model.curves import aliases
from kleinian_model.k4 import K4_149

from .literals import big_endian, string, struct, words


def _family(curve: Curve) -> str:
    if curve is K4_149:
        return "KLN_FAMILY_KOBLITZ4"
    return "KLN_FAMILY_KOBLITZ" if curve.is_koblitz else "KLN_FAMILY_RANDOM"


def _row(index: int, curve: Curve) -> str:
    field_bytes = (curve.m + 7) // 8
    order_bytes = (curve.order.bit_length() + 7) // 8
    x, y = curve.generator
    return struct(
        name=string(curve.name),
        nist=string(curve.nist),
        oid=string(curve.oid),
        aliases=string("".join(rf"{name}\000" for name in aliases(curve))),
        a=big_endian(curve.a, field_bytes),
        b=big_endian(curve.b, field_bytes),
        order=big_endian(curve.order, order_bytes),
        cofactor=curve.cofactor,
        m=curve.m,
        order_bits=curve.order.bit_length(),
        field_bytes=field_bytes,
        order_bytes=order_bytes,
        family=_family(curve),
        index=index,
        generator=f"{{{words(x, 32)}, {words(y, 32)}, 0, 0}}",
    )


def source(curves: Sequence[Curve]) -> str:
    rows = ", ".join(_row(index, curve) for index, curve in enumerate(curves))
    return (
        '#include "core/curve.h"\n\n'
        f"const kln_curve kln_curves[] = {{{rows}}};\n"
        f"const size_t kln_curve_count = {len(curves)};\n"
    )
