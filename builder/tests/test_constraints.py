"""The exported constraints cover every path between the two clocks in the netlist, and no other."""

import functools
import json
import re
import subprocess
from typing import NamedTuple

import pytest
from kleinian_builder.export import Options, export_core
from kleinian_builder.toolchain import tool_environment
from kleinian_model.profiles import make_build
from kleinian_testing.exports import TOY_BUILDS

BUILDS = [
    make_build("toy11", "fast", {"digit": 4, "cores": 2}),  # its multiplier has a first_q too
    *(
        build
        for build in TOY_BUILDS
        if build.has_converter and build.profile not in ("fast", "dual")
    ),
]

# Stand-ins for the vendors' commands. A collection is the pattern that asked for it.
COMMANDS = """
proc get_ports {names} { return $names }
proc get_clocks {_ port} { return $port }
proc get_property {args} { return 10 }
proc get_cells {args} { return [lindex $args end end] }
proc get_registers {args} { return [lindex $args end] }
proc get_collection_size {_} { return 1 }
proc option {name words} {
    set at [lsearch -exact $words $name]
    return [expr {$at < 0 ? "*" : [lindex $words $at+1]}]
}
proc set_max_delay {args} { puts "delay [option -from $args] [option -to $args]" }
proc set_false_path {args} { puts "hold [option -from $args] [option -to $args]" }
"""


class Register(NamedTuple):
    path: str
    clock: str


# Two registers of the user's, with names like ours, and a path between them.
USERS = Register("u_words.held_q", "clk_i"), Register("u_words.u_sent.first_q", "clk_i")


def run(*command, directory, **options):
    options |= {"cwd": directory, "env": tool_environment(), "text": True}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def paths_between_registers(directory, top_name, verilog):
    """Each (source, target) with only logic between them, asynchronous resets included."""
    script = f"read_slang --unroll-limit 100000 -f kln.f --top {top_name}; opt_expr; "
    if verilog:  # A register gets the name of its variable, as in the vendors' tools.
        script = f"read_verilog -noopt {top_name}.v; hierarchy -top {top_name}; proc -noopt; "
        script += "rename -wire -suffix $ t:$*dff*; flatten; opt_expr; "
    script += "simplemap t:* t:$*dff* %d; write_json netlist.json"  # so that bits stay apart
    run("yosys", "-q", "-p", script, directory=directory)
    top = json.loads((directory / "netlist.json").read_text())["modules"][top_name]
    clocks = {top["ports"][name]["bits"][0]: name for name in ("clk_i", "conv_clk_i")}

    def bits(cell, direction):
        ports = (port for port, way in cell["port_directions"].items() if way == direction)
        return [bit for port in ports for bit in cell["connections"][port] if isinstance(bit, int)]

    registers, memories = {}, {}
    for name, cell in top["cells"].items():
        if "dff" in cell["type"] or cell["type"].startswith("$memwr"):
            path = cell["parameters"].get("MEMID", name).removeprefix("$driver$").lstrip("\\")
            path = re.sub(r"(\[[\d:]+\])?\$$", "", path)
            registers[name] = Register(path, clocks[cell["connections"]["CLK"][0]])
            memories[cell["parameters"].get("MEMID")] = registers[name]
    drivers = {bit: name for name, cell in top["cells"].items() for bit in bits(cell, "output")}

    @functools.cache
    def sources(name):
        cell, found = top["cells"][name], set()
        if cell["type"].startswith("$memrd") and cell["parameters"]["MEMID"] in memories:
            found.add(memories[cell["parameters"]["MEMID"]])
        for driver in {drivers[bit] for bit in bits(cell, "input") if bit in drivers}:
            found |= {registers[driver]} if driver in registers else sources(driver)
        return found

    return {(source, target) for name, target in registers.items() for source in sources(name)}


def is_meant(pattern, register, vendor):
    """Both tools join instances by a mark of their own, and keep the dot of a generate block."""
    separator, suffix = {"xdc": ("/", "_reg"), "sdc": ("|", "")}[vendor]
    name = re.sub(r"\b(u_\w+)\.", rf"\1{separator}", register.path) + suffix
    expression = ".*".join(map(re.escape, pattern.split("*")))
    return pattern == register.clock or re.fullmatch(expression, name)


@pytest.fixture(
    scope="module",
    params=[
        pytest.param((build, verilog), marks=pytest.mark.slow if verilog and i else ())
        for i, build in enumerate(BUILDS)
        for verilog in (False, True)
    ],
    ids=lambda chosen: chosen[0].name + "-verilog" * chosen[1],
)
def exported(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("export")
    build, verilog = request.param
    options = Options(verilog=verilog)
    export_core(build, directory, options)
    return directory, paths_between_registers(directory, options.top(build), verilog) | {USERS}


@pytest.mark.parametrize("vendor", ["xdc", "sdc"])
def test_the_constraints_cover_exactly_the_crossings(exported, vendor):
    directory, paths = exported
    crossings = {(source, target) for source, target in paths if source.clock != target.clock}
    assert any(source.path.endswith("kick_q") for source, _ in crossings)

    (directory / "check.tcl").write_text(f"{COMMANDS}source constraints/kln_crossings.{vendor}\n")
    covered = {}
    for line in run("tclsh", "check.tcl", directory=directory).splitlines():
        kind, start, end = line.split()
        targets = {target for target in {t for _, t in paths} if is_meant(end, target, vendor)}
        found = {(s, t) for s, t in paths if t in targets and is_meant(start, s, vendor)}
        assert found, f"no path is meant by {line}"
        covered.setdefault(kind, set()).update(found)

    # Vivado's -datapath_only waives the hold check too.
    assert covered.keys() == ({"delay"} if vendor == "xdc" else {"delay", "hold"})
    for found in covered.values():
        assert found == crossings
