"""Install a pinned set of conda-forge packages into a folder, without conda."""

import argparse
import asyncio
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve


async def install_packages(specs: list[str], prefix: Path) -> None:
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=sys.stderr.isatty())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pins", type=Path)
    parser.add_argument("prefix", type=Path)
    args = parser.parse_args()
    try:
        asyncio.run(install_packages(args.pins.read_text().split(), args.prefix.resolve()))
    except Exception as error:  # rattler's errors share no base class
        sys.exit(f"installing {args.pins} failed: {error}\nRun the same command again to resume.")


if __name__ == "__main__":
    main()
