"""Runs cocotb benches on Verilator from pytest.

A test file holds both halves: `@cocotb.test()` coroutines (not named test_*), which run inside
the simulator, and pytest functions that call `run`. The models are kept in the builder's cache.
"""

import contextlib
import functools
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import cocotb_tools.config
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from kleinian_builder.cache import cached_file
from kleinian_builder.toolchain import find_tool
from kleinian_builder.verilate import HARNESS, compile_design
from kleinian_model.profiles import make_build

MAIN = cocotb_tools.config.share_dir / "lib/verilator/verilator.cpp"


def run(
    test_file,
    top,
    sources,
    *,
    build=None,
    parameters=None,
    tests=None,
    settings=None,
    waves=None,
    internals=False,
    optimize="-O0",
    flags=(),
    plusargs=(),
):
    """Builds `top` and runs the cocotb tests of `test_file` on it, or those named in `tests`.

    The coroutines get `build` from `current_build()` and `settings` from `setting(name)`. They see
    the signals of `top`, or with `internals` those of every module. `waves` is the path of an FST
    trace to write. `flags` go to Verilator; `optimize` goes to the C++ compiler.
    """
    options = [f"-G{name}={value}" for name, value in (parameters or {}).items()] + list(flags)
    if internals:
        options.append("--public-flat-rw")
    if waves:
        options += ["--trace-fst", "--trace-structs"]
        plusargs = [*plusargs, "--trace", "--trace-file", str(Path(waves).resolve())]
    model = _model(top, list(map(Path, sources)), options, optimize)

    settings = dict(settings or {})
    if build is not None:
        settings["build"] = [build.curve.name, build.profile, vars(build.parameters)]
    with tempfile.TemporaryDirectory() as directory:
        module = Path(test_file).stem
        Path(directory, "settings.json").write_text(json.dumps(settings))
        runner = get_runner("verilator")
        with _importable(Path(test_file).resolve().parent):
            results = runner.test(
                module,
                top,
                hdl_toplevel_lang="verilog",
                test_filter=rf"\.({'|'.join(tests)})(/.*)?$" if tests else None,
                seed=os.environ.get("KLEINIAN_SEED", "1"),
                plusargs=plusargs,
                # cocotb would otherwise rewrite the assertions of every module that it imports.
                extra_env={"COCOTB_REWRITE_ASSERTION_FILES": f"{module}.py"},
                build_dir=model.parent,
                test_dir=directory,
            )
        count, failures = get_results(results)
    assert count > 0, "no cocotb test ran"
    assert failures == 0


def setting(name):
    return json.loads(Path("settings.json").read_text())[name]


@functools.cache
def current_build():
    return make_build(*setting("build"))


def _model(top, sources, options, optimize):
    """The program, under the name of its top level, where cocotb's runner looks for it."""
    libraries = cocotb_tools.config.libs_dir
    # make reaches these folders through links, since their paths may hold anything.
    links = {"cocotb": libraries, "tools": find_tool("verilator").parents[1]}
    command = ["--vpi", "-Wall", "--timescale", "1ns/1ps", "--top-module", top, *options]
    command += ["-LDFLAGS", f"{_linking('cocotb')} -lcocotbvpi_verilator"]
    if "--trace-fst" in options:  # it needs LZ4 and zlib, which lie beside Verilator
        command += ["-CFLAGS", "-Itools/include", "-LDFLAGS", _linking("tools/lib")]

    def make(work):
        for name, target in links.items():
            (work / name).symlink_to(target)
        shutil.copy(MAIN, work / "harness.cpp")
        public = work / "top.vlt"
        public.write_text(f'`verilator_config\npublic_flat_rw -module "{top}" -var "*"\n')
        program = compile_design(command, [public, *sources], work, "program", optimize)
        return program.rename(work / top)

    inputs = [*sources, MAIN, HARNESS / "model.mk"]
    return cached_file(f"bench-{top}", inputs, make, [*command, optimize, str(libraries)])


def _linking(folder):
    return f'-L{folder} -Xlinker -rpath -Xlinker "`realpath {folder}`"'


@contextlib.contextmanager
def _importable(directory):
    """cocotb hands sys.path to the simulator."""
    sys.path.insert(0, str(directory))
    try:
        yield
    finally:
        sys.path.remove(str(directory))
