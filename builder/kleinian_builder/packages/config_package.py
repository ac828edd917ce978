"""kln_config_pkg: the sizes and codes that the whole core shares."""

from pathlib import Path

from kleinian_model.commands import Command, Error, Operand, ScalarMode
from kleinian_model.datapath import bits_for
from kleinian_model.profiles import Build
from kleinian_model.seals import seals

from . import systemverilog as sv


def write(build: Build, directory: Path) -> list[Path]:
    declarations = [
        sv.integer("M", build.curve.m),
        sv.integer("Words", build.words),
        sv.integer("ScalarBits", build.scalar_bits),
        sv.integer("OperandLatency", build.operand_latency),
        sv.integer("TagBits", bits_for(build.parameters.queue // build.parameters.cores)),
        sv.flag("HasConverter", build.has_converter),
        sv.flag("Hardened", build.hardened),
        sv.integer("SealBits", seals(build.curve).bits),
        sv.enum("command", Command, 4),
        sv.enum("error", Error, 4),
        sv.enum("operand", Operand, 3),
        sv.enum("scalar_mode", ScalarMode, 2),
    ]
    return [sv.write_package(directory, "kln_config_pkg", declarations)]
