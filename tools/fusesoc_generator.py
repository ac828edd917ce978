"""The generator of kleinian.core: runs `kleinian export` in the folder that FuseSoC chose."""

import shutil
import subprocess
import sys
from pathlib import Path

import yaml

_SWITCHES = ("verilog", "single_clock")


def main() -> None:
    parameters = yaml.safe_load(Path(sys.argv[1]).read_text())["parameters"]
    checkout = Path(__file__).resolve().parents[1] / ".venv/bin"
    command = shutil.which("kleinian", path=checkout) or shutil.which("kleinian")
    if command is None:
        sys.exit("kleinian is not installed: run `make demo` in its checkout, or install it by pip")
    options = [f"--set={name}={value}" for name, value in parameters.pop("set", {}).items()]
    for name, value in parameters.items():
        option = f"--{name.replace('_', '-')}"
        options += [option] * value if name in _SWITCHES else [f"{option}={value}"]
    sys.exit(subprocess.call([command, "export", *options, "--force", "."]))


if __name__ == "__main__":
    main()
