"""`setup` and `export`."""

from argparse import Namespace
from pathlib import Path

from kleinian_builder.install import install_tools
from kleinian_builder.toolchain import ToolError, check_tool, uses_own_tools

from ..curve import Curve
from ..device import core_build
from ..errors import DeviceError, InputError, Unsupported


def setup(args: Namespace) -> None:
    try:
        if not uses_own_tools():
            install_tools("hdl")
        print(f"ready: {check_tool('verilator')}")
    except ToolError as error:
        raise DeviceError(str(error)) from error


def export(args: Namespace) -> None:
    from kleinian_builder.export import Options  # slow to import
    from kleinian_builder.export.folder import is_vacant

    from .._export import write_export

    build = core_build(Curve(args.curve).name, args.profile, dict(args.set))
    try:
        options = Options(
            args.prefix, args.bus, args.verilog, args.single_clock, args.clocks_per_bit
        )
    except ValueError as error:
        raise Unsupported(str(error)) from None
    directory = Path(args.directory)
    if not (args.force or is_vacant(directory)):
        raise InputError(f"{directory} is not empty; --force writes into it")
    write_export(build, directory, options)
    print(f"{build.name} is in {directory}; begin with its README.md")
