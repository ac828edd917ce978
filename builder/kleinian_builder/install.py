"""Installs a pinned set of conda-forge packages into a folder, without conda."""

import argparse
import asyncio
import os
import re
import shutil
import sys
from pathlib import Path

from .locking import locked
from .toolchain import INSTALLED, ROOT, ToolError, tools_directory

_FREE_GIGABYTES = 3
# The pins that are for another processor, and run under an emulator.
_FOREIGN = {"aarch64": "linux-aarch64"}
# PATH has no way to hold a colon, and Yosys hands its own path to a shell in double quotes.
_UNFIT = ':"$`\\\n'

_VERILATOR = """#!/bin/sh
# In place of Verilator's Perl wrapper, which cannot run from this path.
bin=$(dirname -- "$(realpath -- "$0")")
export VERILATOR_ROOT="${VERILATOR_ROOT:-${bin%/*}/share/verilator}"
ulimit -s unlimited 2>/dev/null
exec "$bin/verilator_bin" "$@"
"""


def install_tools(name: str) -> Path:
    """Installs tools/pins/conda-NAME.txt, unless that is done, and returns its folder."""
    pins = (ROOT / f"tools/pins/conda-{name}.txt").read_text()
    prefix = tools_directory() / name
    check_place()
    stamp = prefix.with_suffix(".stamp")
    with locked(prefix.with_suffix(".lock"), lambda: _say("waiting for another installation")):
        if not prefix.is_dir() or not stamp.exists():
            shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted run left behind
        elif stamp.read_text() == pins:
            _quote_own_paths(prefix)
            stamp.touch()
            return prefix
        stamp.unlink(missing_ok=True)
        _say(f"installing {', '.join(pins.split())} from conda-forge into {prefix}")
        downloads = prefix.with_suffix(".downloads")
        try:
            asyncio.run(_install(pins.split(), prefix, downloads, _FOREIGN.get(name)))
        except Exception as error:  # rattler's errors share no base class
            raise ToolError(_explain(error, prefix.parent)) from None
        _quote_own_paths(prefix)
        stamp.write_text(pins)
        shutil.rmtree(downloads, ignore_errors=True)
    return prefix


def check_place() -> None:
    """Refuses, before any download, a folder from which the tools cannot run."""
    place = tools_directory()
    if unfit := sorted(set(str(place)) & set(_UNFIT)):
        remedy = "set KLEINIAN_CACHE to another folder" if INSTALLED else "move the checkout"
        raise ToolError(
            f"the HDL tools cannot run from {str(place)!r}, because that path has "
            f"{' and '.join(map(repr, unfit))} in it; {remedy}"
        )


async def _install(specs: list[str], prefix: Path, downloads: Path, platform: str | None) -> None:
    from rattler import Gateway, Platform, VirtualPackage, install, solve  # slow to import

    cache = Path(os.environ.get("RATTLER_CACHE_DIR") or downloads)
    target = Platform(platform) if platform else Platform.current()
    records = await solve(
        [os.environ.get("KLEINIAN_CONDA_CHANNEL") or "conda-forge"],
        specs,
        gateway=Gateway(cache_dir=cache / "repodata"),
        platforms=[target, "noarch"],
        virtual_packages=VirtualPackage.detect(),
    )
    await install(
        records,
        prefix,
        cache_dir=cache / "pkgs",
        platform=target,
        show_progress=sys.stderr.isatty(),
    )


def _quote_own_paths(prefix: Path) -> None:
    """Some tools use their own path unquoted, which fails if it has a space or an apostrophe."""
    escaped = re.sub(r"[^\w/.+-]", r"\\\g<0>", str(prefix))
    if escaped == str(prefix):
        return
    for path in *prefix.glob("lib/gcc/*/*/specs"), *prefix.glob("bin/*-conda-*.cfg"):
        _rewrite(path, path.read_text().replace(str(prefix), escaped))
    for path in prefix.glob("bin/verilator"):
        _rewrite(path, _VERILATOR)


def _rewrite(path: Path, text: str) -> None:
    """As a new file, since the old one may be a hard link into rattler's cache."""
    draft = Path(shutil.copy(path, path.with_suffix(".draft")))
    draft.write_text(text)
    draft.replace(path)


def _explain(error: Exception, directory: Path) -> str:
    cause = " ".join(str(error).split()) or type(error).__name__
    free = shutil.disk_usage(directory).free / 1e9
    if free < _FREE_GIGABYTES:
        cause += f" ({free:.1f} GB are free in {directory}, and {_FREE_GIGABYTES} are needed)"
    return f"the tools were not installed: {cause}. Run the same command again to resume"


def _say(message: str) -> None:
    print(f"kleinian: {message}", file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", help="of the pins; without it, only check the place")
    name = parser.parse_args().name
    try:
        if name:
            install_tools(name)
        else:
            check_place()
    except (ToolError, OSError) as error:
        sys.exit(f"kleinian: {error}")
    except KeyboardInterrupt:
        sys.exit("kleinian: interrupted. Run the same command again to resume")


if __name__ == "__main__":
    main()
