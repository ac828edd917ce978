"""Installs a file of pins into the checkout's virtual environment, which it creates if need be.

Any Python 3 can run this file, so that an old one gets a clear message.
"""

import fcntl
import os
import subprocess
import sys

OLDEST = (3, 11)


def run(command: "list[str]", failure: str) -> None:
    if subprocess.call(command):
        sys.exit("kleinian: " + failure)


def works(python: str) -> bool:
    probe = [python, "-c", "import pip"]
    return os.path.exists(python) and subprocess.call(probe, stderr=subprocess.DEVNULL) == 0


def install(venv: str, pins: str, more: "list[str]") -> None:
    python = os.path.join(venv, "bin", "python")
    if not works(python):
        if sys.version_info < OLDEST:
            sys.exit(
                "kleinian: Python 3.11 or newer is needed, and this is "
                + sys.version.split()[0]
                + ". Name another, as in `make PYTHON=python3.11`"
            )
        run(
            [sys.executable, "-m", "venv", "--clear", venv],
            "this Python cannot create a virtual environment; Debian's needs python3-venv",
        )
    print("kleinian: installing " + pins + " into " + venv, file=sys.stderr)
    run(
        [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", pins]
        + more,
        "pip failed for the reason above. Run the same command again to resume",
    )


def main() -> None:
    venv, pins, *more = sys.argv[1:]
    # Two pips must not write into one environment at once, as they would under make -j.
    with open(__file__) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            install(venv, pins, more)
        except KeyboardInterrupt:
            sys.exit("kleinian: interrupted. Run the same command again to resume")


if __name__ == "__main__":
    main()
