"""kln_bus_pkg, and the register blocks that PeakRDL generates for each kind of bus."""

import re
from pathlib import Path

from kleinian_model.commands import Operand
from kleinian_model.datapath import bits_for
from kleinian_model.profiles import PROFILES, Build
from peakrdl_regblock.cpuif.apb4 import APB4_Cpuif_flattened
from peakrdl_regblock.cpuif.axi4lite import AXI4Lite_Cpuif_flattened
from peakrdl_regblock.exporter import RegblockExporter
from peakrdl_regblock.udps import ALL_UDPS

from .. import register_map
from . import systemverilog as sv

ADDRESS_BITS = 12
_NAME_BYTES = 16
_ROW_BYTES = 0x80
_WINDOW_TEST = re.compile(
    r"\((?P<address>\w+) >= 12'h(?P<base>\w+)\) &&? "
    r"\((?P=address) <= 12'h(?P=base) \+ 12'h(?P<last>\w+)\)"
)

_WAIVERS = {
    "MULTIDRIVEN": "PeakRDL drives the members of one struct from several blocks",
    "UNUSEDPARAM": "the package lists sizes that nothing here needs",
    "UNUSEDSIGNAL": "the template declares signals for features that this map lacks",
    "WIDTHEXPAND": "addresses are compared with unsized constants",
}


class _OneAtATime(AXI4Lite_Cpuif_flattened):
    """With one transaction in flight the slave needs no response FIFO, and each access sees the
    effects of the one before."""

    @property
    def max_outstanding(self) -> int:
        return 1


def write(build: Build, directory: Path) -> list[Path]:
    return [_write_constants(build, directory), *_write_register_blocks(build, directory)]


def _write_constants(build: Build, directory: Path) -> Path:
    offsets = register_map.offsets()

    def row(name: str, first: str) -> int:
        return (offsets[name] - offsets[first]) // _ROW_BYTES

    # The memories are addressed by operand code, and by the low bit of a scalar's row.
    assert all(row(operand.name.lower(), "px") == operand for operand in Operand)
    assert (row("u", "px") % 2, row("v", "px") % 2) == (0, 1)

    counts = sum(len(modes) << 2 * code for code, modes in build.commands.items())
    scalar_modes = sum(modes[0] << 2 * code for code, modes in build.commands.items() if modes)
    assert all(len(set(modes)) <= 1 for modes in build.commands.values())
    cores = build.parameters.cores
    slots = build.parameters.queue // cores
    declarations = [
        sv.integer("AddressBits", ADDRESS_BITS),
        sv.integer("Cores", cores),
        sv.integer("Slots", slots) + "  // of each engine",
        sv.integer("SlotBits", bits_for(slots)),
        sv.integer("PendingBits", slots.bit_length()),
        sv.integer("WordBits", bits_for(max(build.words, 3))),  # a record has three words
        sv.flag("WideOperands", build.operand_latency < build.words + 2),
        sv.vector("UsedWords", 32, 2**build.words - 1),
        sv.vector("Commands", 16, _command_mask(build)),
        f"localparam logic [15:0][1:0] ScalarCounts = 32'h{counts:x};",
        f"localparam logic [15:0][1:0] ScalarModes = 32'h{scalar_modes:x};",
        sv.vector("RowCommand", 3, row("command", "px")),
        sv.vector("RowScalars", 3, row("u", "px")),
        sv.vector("RowRecord", 2, row("engine_cycles", "x")),
        *(
            sv.vector(sv.camel_case(f"record_{name}"), 2, offsets[name] % _ROW_BYTES // 4)
            for name in ("engine_cycles", "submitted_at", "finished_at")
        ),
        f"typedef logic [{bits_for(cores) - 1}:0] lane_t;",
        "typedef logic [SlotBits-1:0] slot_t;",
        "typedef logic [WordBits-1:0] word_index_t;",
    ]
    return sv.write_package(directory, "kln_bus_pkg", declarations)


def _command_mask(build: Build) -> int:
    return sum(1 << command for command in build.commands)


def _write_register_blocks(build: Build, directory: Path) -> list[Path]:
    name = build.curve.name.encode("ascii")
    if len(name) >= _NAME_BYTES:
        raise ValueError(f"the name {build.curve.name} is longer than {_NAME_BYTES - 1} letters")
    top = register_map.elaborate(
        {
            "DEGREE": build.curve.m,
            "PROFILE": PROFILES.index(build.profile),
            "DEPTH": build.parameters.queue,
            "COMMANDS": _command_mask(build),
            **{f"NAME{i}": int.from_bytes(name[4 * i : 4 * i + 4], "little") for i in range(4)},
        },
        ALL_UDPS,
    )
    blocks = {"kln_registers_axi": _OneAtATime, "kln_registers_apb": APB4_Cpuif_flattened}
    for module, interface in blocks.items():
        RegblockExporter().export(
            top,
            str(directory),
            cpuif_cls=interface,
            module_name=module,
            package_name="kln_registers_pkg",
            address_width=ADDRESS_BITS,
            reuse_hwif_typedefs=False,
            err_if_bad_addr=True,
            err_if_bad_rw=True,
        )
    paths = [directory / f"{stem}.sv" for stem in ("kln_registers_pkg", *blocks)]
    for path in paths:
        path.write_text(_waive(_decode_by_prefix(path.read_text())))
    return paths


def _decode_by_prefix(source: str) -> str:
    """PeakRDL tests for a window with two comparisons, which Yosys turns into carry chains. The
    windows are aligned, so their high address bits say the same, in one LUT."""

    def prefix(match: re.Match[str]) -> str:
        base, last = int(match["base"], 16), int(match["last"], 16)
        low = last.bit_length()
        assert last == 2**low - 1 and base & last == 0
        return f"({match['address']}[{ADDRESS_BITS - 1}:{low}] == {base >> low})"

    return _WINDOW_TEST.sub(prefix, source)


def _waive(source: str) -> str:
    off = "".join(f"/* verilator lint_off {rule} */  // {why}\n" for rule, why in _WAIVERS.items())
    on = "".join(f"/* verilator lint_on {rule} */\n" for rule in _WAIVERS)
    return f"{off}{source}\n{on}"
