"""Every scalar through every method, on toy curves: this reaches the exceptional additions."""

import json
import os
import subprocess
import sys

import pytest
from kleinian_builder.toolchain import ROOT
from kleinian_model import converter
from kleinian_model.curves import RANDOM_TOY_CURVES, TOY_CURVES
from kleinian_model.profiles import make_build

METHODS = {
    "fast": ["regular", "table", "ladder"],
    "dual": ["regular", "table"],
    "buckets": ["kleinian", "regular"],
    "paper": ["rows", "kleinian", "ladder"],
    "small": ["ladder"],
    "stream": ["regular"],
}
OPTIONS = {"buckets": ["--profile", "fast", "--set", "recoder=window"]}
RUNS = [
    pytest.param(
        curve,
        profile,
        method,
        id=f"{curve.name}-{profile}-{method}",
        marks=[pytest.mark.slow] * (curve.m > 13 or curve.m > 11 and profile != "fast"),
    )
    for curve in (*TOY_CURVES, *RANDOM_TOY_CURVES)
    for profile, methods in METHODS.items()
    for method in methods
    if curve.is_koblitz or profile == "fast"
    # The ladder is one program, so the two larger curves run it on one profile.
    if curve.m <= 13 or method != "ladder" or profile == "fast"
]


@pytest.mark.parametrize(("curve", "profile", "method"), RUNS)
def test_every_scalar(curve, profile, method):
    scalars = range(curve.order + 2)
    command = [sys.executable, "-m", "kleinian", "mul", "--curve", curve.name, "--device", "sim"]
    command += OPTIONS.get(profile, ["--profile", profile])
    command += ["--method", method, "--batch", "-", "--json"]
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
    assert {term.b for term in terms} == set(range(converter.max_b(build) + 1))
    assert sum(term.b > 0 for term in terms) > len(terms) / 5
