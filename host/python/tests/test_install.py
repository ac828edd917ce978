"""pip installs a kleinian that works without the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from kleinian_builder.toolchain import ROOT, tool_environment
from kleinian_model.curves import curve_by_name
from kleinian_testing.checkout import copy_of_checkout

K163 = curve_by_name("K-163")
X = f"{K163.multiply(0x1234, K163.generator)[0]:042x}"
MUL = ["mul", "--curve", "K-163", "--json", "1234"]


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == status, (done.stdout + done.stderr)[-4000:]
    return done


def pip_install(route):
    """Installs a copy of the sources into ./venv, and deletes the copy."""
    copy_of_checkout("source")
    # These tests are about packaging, and the optimiser would take most of their time.
    environment = {**os.environ, "CFLAGS": "-O0", "MAKEFLAGS": ""}
    if route == "git":
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
            run("git", *command, cwd="source")
        target = f"git+{Path('source').absolute().as_uri()}"
    else:
        only = ["--sdist"] if route == "sdist" else []  # otherwise a wheel, made from the sdist
        run(sys.executable, "-m", "build", *only, "--outdir", "dist", "source", env=environment)
        (target,) = Path("dist").glob("*.tar.gz" if only else "*.whl")
    run(sys.executable, "-m", "venv", "venv")
    pins = ROOT / "tools/pins/python-base.txt"
    run("venv/bin/pip", "install", "--no-compile", "--constraint", pins, target, env=environment)
    shutil.rmtree("source")


def kleinian(*arguments, status=0, **variables):
    """The installed command, for a user with an empty home folder."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("KLEINIAN", "XDG"))}
    environment |= {"HOME": str(Path("home").absolute()), **variables}
    return run("venv/bin/kleinian", *arguments, status=status, env=environment)


@pytest.mark.parametrize(
    "route", ["wheel", *(pytest.param(route, marks=pytest.mark.slow) for route in ("sdist", "git"))]
)
def test_an_installed_package_works_alone(folder, route):
    pip_install(route)
    assert json.loads(kleinian(*MUL).stdout)["x"] == X
    assert "PRIVATE KEY" in kleinian("keygen", "--curve", "K-283").stdout
    assert list(Path("venv").glob("lib/*/site-packages/kleinian/py.typed"))
    assert list(Path("venv").glob("lib/*/site-packages/kleinian/kleinian-bench"))

    kleinian("export", "--curve", "K-163", "--profile", "small", "core")
    run("verilator", "--lint-only", "-Wall", "-f", "kln.f", cwd="core", env=tool_environment())

    sim = [*MUL, "--device", "sim", "--profile", "small"]
    assert "kleinian setup" in kleinian(*sim, status=3, PATH=str(folder)).stderr
    tools = {"PATH": tool_environment()["PATH"]}  # the user's own Verilator
    if route == "git":  # one route is enough for a download of this size
        assert "Verilator" in kleinian("setup").stdout
        tools = {}
    first, second = kleinian(*sim, **tools), kleinian(*sim, **tools)
    assert json.loads(first.stdout)["x"] == X and second.stdout == first.stdout
    assert "compiling" in first.stderr and second.stderr == ""
    shutil.rmtree("home")
