"""The tables kln_groups and kln_backends, and all that the first points to."""

from collections.abc import Sequence
from functools import cache

from kleinian_model.curve import Curve

from . import backends, converter, fields, koblitz
from .literals import array, struct

_PREAMBLE = """\
#include "software/tau/converter.h"

#if KLN_FULL
#define IF_FULL(pointer) pointer
#else
#define IF_FULL(pointer) NULL
#endif

"""


def source(curves: Sequence[Curve]) -> str:
    sizes = sorted({q for curve in curves if (q := koblitz.subfield_size(curve))})
    widths = sorted({converter.window_of(curve).width for curve in curves if curve.is_koblitz})
    groups = array(f"&group_{_identifier(curve)}" for curve in curves)
    return "".join(
        (
            _PREAMBLE,
            backends.table(),
            *map(fields.descriptor, dict.fromkeys(curve.field for curve in curves)),
            "#if KLN_FULL\n",
            *map(koblitz.digit_sets, sizes),
            *map(converter.tails, widths),
            "#endif\n",
            *map(_group, curves),
            f"const kln_group *const kln_groups[] = {groups};\n",
        )
    )


def _identifier(curve: Curve) -> str:
    return curve.name.replace("-", "_")


@cache
def _group(curve: Curve) -> str:
    name, field, q = _identifier(curve), curve.field, koblitz.subfield_size(curve)

    def constant(value: int) -> str:
        kind = {0: "KLN_ZERO", 1: "KLN_ONE"}.get(value, "KLN_GENERAL")
        return array((fields.element(field, value), kind))

    tables = f"static kln_base_tables base_{name};\n"
    if q == 2:
        tables += converter.converter(curve)
    if q:
        tau = koblitz.tau(curve, q, f"&converter_{name}" if q == 2 else "NULL")
        tables += f"static const kln_tau tau_{name} = {tau};\n"
    members = struct(
        field=f"&field_{fields.name_of(field)}",
        coefficients=struct(
            a=constant(curve.a),
            b=constant(curve.b),
            sqrt_b=constant(field.sqrt(curve.b)),
            a_plus_one=constant(curve.a ^ 1),
            a_squared_plus_b=constant(field.square(curve.a) ^ curve.b),
        ),
        tau=f"IF_FULL(&tau_{name})" if q else "NULL",
        base=f"IF_FULL(&base_{name})",
    )
    return f"#if KLN_FULL\n{tables}#endif\nstatic const kln_group group_{name} = {members};\n"
