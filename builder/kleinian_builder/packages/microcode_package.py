"""kln_microcode_pkg, with the instruction set's types and the datapath's shape, and the ROM."""

from collections.abc import Mapping
from dataclasses import fields
from enum import IntEnum
from pathlib import Path

from kleinian_microcode import isa
from kleinian_microcode.compiler import Rom, compile_build
from kleinian_microcode.listing import listing
from kleinian_microcode.programs import WIPE
from kleinian_model import converter, datapath
from kleinian_model.commands import Command
from kleinian_model.profiles import Build

from . import systemverilog as sv
from .rom import write as write_rom

_RECORDS = (isa.Read, isa.Write, isa.Frobenius, isa.Instruction)


def write(build: Build, directory: Path) -> list[Path]:
    rom = compile_build(build)
    declarations = [*_instruction_set(rom.sizes), *_datapath(rom), *_table(rom), *_entries(rom)]
    package = sv.write_package(directory, "kln_microcode_pkg", declarations)
    (directory / "microcode.lst").write_text(listing(rom), encoding="utf-8")
    image = [isa.encode(word, rom.sizes) for word in rom.words]
    bits = isa.word_width(rom.sizes)
    return [package, write_rom(directory, "microcode", bits, image, block=True, marked=True)]


def _instruction_set(sizes: Mapping[str, int]) -> list[str]:
    defaults = [spec.default for record in _RECORDS for spec in fields(record)]
    enums = dict.fromkeys(type(default) for default in defaults if isinstance(default, IntEnum))
    return [
        *(sv.integer(name, size) for name, size in sizes.items()),
        sv.integer("Stages", isa.STAGES),
        sv.integer("SignatureBits", isa.SIGNATURE_BITS),
        sv.integer("PauseBits", isa.PAUSE_BITS),
        *(sv.enum(kind.__name__.lower(), kind, isa.enum_width(kind)) for kind in enums),
        *(_struct(record(), sizes) for record in _RECORDS),
    ]


def _struct(record: isa.Record, sizes: Mapping[str, int]) -> str:
    members = ""
    for spec in fields(record):
        value = getattr(record, spec.name)
        if isinstance(value, list):
            kind = f"{type(value[0]).__name__.lower()}_t [{len(value) - 1}:0]"
        elif isinstance(value, IntEnum):
            kind = f"{type(value).__name__.lower()}_e"
        else:
            kind = "logic" if isinstance(value, bool) else f"logic [{isa.width(spec, sizes) - 1}:0]"
        members += f"    {kind} {spec.name};\n"
    return f"typedef struct packed {{\n{members}  }} {type(record).__name__.lower()}_t;"


def _datapath(rom: Rom) -> list[str]:
    machine = rom.machine
    build, m = machine.build, machine.curve.m
    ports = range(isa.PORTS if machine.parallel else 1)
    wired = [
        sum(machine.can_read(port, source) << source for source in isa.Source) for port in ports
    ]
    low_bits = [datapath.from_basis(build, 1 << i) & 1 for i in range(m)]
    return [
        sv.flag("Parallel", machine.parallel),
        sv.integer("Multipliers", machine.multipliers),
        sv.flag("HasMasks", build.hardened),
        sv.flag("HasImages", machine.has_images),
        sv.flag("HasLookups", machine.has_lookups),
        sv.integer("Ports", len(ports)),
        sv.array("PortSources", 2 ** isa.enum_width(isa.Source), wired),
        sv.array("PortUnits", 32, [machine.frobenius_unit(port) or 0 for port in ports]),
        sv.integer("Banks", len(machine.bank_sizes)),
        sv.array("BankSizes", 32, machine.bank_sizes),
        sv.integer("FrobeniusUnits", len(machine.strides)),
        sv.array("Strides", 32, machine.strides),
        sv.integer("MaxGap", machine.max_gap),
        sv.integer("Buckets", machine.buckets),
        sv.flag("HasDigits", build.has_digits),
        sv.flag("HasRows", Command.ROWS in build.commands),
        sv.vector("LowBitMask", m, sum(bit << i for i, bit in enumerate(low_bits))),
        sv.integer("ConstantCount", len(rom.constants)),
        sv.array("Constants", m, [datapath.to_basis(build, c) for c in rom.constants]),
    ]


def _table(rom: Rom) -> list[str]:
    """A build without a table of points gets the least sizes, so that every module elaborates."""
    machine, build = rom.machine, rom.machine.build
    windows = converter.fixed_terms(build) if build.table_first else 1
    entries = len(converter.entries(build)) if build.table_first else 1
    return [
        sv.flag("TableFirst", build.table_first),
        sv.integer("EntryBits", datapath.bits_for(entries)),
        sv.integer("Windows", windows),
        sv.integer("AwaitedWindows", min(windows, machine.awaited_steps * machine.multipliers)),
    ]


def _entries(rom: Rom) -> list[str]:
    sizes, wipe = rom.sizes, rom.labels[WIPE]
    entries = {int(command): address for command, address in rom.entries.items()}
    return [
        sv.vector("WipeEntry", sizes["PcBits"], wipe),
        sv.array("Entries", sizes["PcBits"], [entries.get(code, wipe) for code in range(16)]),
        sv.integer("RomWords", len(rom.words)),
    ]
