"""The generated sources of the library, by name."""

from collections.abc import Sequence

from kleinian_model.curve import Curve

from . import curve_table, fields, groups, orders


def sources(curves: Sequence[Curve], with_kernels: Sequence[Curve]) -> dict[str, str]:
    found = {
        "curves.c": curve_table.source(curves),
        "groups.c": groups.source(curves),
        "orders.c": orders.source(curves),
    }
    for curve in with_kernels:
        found |= fields.kernel_sources(curve.field, curves)
    return found
