"""The benchmark's own instances of the field code."""

from kleinian_model.curves import CURVES
from kleinian_model.field import Field

from . import fields
from .literals import array

# Negre and Robert's three fields. No standard curve uses the last.
_FUSED_FIELDS = (Field((233, 74, 0)), Field((409, 87, 0)), Field((503, 3, 0)))


def sources() -> dict[str, str]:
    standard = dict.fromkeys(curve.field for curve in CURVES)
    files, studies = {}, []
    for study, chosen, backends in (
        ("reductions", standard, ("avx", "avx2")),
        ("fused", _FUSED_FIELDS, ("avx",)),
    ):
        for field in chosen:
            for backend in backends:
                studies.append(name := f"{study}_{field.m}_{backend}")
                files[f"{name}.c"] = (
                    f"{fields.header(field)}#define BACKEND_{backend.upper()}\n"
                    f'#define BACKEND_NAME "{backend}"\n#define STUDY {name}\n'
                    f'#include "{study}.h"\n'
                )
    files["studies.c"] = (
        '#include "study.h"\n\n#if KLN_X86\n'
        f"extern const study {', '.join(studies)};\n"
        f"const study *const studies[] = {array([*(f'&{name}' for name in studies), 'NULL'])};\n"
        "#else\nconst study *const studies[] = {NULL};\n#endif\n"
    )
    return files
