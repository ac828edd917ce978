"""Routes the ULX3S SoC of litex-boards with a core, by the script that LiteX writes."""

import os
import re
import sys
from pathlib import Path

from kleinian_builder.processes import run_tool
from kleinian_builder.toolchain import ToolError, tool_environment
from kleinian_model.profiles import Build
from litex_boards.targets.radiona_ulx3s import BaseSoC

from . import system

_DEVICE = "LFE5U-85F"
_USED = re.compile(r"\b(TRELLIS_COMB|TRELLIS_FF|DP16KD): +(\d+)/")
_CLOCK = re.compile(r"Max frequency for clock +'(.*)': (.* MHz \((PASS|FAIL) at .* MHz\))")


def route(build: Build, directory: Path) -> str:
    soc = BaseSoC(device=_DEVICE, **system.settings(build))
    gateware, name = system.generate(soc, build, directory), soc.get_build_name()

    # The script calls these by their usual names, and pip installs them under others.
    (directory / "bin").mkdir()
    for tool in "nextpnr-ecp5", "ecppack":
        (directory / "bin" / tool).symlink_to(Path(sys.executable).with_name(f"yowasp-{tool}"))
    path = f"PATH={directory / 'bin'}{os.pathsep}{tool_environment()['PATH']}"
    log = run_tool(["env", path, "bash", f"build_{name}.sh"], gateware, "LiteX's script")
    (directory / "route.log").write_text(log)

    # The script lets timing fail. Each clock's last line is the one after routing.
    clocks = {clock: (text, verdict) for clock, text, verdict in _CLOCK.findall(log)}
    if {verdict for _, verdict in clocks.values()} != {"PASS"}:
        raise ToolError(f"the SoC misses its clock; see {directory / 'route.log'}")
    lines = [f"{build.name} in LiteX's ULX3S SoC, on an {_DEVICE}"]
    lines += [f"{cell}: {count}" for cell, count in dict(_USED.findall(log)).items()]
    lines += [f"{clock}: {text}" for clock, (text, _) in clocks.items()]
    return "\n".join([*lines, f"the bitstream is {gateware / name}.bit"])
