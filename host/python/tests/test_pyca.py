"""The calls of pyca_calls.py give the same on pyca/cryptography 46 and on our package."""

import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from kleinian import ec
from kleinian_builder.toolchain import ROOT
from kleinian_model.curves import CURVES

# Runs a script with a folder in front of the environment's own packages.
BESIDE = "import runpy, sys; sys.path[:0] = sys.argv[3:]; del sys.argv[0]; "
BESIDE += "runpy.run_path(sys.argv[0])"


@cache
def run(side, version=None):
    folders = [ROOT / f".venv/pyca{version}"] if version else []
    script = Path(__file__).with_name("pyca_calls.py")
    command = [sys.executable, "-c", BESIDE, script, side, *folders]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert report["version"].startswith(f"{version}." if version else "")
    return report


def agree(theirs, ours):
    """An exception of ours may be caught by more handlers than pyca's, but by no fewer."""
    if isinstance(theirs, list) and isinstance(ours, list):
        return set(theirs) <= set(ours)
    return theirs == ours


@pytest.mark.parametrize(
    ("side", "version"), [("ours", None), ("ours", 43), ("ours", 46), ("mixed", 46)]
)
def test_each_call_gives_what_pyca_46_gives(side, version):
    theirs, ours = run("pyca", 46)["same"], run(side, version)["same"]
    assert sum(isinstance(outcome, str) for outcome in theirs.values()) > 150
    different = {c: (theirs[c], ours[c]) for c in theirs if not agree(theirs[c], ours[c])}
    assert different == {}


def test_every_public_name_but_those_of_prime_curves_is_there():
    wanted = {name for name in run("pyca", 46)["names"] if not re.search("(?i)secp|brainp", name)}
    assert len(wanted) > 50 and wanted - set(run("ours")["names"]) == set()


def test_we_take_some_arguments_that_pyca_refuses():
    assert all(isinstance(outcome, list) for outcome in run("pyca", 46)["lenient"].values())
    assert list(run("ours")["lenient"].values()) == ["233", "True", "True", "233", "True", "1"]


def test_the_curves_that_pyca_never_had_follow_the_same_rules():
    for curve in CURVES:
        named = getattr(ec, curve.name.upper())
        assert ec.get_curve_for_oid(ec.ObjectIdentifier(curve.oid)) is named
        size = 570 if curve.name == "sect571r1" else curve.m
        assert (named.key_size, named().key_size, named.group_order) == (size, size, curve.order)
