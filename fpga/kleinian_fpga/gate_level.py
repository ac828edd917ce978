"""A design's synthesized netlist as Verilog, for simulation with the cell models of Yosys."""

import re
from pathlib import Path

from . import flow, steps
from .design import Design
from .families import ECP5
from .netlist import Netlist

_OUTPUT = "gates.v"


def write_gates(design: Design) -> Path:
    """Module kln_board without its PLLs: every clock is the oscillator."""
    netlist = flow.synthesize(design)
    if design.board.family is ECP5:
        script = _without_block_rams(design, Netlist(netlist))
    else:
        script = [f"read_json {flow.NETLIST}", "hierarchy -top kln_board"]
    script += ["cd kln_board", "delete t:*PLL*"]
    for clock in ["core", "converter"] if design.converter else ["core"]:
        script += [f"connect -set {clock}_clk oscillator_i", f"connect -set {clock}_locked 1'1"]
    # Single wires spare the simulator false loops through the vectors.
    script += ["splitnets", "opt_clean -purge", "rename -hide w:* c:*", "cd"]
    script.append(f"write_verilog -noattr {_OUTPUT}")
    steps.yosys(design.directory, "gates", script, [netlist], [_OUTPUT])
    return design.directory / _OUTPUT


def _without_block_rams(design: Design, netlist: Netlist) -> list[str]:
    """Yosys has no model of the ECP5's block RAM or DSP, so this repeats synthesis without them.

    The memories that became block RAM stay generic, and everything else is mapped as before.
    """
    # Inside a module that is mapped apart, a memory's name is only the tail of its path.
    paths = [re.sub(r"(\.\d+)+$", "", name).split(".") for name in netlist.block_rams()]
    tails = sorted({".".join(path[i:]) for path in paths for i in range(len(path))})
    patterns = " ".join(f"c:{re.sub(r'[][]', '?', tail)}" for tail in tails)
    synthesis = f"{design.board.family.synthesis} -nodsp -top kln_board"
    return [
        *flow.read_commands(design.write_sources(), design.write_pll()),
        f"{synthesis} -run :map_ram",
        f"select -set generic {patterns}",
        "select -set mapped t:$mem_v2 @generic %d",
        "memory_libmap -lib +/lattice/lutrams_trellis.txt @mapped",
        "techmap -map +/lattice/lutrams_map_trellis.v",
        "memory_map @mapped",
        "opt -undriven -fine -mux_undef",
        f"{synthesis} -run map_gates:check",
        *flow.FLATTEN,
    ]
