"""The benchmark's own instances of the field code."""

from itertools import product

from kleinian_model.curves import CURVES
from kleinian_model.field import Field

from . import backends, fields
from .literals import array

# Negre and Robert's three fields. No standard curve uses the last.
_FUSED_FIELDS = (Field((233, 74, 0)), Field((409, 87, 0)), Field((503, 3, 0)))


def sources() -> dict[str, str]:
    """A study that does not apply to a back end, or does not build for it, has no contests."""
    standard = dict.fromkeys(curve.field for curve in CURVES)
    files, studies = {}, []
    for study, chosen in (("reductions", standard), ("fused", _FUSED_FIELDS)):
        for field, backend in product(chosen, backends.BACKENDS):
            studies.append(name := f"{study}_{fields.name_of(field)}_{backend}")
            files[f"{name}.c"] = (
                f"{fields.header(field)}{backends.include(backend)}"
                f'#define BACKEND_NAME "{backend}"\n#define STUDY {name}\n'
                f'#include "{study}.h"\n'
            )
    files["studies.c"] = (
        '#include "study.h"\n\n'
        f"extern const study {', '.join(studies)};\n"
        f"const study *const studies[] = {array([*(f'&{name}' for name in studies), 'NULL'])};\n"
    )
    return files
