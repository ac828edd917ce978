"""Writes everything that a build needs beside the hand-written RTL.

Each function writes the packages of a part of the core, and lists that part's sources in the order
in which a tool has to read them.
"""

from pathlib import Path

from kleinian_model.profiles import Build

from .packages import (
    base_package,
    config_package,
    converter_package,
    field_package,
    key_package,
    layout_package,
    microcode_package,
    packet_package,
    register_block,
    residues_rom,
    stream_package,
)
from .toolchain import RTL

_QUEUE_PORTS = ("kln_queue_pkg", "kln_refusal", "kln_request_port", "kln_result_port")


def converter_sources(build: Build, directory: Path) -> list[Path]:
    """kln_converter."""
    return converter_package.write(build, directory) + _written("prim", "converter")


def engine_sources(build: Build, directory: Path) -> list[Path]:
    """kln_engine."""
    writers = (config_package, field_package, converter_package, microcode_package, base_package)
    generated = [path for writer in writers for path in writer.write(build, directory)]
    written = _written("prim", "field", "converter", "fap", "control")
    if build.hardened:
        generated += residues_rom.write(build, directory) if build.table_first else []
        written += _written("hardened")
    return generated + written


def stream_engine_sources(build: Build, directory: Path) -> list[Path]:
    """kln_stream_engines."""
    writers = (config_package, field_package, converter_package, stream_package)
    generated = [path for writer in writers for path in writer.write(build, directory)]
    return generated + _written("prim", "field", "converter", "stream")


def shell_sources(build: Build, directory: Path) -> list[Path]:
    """Every top level, but without kln_engine, so that a test can put another in its place."""
    interface = config_package.write(build, directory)
    interface += [RTL / f"control/kln_{name}_pkg.sv" for name in ("engine", "seal")]
    if build.streams:
        interface.append(RTL / "stream/kln_stream_pkg.sv")
    return interface + _written("prim") + _around_the_engine(build, directory)


def generate(build: Build, directory: Path) -> list[Path]:
    """The whole core, with every top level."""
    if build.streams:
        engine = [*stream_engine_sources(build, directory), RTL / "control/kln_engine_pkg.sv"]
    else:
        engine = engine_sources(build, directory)
    return engine + _around_the_engine(build, directory)


def _around_the_engine(build: Build, directory: Path) -> list[Path]:
    generated = layout_package.write(build, directory) + register_block.write(build, directory)
    written = _written("queue", "bus", ".")
    if build.parameters.keys:
        generated += key_package.write(build, directory)
        written = _written("queue", "keys", "bus", ".")
    if not build.streams:
        return generated + written
    # rtl/packet has a kln_core of its own, and a queue that needs no lanes.
    shared = [path for path in written if path.parent.name != "queue" or path.stem in _QUEUE_PORTS]
    shared.remove(RTL / "kln_core.sv")
    return generated + packet_package.write(build, directory) + shared + _written("packet")


def _written(*folders: str) -> list[Path]:
    paths = [path for folder in folders for path in sorted((RTL / folder).glob("*.sv"))]
    return sorted(paths, key=lambda path: not path.stem.endswith("_pkg"))
