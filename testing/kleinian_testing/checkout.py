"""The checkout from another place: a fresh copy of its sources, or a link to a part of it."""

import shutil
from pathlib import Path

from kleinian_builder.toolchain import ROOT


def copy_of_checkout(destination):
    ignored = [line.strip("/") for line in (ROOT / ".gitignore").read_text().split()]
    shutil.copytree(ROOT, destination, ignore=shutil.ignore_patterns(".git", *ignored))
    return Path(destination)


def linked(target, directory):
    """A name for `target` in a test's folder. LD_PRELOAD and make cannot take the checkout's own
    path if it has a space."""
    link = Path(directory, target.name).absolute()
    link.unlink(missing_ok=True)
    link.symlink_to(target)
    return str(link)
