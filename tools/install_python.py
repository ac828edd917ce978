"""Installs a file of pins into the checkout's virtual environment, which it creates if need be."""

import fcntl
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

from from_source import package_folders


def run(command: list[str], failure: str) -> None:
    if subprocess.call(command):
        sys.exit(f"kleinian: {failure}")


def works(python: str) -> bool:
    probe = [python, "-c", "import pip"]
    return os.path.exists(python) and subprocess.call(probe, stderr=subprocess.DEVNULL) == 0


def install(venv: str, pins: str, more: list[str]) -> None:
    python = os.path.join(venv, "bin", "python")
    if not works(python):
        run(
            [sys.executable, "-m", "venv", "--clear", venv],
            "this Python cannot create a virtual environment; Debian's needs python3-venv",
        )
    print(f"kleinian: installing {pins} into {venv}", file=sys.stderr)
    run(
        [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", pins]
        + more,
        "pip failed for the reason above. Run the same command again to resume",
    )


def add_checkout(venv: str) -> None:
    """Makes the packages importable that the tests and the board flow have, and a wheel lacks."""
    site = Path(sysconfig.get_path("purelib", "venv", {"base": os.path.abspath(venv)}))
    folders = (os.path.relpath(folder, site) for folder in package_folders())
    (site / "kleinian_checkout.pth").write_text("".join(f"{folder}\n" for folder in folders))


def main() -> None:
    venv, pins, *more = sys.argv[1:]
    # Two pips must not write into one environment at once, as they would under make -j.
    with open(__file__) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            install(venv, pins, more)
            add_checkout(venv)
        except KeyboardInterrupt:
            sys.exit("kleinian: interrupted. Run the same command again to resume")


if __name__ == "__main__":
    main()
