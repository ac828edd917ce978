"""The cache of simulation models, with a stand-in for the compiler."""

import ctypes
import os
import select
import subprocess
import sys

import pytest
from kleinian_builder import generate, model_cache, verilate
from kleinian_builder.cache import cached_file
from kleinian_builder.processes import run_tool
from kleinian_builder.toolchain import ToolError
from kleinian_model.profiles import make_build

# Announces its build, and finishes it when told to.
BUILDER = """
import sys
from pathlib import Path
from kleinian_builder.cache import cached_file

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


def write_model(directory):
    (directory / "model").write_text("whole")
    return directory / "model"


def test_the_next_build_of_any_model_clears_what_a_killed_one_left(tmp_path):
    first = start_builder()
    assert first.stdout.readline() == "building\n"
    cached_file("meanwhile", [], write_model)
    assert len(list(tmp_path.glob("cache/models/*.scratch/work/model"))) == 1
    first.kill()
    first.communicate()
    cached_file("afterwards", [], write_model)
    assert not list(tmp_path.glob("cache/models/*.scratch"))


def test_the_compiler_dies_with_a_killed_build(tmp_path):
    os.mkfifo(tmp_path / "alive")
    (tmp_path / "Makefile").write_text("all:\n\t(echo started; sleep 600) > alive\n")
    script = "from kleinian_builder.processes import run_tool; run_tool(['make'], '.')"
    build = subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path)
    with open(tmp_path / "alive") as alive:  # it ends when its last writer has gone
        assert alive.readline() == "started\n"
        build.kill()
        build.wait()
        assert select.select([alive], [], [], 60)[0] and alive.read() == ""


def test_an_entry_that_has_lost_its_file_is_built_again():
    cached_file("model", [], write_model).unlink()
    assert cached_file("model", [], write_model).read_text() == "whole"


def test_a_failed_tool_is_quoted(tmp_path):
    with pytest.raises(ToolError, match="sh failed: a.cpp:1: error: no space$"):
        run_tool(
            ["sh", "-c", "echo c++ a.cpp; echo 'a.cpp:1: error: no space' >&2; echo; exit 1"],
            tmp_path,
        )
    with pytest.raises(ToolError, match="absent failed: .*not found"):
        run_tool(["absent"], tmp_path)


@pytest.mark.slow
def test_a_model_builds_in_a_cache_whose_path_holds_anything(tmp_path, monkeypatch):
    monkeypatch.setenv("KLEINIAN_CACHE", str(tmp_path / "o'brien's \"josé\" $HOME #1"))
    model = model_cache.model_path(make_build("toy11", "small"))
    assert ctypes.CDLL(str(model)).kln_model_open


def test_a_failed_build_names_its_log(tmp_path):
    def fail(_):
        raise ToolError("make failed", "no space left")

    with pytest.raises(ToolError, match=r"make failed; its output is in .*broken\.log"):
        cached_file("broken", [], fail)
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
