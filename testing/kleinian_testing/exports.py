"""For the tests of exported folders: the builds to export, and a user's shell with the tools."""

import os
import subprocess
import sys
from pathlib import Path

from kleinian_builder.toolchain import tool_environment, tools_directory
from kleinian_model.profiles import PROFILES, make_build

# One build of every profile, on a curve that Icarus simulates in seconds.
TOY_BUILDS = [make_build("toy11", profile) for profile in PROFILES]


def run(*command, cwd=".", status=0):
    """The command's output."""
    environment = tool_environment() | {"MAKEFLAGS": ""}
    folders = Path(sys.executable).parent, environment["PATH"], tools_directory() / "icarus/bin"
    environment["PATH"] = os.pathsep.join(map(str, folders))
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == status, (done.stdout + done.stderr)[-4000:]
    return done.stdout
