"""The command line behind `make listing` and `make account`."""

import argparse
import sys
from pathlib import Path

from kleinian_model.commands import Command
from kleinian_model.profiles import Build, make_build

from .account import as_svg, as_text, take_account
from .compiler import compile_build
from .keys import key_program
from .keys.listing import listing as key_listing
from .listing import listing
from .stream import listing as stream_listing
from .stream.compiler import compile_stream


def _describe_stream(build: Build, goal: str, method: str | None) -> str:
    """Its cycles depend on no number, so the account needs no requests and has no picture."""
    if goal == "listing":
        return stream_listing.listing(compile_stream(build))
    methods = {command.name.lower(): command for command in build.commands}
    if (name := method or "regular") not in methods:
        raise ValueError(f"{build.name} has no {name}; it has {', '.join(methods)}")
    table = stream_listing.account(compile_stream(build), methods[name])
    return f"{build.name}, {name}: one engine's cycles for each result\n{table}\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="kleinian_microcode", description=__doc__)
    parser.add_argument("goal", choices=("listing", "account"))
    parser.add_argument("--curve", default="K-163")
    parser.add_argument("--profile", default="fast")
    parser.add_argument("--set", nargs="*", default=[], metavar="NAME=VALUE", help="overrides")
    parser.add_argument("--method", help="kleinian where the build has it, else ladder")
    parser.add_argument("--requests", type=int, default=200)
    parser.add_argument("--svg", type=Path, help="where to draw one request")
    options = parser.parse_args()
    try:
        overrides = dict(item.partition("=")[::2] for item in options.set)
        build = make_build(options.curve, options.profile, overrides)
        if build.streams:
            print(_describe_stream(build, options.goal, options.method), end="")
            return
        rom = compile_build(build)
    except ValueError as error:
        sys.exit(f"error: {error}")
    if options.goal == "listing":
        print(listing(rom), end="")
        if build.parameters.keys:
            print("\n" + key_listing(key_program(build)), end="")
        return

    methods = {command.name.lower(): command for command in build.commands}
    default = Command.KLEINIAN if build.has_converter else Command.LADDER
    if (command := methods.get(options.method or default.name.lower())) is None:
        parser.error(f"{build.name} has no {options.method}; it has {', '.join(methods)}")
    if options.requests < 1:
        parser.error("--requests must be at least 1")
    account = take_account(rom, command, options.requests)
    print(f"{build.name}, {command.name.lower()}: means of {options.requests} simulated requests")
    print(as_text(account))
    if options.svg:
        options.svg.parent.mkdir(parents=True, exist_ok=True)
        options.svg.write_text(as_svg(account), encoding="utf-8")


if __name__ == "__main__":
    main()
