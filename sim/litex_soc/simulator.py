"""Runs the firmware in LiteX's own simulator, which Verilator builds."""

import subprocess
from pathlib import Path

from kleinian_builder.processes import run_tool
from kleinian_builder.toolchain import ToolError, tools_directory, uses_own_tools
from kleinian_model.profiles import Build
from litex.build.generic_platform import Pins, Subsignal
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.build.sim.config import SimConfig
from litex.soc.integration.soc_core import SoCCore

from . import system

_HERTZ = 1_000_000  # of no effect: everything is counted in cycles
_PATIENCE_SECONDS = 3600
_SERIAL = [
    Subsignal(f"{side}_{name}", Pins(width))
    for side in ("source", "sink")
    for name, width in (("valid", 1), ("ready", 1), ("data", 8))
]


def run(build: Build, directory: Path, jobs: int) -> str:
    """What the firmware prints."""
    platform = SimPlatform("SIM", [("sys_clk", 0, Pins(1)), ("serial", 0, *_SERIAL)])
    soc = SoCCore(platform, _HERTZ, uart_name="sim", **system.settings(build))
    untraced = directory / "untraced.vlt"  # LiteX always compiles the code for traces
    untraced.write_text('`verilator_config\ntracing_off -file "*"\n')
    platform.add_source(str(untraced), "verilog")
    soc.crg = CRG(platform.request("sys_clk"))
    platform.add_debug(soc)
    config = SimConfig()
    config.add_clocker("sys_clk", freq_hz=_HERTZ)
    config.add_module("serial2console", "serial")
    gateware = system.generate(soc, build, directory, sim_config=config, jobs=jobs)

    run_tool(["env", *_variables(), "bash", "build_sim.sh"], gateware, "LiteX's build_sim.sh")
    try:
        # The console module watches its input, which therefore must be a pipe.
        done = subprocess.run(
            ["obj_dir/Vsim"],
            cwd=gateware,
            input="",
            capture_output=True,
            text=True,
            timeout=_PATIENCE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise ToolError("the firmware does not end") from None
    return done.stdout + done.stderr


def _variables() -> list[str]:
    """The simulator needs libevent and json-c, and one compiler for its C and for Verilator's."""
    libraries = tools_directory() / "litex"
    compilers = [] if uses_own_tools() else sorted(tools_directory().glob("hdl/bin/*-linux-gnu-cc"))
    return [
        # Its C predates C23, and has inline functions that link only if they are inlined.
        f"CC={compilers[0] if compilers else 'cc'} -std=gnu11 -w -O2",
        f"CPATH={libraries}/include",
        f"LDFLAGS=-L{libraries}/lib -Wl,-rpath,{libraries}/lib",
        # Only the modules in use, and without the debugging data that doubles the time to compile.
        "MAKEFLAGS=MODULES=serial2console\\ clocker CFLAGS=-fPIC OPT_FAST=-O1 OPT_GLOBAL=-O1",
    ]
