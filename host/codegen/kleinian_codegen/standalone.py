"""The C library for one curve, as the files of an export. It needs only include/ on the path."""

import re
from collections.abc import Iterable, Mapping

from kleinian_builder.toolchain import ROOT
from kleinian_model.curve import Curve

from . import backends, library
from .literals import HEADER

# The export renames what begins with kln. These must differ too, or two cores' headers would clash.
_PUBLIC_NAME = re.compile(r'(?<=[<"])kleinian(?=/|\.h)|\bKLEINIAN_(?=(\w+_)?H\b)')
_MAKE = """\
# Include this in a makefile. Firmware compiles KLN_SOURCES with -ffreestanding and KLN_CPPFLAGS.
# A program for Linux adds KLN_HOSTED_SOURCES, and links with -ldl -pthread.
KLN_DRIVER := $(dir $(lastword $(MAKEFILE_LIST)))
KLN_CPPFLAGS := -I$(KLN_DRIVER)../include

KLN_SOURCES := $(addprefix $(KLN_DRIVER),{freestanding})

KLN_HOSTED_SOURCES := $(addprefix $(KLN_DRIVER),{hosted})
"""


def files(curve: Curve, prefixed: bool, more: Mapping[str, str]) -> dict[str, str]:
    """With `prefixed`, kleinian.h becomes kln_kleinian.h, and likewise its folder."""
    generated = library.sources([curve], [curve]) | backends.sources()
    driver = _tree("host/src") | {f"curve/{name}": HEADER + generated[name] for name in generated}
    parts = "|".join({name.partition("/")[0] for name in driver})
    found = {
        f"driver/{name}": re.sub(rf'(?<=#include ")(?=({parts})/)', "../" * name.count("/"), text)
        for name, text in driver.items()
    }
    lead = "kln_" if prefixed else ""
    found |= {f"include/{lead}{name}": text for name, text in _tree("host/include").items()}

    def renamed(name: re.Match[str]) -> str:
        return (lead if name[0].islower() else lead.upper()) + name[0]

    found = {name: _PUBLIC_NAME.sub(renamed, text) for name, text in {**found, **more}.items()}
    return found | {"driver/kln.mk": _make_variables(driver)}


def _make_variables(driver: Iterable[str]) -> str:
    """What needs an operating system, or is too large for firmware, lies a folder deeper."""

    def listed(depth: int) -> str:
        names = (name for name in sorted(driver) if name.endswith(".c"))
        return "".join(f" \\\n    {name}" for name in names if name.count("/") == depth)

    return _MAKE.format(freestanding=listed(1), hosted=listed(2))


def _tree(folder: str) -> dict[str, str]:
    paths = sorted((ROOT / folder).rglob("*.[ch]"))
    return {str(path.relative_to(ROOT / folder)): path.read_text("utf-8") for path in paths}
