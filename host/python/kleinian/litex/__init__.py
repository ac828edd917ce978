"""Adds a core to a LiteX SoC. This needs the package's `litex` extra.

from kleinian.litex import add_kleinian
add_kleinian(soc, "K-163", "small")
"""

import re
from collections.abc import Mapping
from typing import Any

from litex.soc.integration.soc import SoCRegion

from ..curve import Curve
from ..device import core_build
from ..errors import Unsupported
from .core import Core

__all__ = ["Core", "add_kleinian"]

_MAP_BYTES = 0x1000
_NAME = re.compile(r"[a-z]([a-z0-9_]{0,30}[a-z0-9])?")


def add_kleinian(
    soc: Any,
    curve: Curve | str,
    profile: str = "fast",
    overrides: Mapping[str, str | int] | None = None,
    *,
    name: str = "kln",
    origin: int | None = None,
    converter_domain: str | None = None,
) -> Core:
    """Gives `soc` a core with its memory region, its interrupt and, for `stream`, its DMA.

    `name` begins every name in the gateware and in C. When the SoC is built, the core is exported
    into the folder of that name in the builder's output. LiteX chooses the address unless `origin`
    does. The core runs on the clock domain sys, and so does its converter unless
    `converter_domain` names another.
    """
    build = core_build(
        Curve(curve).name if isinstance(curve, str) else curve.name, profile, overrides
    )
    if not _NAME.fullmatch(name):
        raise Unsupported(
            f"the name {name!r} must be up to 32 small letters, digits and inner underscores, "
            "and begin with a letter"
        )
    if hasattr(soc, name):
        raise Unsupported(f"the SoC already has a {name!r}; give this core another name")

    core = Core(soc.platform, build, name, converter_domain)
    soc.bus.add_slave(name, core.bus, SoCRegion(origin, _MAP_BYTES, cached=False))
    soc.add_module(name, core)
    if build.streams:
        memory = getattr(soc, "dma_bus", soc.bus)  # some CPUs have a coherent one
        memory.add_master(f"{name}_reader", core.reader.bus)
        memory.add_master(f"{name}_writer", core.writer.bus)
    if soc.irq.enabled:
        soc.irq.add(name, use_loc_if_exists=True)
    soc.add_constant(f"{name}_curve", build.curve.name)
    soc.add_constant(f"{name}_queue_depth", build.parameters.queue)
    soc.add_constant(f"{name}_key_slots", build.parameters.keys)
    soc.add_constant(f"{name}_has_dma", int(build.streams))
    return core
