"""The cache of simulation models, with a stand-in for the compiler."""

import subprocess
import sys

import pytest
from kleinian_builder import generate, model_cache, verilate
from kleinian_builder.toolchain import ToolError
from kleinian_model.profiles import make_build

# Announces its build, and finishes it when told to.
BUILDER = """
import sys
from pathlib import Path
from kleinian_builder.model_cache import cached_file

def make(directory):
    (directory / "model").write_text("half")
    print("building", flush=True)
    sys.stdin.readline()
    (directory / "model").write_text("whole")
    return directory / "model"

print(cached_file("shared", [], make).read_text())
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KLEINIAN_CACHE", str(tmp_path / "cache"))


def start_builder():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", BUILDER], text=True, **pipes)


def test_two_processes_share_one_build():
    first = start_builder()
    assert first.stdout.readline() == "building\n"
    second = start_builder()
    assert "waiting" in second.stderr.readline()
    assert first.communicate("\n")[0] == second.communicate()[0] == "whole\n"


def test_a_killed_build_leaves_nothing_that_counts():
    first = start_builder()
    assert first.stdout.readline() == "building\n"
    first.kill()
    first.communicate()
    assert start_builder().communicate("\n")[0] == "building\nwhole\n"


def test_a_failed_build_names_its_log(tmp_path):
    def fail(_):
        raise ToolError("make failed", "no space left")

    with pytest.raises(ToolError, match=r"make failed; its output is in .*broken\.log"):
        model_cache.cached_file("broken", [], fail)
    assert (tmp_path / "cache/models/broken.log").read_text() == "no space left"


def test_a_model_is_compiled_again_only_when_its_rtl_changes(tmp_path, monkeypatch):
    generator, steps = tmp_path / "generator.py", []

    def write_rtl(_, directory):
        steps.append("generate")
        (directory / "top.sv").write_text(generator.read_text().partition("#")[0])
        return [directory / "top.sv"]

    def compile_rtl(_, sources, directory):
        steps.append("compile")
        (directory / "model.so").write_text(sources[0].read_text())
        return directory / "model.so"

    monkeypatch.setattr(model_cache, "_GENERATORS", [generator])
    monkeypatch.setattr(generate, "generate", write_rtl)
    monkeypatch.setattr(verilate, "build_model", compile_rtl)
    for source, edited_while_running, model, work in [
        ("one", False, "one", ["generate", "compile"]),
        ("one", False, "one", []),
        ("one# a comment", False, "one", ["generate"]),
        ("two", True, "two", ["generate", "compile"]),
        ("two", False, "two", ["generate"]),
        ("one", False, "one", []),
    ]:
        monkeypatch.setattr(model_cache, "_LOADED", 0 if edited_while_running else float("inf"))
        steps.clear()
        generator.write_text(source)
        assert model_cache.model_path(make_build("K-163", "fast")).read_text() == model
        assert steps == work
