"""Joins the two halves of an export: the core from the builder, and the C library."""

from collections.abc import Mapping
from pathlib import Path

from kleinian_builder.export import Options, export_core
from kleinian_builder.toolchain import ToolError
from kleinian_codegen import standalone
from kleinian_model.profiles import Build

from .device import no_such_core
from .errors import DeviceError


def write_export(
    build: Build, directory: Path, options: Options, more: Mapping[str, str] | None = None
) -> None:
    """`more` has further files of C, by their paths in the folder."""
    library = standalone.files(build.curve, options.prefix != Options.prefix, more or {})
    try:
        export_core(build, directory, options, library)
    except ValueError as error:
        raise no_such_core(error) from None
    except ToolError as error:
        raise DeviceError(f"--verilog runs Yosys, and {error}") from error
