"""`setup` and `export`."""

from argparse import Namespace
from pathlib import Path

from kleinian_microcode.install import install_tools
from kleinian_microcode.toolchain import check_tool, uses_own_tools

from ..curve import Curve
from ..device import core_build
from ..errors import InputError


def setup(args: Namespace) -> None:
    if not uses_own_tools():
        install_tools("hdl")
    print(f"ready: {check_tool('verilator')}")


def export(args: Namespace) -> None:
    from ..export import export_core  # slow to import

    build = core_build(Curve(args.curve).name, args.profile, dict(args.set))
    directory = Path(args.directory)
    if not args.force and directory.exists() and any(directory.iterdir()):
        raise InputError(f"{directory} is not empty; --force writes into it")
    export_core(build, directory, args.prefix, args.bus)
    print(f"{build.name} is in {directory}; begin with its README.md")
