"""Where the sources and the HDL tools are, in a checkout and in an installed package."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

# A wheel carries the files that it needs in `share`, laid out as in the checkout.
_SHARE = Path(__file__).resolve().parent / "share"
INSTALLED = _SHARE.is_dir()
ROOT = _SHARE if INSTALLED else _SHARE.parents[2]
RTL = ROOT / "rtl"
PROJECT_LINK = "project"

_OLDEST = {"verilator": (5, 36), "yosys": (0, 60)}


class ToolError(Exception):
    """A tool is missing, or failed. The message is one line, and `log` holds the tool's output."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log


def cache_directory() -> Path:
    """The home of everything that can be made again. KLEINIAN_CACHE moves it."""
    if chosen := os.environ.get("KLEINIAN_CACHE"):
        return Path(chosen).absolute()
    if not INSTALLED:
        return ROOT / "build"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kleinian"


def tools_directory() -> Path:
    return cache_directory() / "tools" if INSTALLED else ROOT / ".tools"


def uses_own_tools() -> bool:
    """KLEINIAN_TOOLS=system chooses the user's own Verilator and Yosys, from PATH."""
    choice = os.environ.get("KLEINIAN_TOOLS") or "pinned"
    if choice not in ("pinned", "system"):
        raise ToolError(f"KLEINIAN_TOOLS must be pinned or system, not {choice!r}")
    return choice == "system"


def _uses_pinned_tools() -> bool:
    """Until they are installed, the user's own will do."""
    return not uses_own_tools() and (tools_directory() / "hdl.stamp").exists()


def tool_environment() -> dict[str, str]:
    """An environment in which `verilator` and `yosys` run."""
    environment = dict(os.environ)
    if _uses_pinned_tools():
        path = environment.get("PATH", os.defpath)
        environment["PATH"] = f"{tools_directory() / 'hdl/bin'}{os.pathsep}{path}"
        environment.pop("VERILATOR_ROOT", None)  # it would belong to another Verilator
    return environment


def find_tool(name: str) -> Path:
    """The chosen `verilator` or `yosys`; a ToolError says how to get one."""
    if _uses_pinned_tools():
        return tools_directory() / "hdl/bin" / name
    if found := shutil.which(name):
        return Path(found)
    if uses_own_tools():
        raise ToolError(f"KLEINIAN_TOOLS is system, but {name} is not on PATH")
    raise ToolError(f"{name} is not installed: run `kleinian setup`")


def check_tool(name: str) -> str:
    """The tool's version line. Refuses a release that is known to be too old."""
    tool = find_tool(name)
    try:
        run = subprocess.run(
            [tool, "--version"], env=tool_environment(), capture_output=True, text=True
        )
    except OSError as error:
        raise ToolError(f"{tool} does not run: {error.strerror}") from None
    version = re.search(r"(\d+)\.(\d+)", run.stdout)
    if run.returncode or not version:
        said = " ".join((run.stdout + run.stderr).split())[:200]
        raise ToolError(f"{tool} does not report a version; it says: {said or 'nothing'}")
    if (int(version[1]), int(version[2])) < _OLDEST[name]:
        raise ToolError(
            f"{tool} is version {version[0]}, which is too old; "
            "run `kleinian setup`, and leave KLEINIAN_TOOLS unset"
        )
    return run.stdout.splitlines()[0]


def plain_names(sources: Iterable[Path], directory: Path) -> list[str]:
    """Names for the sources that a tool can read in `directory`, wherever the files are.

    Verilator, make and Yosys's scripts each misread a path with a space, a quote or a dollar sign.
    So a file of the project is named through a link, as `project/rtl/kln_top.sv`, and any other
    is copied in.
    """
    directory.mkdir(parents=True, exist_ok=True)
    link = directory / PROJECT_LINK
    link.unlink(missing_ok=True)
    link.symlink_to(ROOT)
    names = []
    for source in map(Path.resolve, sources):
        if source.is_relative_to(directory.resolve()):
            names.append(str(source.relative_to(directory.resolve())))
        elif source.is_relative_to(ROOT) and not source.is_relative_to(cache_directory()):
            names.append(f"{PROJECT_LINK}/{source.relative_to(ROOT)}")
        else:
            names.append(Path(shutil.copy(source, directory)).name)
    return names
