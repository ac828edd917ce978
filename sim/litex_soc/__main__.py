"""Puts a core into a LiteX SoC with a VexRiscv, and simulates its firmware or routes it."""

import argparse
import logging
import shutil
import sys
from pathlib import Path

from kleinian.errors import Error
from kleinian_builder.toolchain import ToolError, cache_directory
from kleinian_model.profiles import PROFILES, Build, make_build

from . import results, simulator, ulx3s


def _empty_folder(name: str) -> Path:
    # LiteX's makefiles would take a word with = for a variable.
    directory = cache_directory() / "litex" / name.replace("=", "")
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    return directory


def simulate(build: Build, jobs: int) -> None:
    """Only `stream` has a DMA, so a second SoC has one of its engines, if the curve allows."""
    builds = [build]
    if build.curve.is_koblitz and not build.streams:
        builds.append(make_build(build.curve, "stream", {"cores": 1}))
    for each in builds:
        print(f"{each.name} beside a VexRiscv, in LiteX's simulator", flush=True)
        console = simulator.run(each, _empty_folder(f"sim-{each.name}"), jobs)
        print(results.report(each, console), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="litex", description=__doc__)
    parser.add_argument("action", choices=("simulate", "ulx3s"))
    parser.add_argument("curve")
    parser.add_argument("profile", choices=PROFILES)
    parser.add_argument("settings", nargs="*", metavar="NAME=VALUE")
    parser.add_argument("--jobs", type=int, default=2, help="compilers at once")
    arguments = parser.parse_args()
    overrides = dict(setting.partition("=")[::2] for setting in arguments.settings)
    try:
        build = make_build(arguments.curve, arguments.profile, overrides)
    except ValueError as error:
        parser.error(str(error))
    logging.disable(logging.INFO)  # LiteX narrates every step
    try:
        if arguments.action == "simulate":
            simulate(build, arguments.jobs)
        else:
            print(ulx3s.route(build, _empty_folder(f"ulx3s-{build.name}")))
    except ToolError as error:
        sys.exit(f"{error.log[-4000:]}\nlitex: {error}")
    except Error as error:
        sys.exit(f"litex: {error}")


if __name__ == "__main__":
    main()
