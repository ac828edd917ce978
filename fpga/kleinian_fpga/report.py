"""Reads nextpnr's report."""

import json
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

from .design import Design
from .netlist import Netlist

CLOCKS = ("core", "converter")


@dataclass(frozen=True)
class Clock:
    constraint_mhz: float
    achieved_mhz: float
    critical_path: list[dict[str, Any]]


@dataclass(frozen=True)
class Report:
    utilization: dict[str, tuple[int, int]]  # used and available
    logic_cells: int
    block_rams: int
    dsps: int
    clocks: dict[str, Clock]  # by their names in CLOCKS
    crossings: dict[tuple[str, str], float]  # the longest path from one to another, in nanoseconds
    arrivals: list[tuple[float, str]]  # nanoseconds after the clock edge, and the cell reached


def read_report(path: Path, design: Design) -> Report:
    data = json.loads(path.read_text())
    utilization = {cell: (n["used"], n["available"]) for cell, n in data["utilization"].items()}
    paths: dict[tuple[str, str], list[dict[str, Any]]] = {
        (p["from"], p["to"]): p["path"] for p in data.get("critical_paths", [])
    }
    fmax = data.get("fmax", {})
    nets = {name: net for name in CLOCKS for net in fmax if f"{name}_clk" in net}

    def longest_path(start: str, end: str) -> list[dict[str, Any]]:
        return paths.get((f"posedge {nets[start]}", f"posedge {nets[end]}"), [])

    clocks = {
        name: Clock(fmax[net]["constraint"], fmax[net]["achieved"], longest_path(name, name))
        for name, net in nets.items()
    }
    crossings = {
        (start, end): sum(step["delay"] for step in steps)
        for start, end in permutations(nets, 2)
        if (steps := longest_path(start, end))
    }
    family = design.board.family
    counts = (utilization[cell][0] for cell in (family.logic_cell, family.block_ram, family.dsp))
    logic_cells, block_rams, dsps = counts
    arrivals = [
        (end["delay"][-1], end["cell"])
        for net in data.get("detailed_net_timings", [])
        for end in net["endpoints"]
        if end["event"] == net["event"]
    ]
    return Report(utilization, logic_cells, block_rams, dsps, clocks, crossings, arrivals)


def describe_area(report: Report, netlist: Netlist) -> str:
    return (
        f"{report.logic_cells} LUT4, {netlist.flip_flops} flip-flops, "
        f"{report.block_rams} block RAMs, {report.dsps} DSPs"
    )


def describe_clock(name: str, clock: Clock, netlist: Netlist) -> str:
    """The critical path, one line for each net."""
    lines = [
        f"{name} clock: set to {clock.constraint_mhz:.1f} MHz, met up to {clock.achieved_mhz:.1f}"
    ]
    elapsed = 0.0
    for step in clock.critical_path:
        elapsed += step["delay"]
        if step["type"] == "routing":
            x, y = step["to"]["loc"]
            net = netlist.readable(step["net"])
            lines.append(f"  {elapsed:6.2f} ns  wire {step['delay']:.2f} to ({x:3},{y:3})  {net}")
        elif step["type"] == "setup":
            lines.append(f"  {elapsed:6.2f} ns  into {netlist.owner(step['to']['cell'])}")
    return "\n".join(lines)


def describe_arrivals(report: Report, netlist: Netlist) -> str:
    """The latest arrival at each register and memory: what would limit the clock next."""
    latest = {netlist.owner(cell): time for time, cell in sorted(report.arrivals)}
    rows = sorted(latest.items(), key=lambda row: -row[1])
    return "\n".join(f"{time:6.2f} ns  {register}" for register, time in rows)
