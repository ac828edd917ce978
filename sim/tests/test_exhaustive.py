"""Every scalar through every method, on toy curves: this reaches the exceptional additions."""

import json
import os
import subprocess
import sys

import pytest
from kleinian_builder.toolchain import ROOT
from kleinian_model import converter
from kleinian_model.commands import Command
from kleinian_model.curves import TOY_CURVES
from kleinian_model.profiles import make_build

PROFILE_OF = {
    "fast": [Command.KLEINIAN, Command.REGULAR, Command.LADDER],
    "paper": [Command.ROWS, Command.KLEINIAN, Command.LADDER],
    "small": [Command.LADDER],
    "stream": [Command.REGULAR],
}
RUNS = [
    pytest.param(
        curve,
        profile,
        command.name.lower(),
        id=f"{curve.name}-{profile}-{command.name.lower()}",
        marks=[pytest.mark.slow] * (curve.m > 13 or curve.m > 11 and profile != "fast"),
    )
    for curve in TOY_CURVES
    for profile, commands in PROFILE_OF.items()
    for command in commands
    # The ladder is one program, so the two larger curves run it on one profile.
    if curve.m <= 13 or command != Command.LADDER or profile == "fast"
]


@pytest.mark.parametrize(("curve", "profile", "method"), RUNS)
def test_every_scalar(curve, profile, method):
    scalars = range(curve.order + 2)
    command = [sys.executable, "-m", "kleinian", "mul", "--curve", curve.name, "--device", "sim"]
    command += ["--profile", profile, "--method", method, "--batch", "-", "--json"]
    command += ["--queue", "64" if profile == "stream" else "2"]
    done = subprocess.run(
        command,
        input="".join(f"{k:x}\n" for k in scalars),
        env=os.environ | {"KLEINIAN_LIBRARY": str(ROOT / "build/host/toy/libkleinian.so")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    multiple = None
    for k, line in zip(scalars, map(json.loads, done.stdout.splitlines()), strict=True):
        point = None if line.get("infinity") else (int(line["x"], 16), int(line["y"], 16))
        assert point == multiple, k
        multiple = curve.add(multiple, curve.generator)


@pytest.mark.parametrize("profile", ["fast", "paper"])
@pytest.mark.parametrize("curve", TOY_CURVES, ids=lambda curve: curve.name)
def test_the_toy_builds_use_every_digit(curve, profile):
    build = make_build(curve, profile)
    terms = [term for k in range(990) for term in converter.terms(build, k)]
    assert {term.b for term in terms} == set(range(build.parameters.max_b + 1))
    assert sum(term.b > 0 for term in terms) > len(terms) / 5
