"""Writes everything that a build needs beside the hand-written RTL."""

from pathlib import Path

from kleinian_model.profiles import Build

from .packages import (
    bus_package,
    config_package,
    converter_package,
    field_package,
    microcode_package,
)
from .toolchain import RTL


def engine_sources(build: Build, directory: Path) -> list[Path]:
    """Writes the packages of kln_engine, and lists its sources in the order to read them."""
    writers = (config_package, field_package, converter_package, microcode_package)
    generated = [path for writer in writers for path in writer.write(build, directory)]
    return generated + _written("field", "converter", "fap", "control")


def generate(build: Build, directory: Path) -> list[Path]:
    """The same for the whole core, with every top level."""
    engine = engine_sources(build, directory)
    return engine + bus_package.write(build, directory) + _written("bus", ".")


def _written(*folders: str) -> list[Path]:
    paths = [path for folder in folders for path in sorted((RTL / folder).glob("*.sv"))]
    return sorted(paths, key=lambda path: not path.stem.endswith("_pkg"))
