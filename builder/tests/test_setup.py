"""Set-up says what went wrong, and can be run again."""

import shutil
import subprocess

import pytest
from kleinian_builder import install, toolchain
from kleinian_builder.toolchain import ROOT, ToolError
from kleinian_testing.checkout import copy_of_checkout


def test_a_failed_install_says_why_and_the_next_run_starts_clean(tmp_path, monkeypatch):
    found = []

    async def installer(_, prefix, *__):
        found.append(prefix.exists())
        prefix.mkdir()
        if len(found) == 1:
            raise RuntimeError("connection\nreset")

    monkeypatch.setattr(install, "tools_directory", lambda: tmp_path)
    monkeypatch.setattr(install, "_install", installer)
    with pytest.raises(ToolError, match="connection reset.*again"):
        install.install_tools("hdl")
    assert not (tmp_path / "hdl.stamp").exists()
    for _ in range(2):
        assert install.install_tools("hdl") == tmp_path / "hdl"
    assert found == [False, False] and (tmp_path / "hdl.stamp").exists()


@pytest.mark.parametrize("name", ["a:b", 'a"b', "a$b"])
def test_a_place_where_the_tools_cannot_run_is_refused_before_any_download(name, tmp_path):
    checkout = copy_of_checkout(tmp_path / name)
    done = subprocess.run(["make", "demo"], cwd=checkout, capture_output=True, text=True)
    assert done.returncode and f"has {name[1]!r} in it; move the checkout" in done.stderr
    assert not (checkout / ".venv").exists() and not (checkout / ".tools").exists()


@pytest.mark.slow
def test_the_demo_runs_in_a_checkout_whose_path_has_a_space_an_accent_and_a_quote(tmp_path):
    checkout = copy_of_checkout(tmp_path / "my projects" / "josé o'brien")
    command = ["make", "demo", "PROFILE=small", "CFLAGS=-O0"]
    done = subprocess.run(command, cwd=checkout, capture_output=True, text=True)
    assert done.returncode == 0 and "agrees" in done.stdout, done.stderr[-4000:]
    shutil.rmtree(checkout)


def test_a_users_own_verilator_is_chosen_if_it_is_new_enough(tmp_path, monkeypatch):
    monkeypatch.setenv("KLEINIAN_TOOLS", "system")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ToolError, match="not on PATH"):
        toolchain.check_tool("verilator")
    own = tmp_path / "verilator"
    own.write_text("#!/bin/sh\necho Verilator 5.006 2023-01-22\n")
    own.chmod(0o755)
    with pytest.raises(ToolError, match="5.006, which is too old"):
        toolchain.check_tool("verilator")
    own.write_text("#!/bin/sh\necho Verilator 5.060\n")
    assert toolchain.check_tool("verilator") == "Verilator 5.060"
    assert toolchain.tool_environment()["PATH"] == str(tmp_path)


def test_an_old_or_missing_python_is_refused_first(tmp_path):
    old = tmp_path / "old"
    old.write_text('#!/bin/sh\n[ "$1" = --version ] && echo Python 3.9.2 || echo False\n')
    old.chmod(0o755)
    for python, found in ((old, "is Python 3.9.2"), (tmp_path / "absent", "is missing")):
        command = ["make", "--dry-run", "demo", f"PYTHON={python}"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode and "3.11 or newer" in done.stderr and found in done.stderr


@pytest.mark.parametrize(("tools", "installs"), [("pinned", ["hdl"]), ("system", [])])
def test_the_demo_installs_only_what_it_needs(tools, installs):
    stale = [f"--what-if=tools/pins/conda-{name}.txt" for name in ("hdl", "llvm")]
    command = ["make", "--dry-run", *stale, "demo", f"KLEINIAN_TOOLS={tools}"]
    plan = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    lines = [line for line in plan.splitlines() if "-m kleinian_builder.install" in line]
    assert [line.split()[-1] for line in lines] == installs
