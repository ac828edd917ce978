"""The constants of protocol/scalar.h: each curve's order n, for both sizes of limb."""

from collections.abc import Sequence

from kleinian_model.curve import Curve

from .literals import array, struct, words


def _row(curve: Curve, limb_bits: int) -> str:
    n = curve.order
    limbs = (8 * curve.field.byte_length + 1) // limb_bits + 1  # KLN_LIMBS_FOR a field element
    return struct(
        n=array([words(n, limb_bits)]),
        r_squared=array([words(pow(2, 2 * limbs * limb_bits, n), limb_bits)]),
        n_inverse=hex(pow(n, -1, 1 << limb_bits)),
        limbs=limbs,
        bits=n.bit_length(),
        bytes=(n.bit_length() + 7) // 8,
    )


def source(curves: Sequence[Curve]) -> str:
    wide, narrow = (array(_row(curve, bits) for curve in curves) for bits in (62, 30))
    return (
        '#include "protocol/scalar.h"\n\n'
        f"#if KLN_LIMB_BITS == 62\nconst kln_order kln_orders[] = {wide};\n"
        f"#else\nconst kln_order kln_orders[] = {narrow};\n#endif\n"
    )
