"""A fresh copy of the sources, for the tests of installing and of the first build."""

import shutil
from pathlib import Path

from kleinian_builder.toolchain import ROOT


def copy_of_checkout(destination):
    ignored = [line.strip("/") for line in (ROOT / ".gitignore").read_text().split()]
    shutil.copytree(ROOT, destination, ignore=shutil.ignore_patterns(".git", *ignored))
    return Path(destination)
