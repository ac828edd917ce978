"""Runs a tool so that it cannot outlive the process that waits for it."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from .toolchain import ToolError, tool_environment

# The tool gets a process group of its own, with a watcher in it that reads from a pipe. Nothing is
# ever written there, but the read ends when this process dies, even by SIGKILL. The watcher then
# stops the whole group, so that make's compilers go too.
_WATCHED = """
exec 3<&0 </dev/null
{ read -r _ <&3; kill 0; } &
"$@" 3<&-
status=$?
kill $!
wait
exit $status
"""
_ERROR = re.compile(r"\berror:|^%(error|warning)", re.IGNORECASE)


def run_watched(
    command: Sequence[str | Path], directory: Path, log: IO[str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Both of the tool's outputs go to `log`, or without one to the result's `stdout`."""
    watched, held = os.pipe()
    try:
        return subprocess.run(
            ["/bin/sh", "-c", _WATCHED, "sh", *command],
            cwd=directory,
            env=tool_environment() | {"MAKEFLAGS": ""},
            stdin=watched,
            stdout=log or subprocess.PIPE,
            stderr=subprocess.STDOUT,
            process_group=0,
            errors="replace",
        )
    finally:
        os.close(watched)
        os.close(held)


def run_tool(command: Sequence[str | Path], directory: Path, name: str = "") -> str:
    """The tool's output, or a ToolError that holds it."""
    done = run_watched(command, directory)
    if done.returncode:
        raise failure(name or Path(command[0]).name, done.stdout)
    return done.stdout


def failure(step: str, output: str) -> ToolError:
    """Its message has the first line that speaks of an error, or else the last line."""
    lines = output.strip().splitlines() or ["it printed nothing"]
    errors = (line for line in lines if _ERROR.search(line) and "see full log" not in line)
    telling = next(errors, lines[-1])
    return ToolError(f"{step} failed: {telling.strip()[:200]}", output)
