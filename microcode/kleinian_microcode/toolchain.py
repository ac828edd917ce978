"""Where the sources and the HDL tools are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RTL = ROOT / "rtl"


def tool_environment() -> dict[str, str]:
    """An environment in which `verilator` and `yosys` run.

    KLEINIAN_TOOLS=system keeps the user's own, from PATH.
    """
    environment = dict(os.environ)
    if environment.get("KLEINIAN_TOOLS") != "system":
        environment["PATH"] = f"{ROOT / '.tools/hdl/bin'}{os.pathsep}{environment['PATH']}"
    return environment
