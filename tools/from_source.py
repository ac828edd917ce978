"""Usage: python from_source.py MODULE [ARGUMENT]...

Like `python -m`, with the packages of the tree that holds this file, installed or not. The C
library needs generated sources, and pip builds that library before it installs the generators.
"""

import runpy
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def package_folders() -> list[Path]:
    """Those that pip installs, and those that only a checkout uses."""
    tools = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]
    names = tools["setuptools"]["packages"]["find"]["where"] + tools["kleinian"]["checkout-only"]
    return [ROOT / name for name in names]


if __name__ == "__main__":
    sys.path[:1] = map(str, [*package_folders(), ROOT])
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
