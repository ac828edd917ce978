"""The software back ends. Each is the file of its name in host/src/software/backends."""

from collections.abc import Iterable

from .literals import array

# Slowest first. The first runs anywhere, and is all that a freestanding build has.
BACKENDS = ("portable", "pmull", "avx", "avx2")


def include(backend: str) -> str:
    return f'#include "software/backends/{backend}.h"\n'


def pointers(names: Iterable[str]) -> list[str]:
    """The addresses of one object for each back end, for groups.c."""
    first, *others = names
    return [f"&{first}", *(f"IF_FULL(&{name})" for name in others)]


def table() -> str:
    """Defines kln_backends."""
    names = [f"kln_backend_{backend}" for backend in BACKENDS]
    return (
        f"extern kln_backend {', '.join(names)};\n"
        f"kln_backend *const kln_backends[] = {array([*pointers(names), 'NULL'])};\n"
    )


def sources() -> dict[str, str]:
    return {
        f"backend_{backend}.c": (
            f"{include(backend)}#define BACKEND kln_backend_{backend}\n"
            f'#define NAME "{backend}"\n#define INDEX {index}\n'
            '#include "software/backend_instance.h"\n'
        )
        for index, backend in enumerate(BACKENDS)
    }
