"""kln_registers and its package, which PeakRDL generates from the register map."""

import re
from pathlib import Path

from kleinian_model.profiles import PROFILES, Build
from kleinian_model.seals import seals
from peakrdl_regblock.cpuif.passthrough import PassthroughCpuif
from peakrdl_regblock.exporter import RegblockExporter
from peakrdl_regblock.udps import ALL_UDPS

from .. import contracts, register_map
from .layout_package import command_mask, key_command_mask

_ADDRESS_BITS = 12
_NAME_BYTES = 16
_WINDOW_TEST = re.compile(
    r"\((?P<address>\w+) >= 12'h(?P<base>\w+)\) &&? "
    r"\((?P=address) <= 12'h(?P=base) \+ 12'h(?P<last>\w+)\)"
)

_WAIVERS = {
    "MULTIDRIVEN": "PeakRDL drives the members of one struct from several blocks",
    "SYMRSVDWORD": "a field is named abort",
    "UNUSEDPARAM": "the package lists sizes that nothing here needs",
    "UNUSEDSIGNAL": "the template declares signals for features that this map lacks",
    "WIDTH": "addresses are compared with unsized constants",
}


def map_parameters(build: Build) -> dict[str, int]:
    """The values of the constant registers, by their names in the SystemRDL source."""
    name = build.curve.name.encode("ascii")
    if len(name) >= _NAME_BYTES:
        raise ValueError(f"the name {build.curve.name} is longer than {_NAME_BYTES - 1} letters")
    return {
        "DEGREE": build.curve.m,
        "PROFILE": PROFILES.index(build.profile),
        "DEPTH": build.parameters.queue,
        "COMMANDS": 0 if build.hardened else command_mask(build),
        "HARDENED_COMMANDS": command_mask(build) * build.hardened,
        "SEAL_BITS": seals(build.curve).bits * build.hardened,
        "KEYS": build.parameters.keys,
        "KEY_COMMANDS": 0 if build.hardened else key_command_mask(build),
        **{f"NAME{i}": int.from_bytes(name[4 * i : 4 * i + 4], "little") for i in range(4)},
    }


def write(build: Build, directory: Path) -> list[Path]:
    top = register_map.elaborate(map_parameters(build) | {"WITH_BENCH": False}, ALL_UDPS)
    RegblockExporter().export(
        top,
        str(directory),
        cpuif_cls=PassthroughCpuif,
        module_name="kln_registers",
        package_name="kln_registers_pkg",
        address_width=_ADDRESS_BITS,
        reuse_hwif_typedefs=False,
        err_if_bad_addr=True,
        err_if_bad_rw=True,
    )
    paths = [directory / "kln_registers_pkg.sv", directory / "kln_registers.sv"]
    for path in paths:
        # PeakRDL's own assertions become contracts like ours.
        source = path.read_text().replace("`ifndef SYNTHESIS", contracts.OPENING)
        path.write_text(_waive(_decode_by_prefix(source)))
    return paths


def _decode_by_prefix(source: str) -> str:
    """PeakRDL tests for a window with two comparisons, which Yosys turns into carry chains. The
    windows are aligned, so their high address bits say the same, in one LUT."""

    def prefix(match: re.Match[str]) -> str:
        base, last = int(match["base"], 16), int(match["last"], 16)
        low = last.bit_length()
        assert last == 2**low - 1 and base & last == 0
        return f"({match['address']}[{_ADDRESS_BITS - 1}:{low}] == {base >> low})"

    return _WINDOW_TEST.sub(prefix, source)


def _waive(source: str) -> str:
    off = "".join(f"/* verilator lint_off {rule} */  // {why}\n" for rule, why in _WAIVERS.items())
    on = "".join(f"/* verilator lint_on {rule} */\n" for rule in _WAIVERS)
    return f"{off}{source}\n{on}"
