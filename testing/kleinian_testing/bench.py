"""Runs cocotb benches on Verilator from pytest.

A test file holds both halves: `@cocotb.test()` coroutines (not named test_*), which run inside
the simulator, and pytest functions that call `run`. Models are cached by content in build/bench.
"""

import contextlib
import fcntl
import functools
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cocotb_tools.config
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from kleinian_builder.toolchain import ROOT, find_tool, tool_environment
from kleinian_model.profiles import make_build

CACHE = ROOT / "build/bench"
MAIN = cocotb_tools.config.share_dir / "lib/verilator/verilator.cpp"

# Verilator's own makefile would compile its runtime and two precompiled headers for each model.
# This one shares the runtime, and compiles the model and cocotb's main as one file.
RULES = """
include Vtop.mk
runtime: $(VK_GLOBAL_OBJS)
\tcp $^ $(RUNTIME)
bench: $(addsuffix .cpp,$(VM_FAST) $(VM_SLOW)) $(MAIN)
\t$(VERILATOR_INCLUDER) -DVL_INCLUDE_OPT=include $^ > bench.cpp
\t$(CXX) $(OPT_FAST) $(CXXFLAGS) $(CPPFLAGS) bench.cpp $(RUNTIME)/*.o $(LDFLAGS) $(LDLIBS) -o $(TOP)
"""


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
        prefix = find_tool("verilator").parents[1]  # FST needs LZ4 and zlib, which lie beside it
        options += ["--trace-fst", "--trace-structs", "-CFLAGS", f"-I{prefix}/include"]
        options += ["-LDFLAGS", f"-L{prefix}/lib -Wl,-rpath,{prefix}/lib"]
        plusargs = [*plusargs, "--trace", "--trace-file", str(Path(waves).resolve())]
    model = _model(top, [Path(source).resolve() for source in sources], options, optimize)

    settings = dict(settings or {})
    if build is not None:
        settings["build"] = [build.curve.name, build.profile, vars(build.parameters)]
    with tempfile.TemporaryDirectory(dir=CACHE) as directory:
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
                build_dir=model,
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
    texts = [source.read_text() for source in sources]
    directory = CACHE / f"{top}-{_digest(RULES, _versions(), options, optimize, texts)}"
    with _locked(directory):
        if not (directory / "done").exists():
            _compile(directory, top, sources, options, optimize)
            (directory / "done").touch()
    return directory


def _compile(directory, top, sources, options, optimize):
    work = directory / "work"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    (work / "bench.mk").write_text(RULES)
    (work / "top.vlt").write_text(f'`verilator_config\npublic_flat_rw -module "{top}" -var "*"\n')
    libraries = cocotb_tools.config.libs_dir
    link = f"-Wl,-rpath,{libraries} -L{libraries} -lcocotbvpi_verilator"
    command = ["verilator", "--cc", "--exe", "--vpi", "-Wall", "--timescale", "1ns/1ps"]
    command += ["--prefix", "Vtop", "--top-module", top, "-Mdir", ".", "-LDFLAGS", link]
    _call([*command, *options, "top.vlt", *sources], work)

    classes = (work / "Vtop_classes.mk").read_text()
    features = [line for line in classes.splitlines() if line.startswith(("VM_TRACE", "VM_COV"))]
    parts = [word for word in classes.split() if word.startswith("verilated")]
    runtime = CACHE / f"runtime-{_digest(_versions(), features, parts)}"
    make = ["make", "-f", "bench.mk", f"RUNTIME={runtime}", f"MAIN={MAIN}", f"TOP=../{top}"]
    with _locked(runtime):
        if not (runtime / "done").exists():
            runtime.mkdir(exist_ok=True)
            _call([*make, "OPT_GLOBAL=-O1", "runtime"], work)
            (runtime / "done").touch()
    _call([*make, f"OPT_FAST={optimize}", "bench"], work)
    shutil.rmtree(work)


def _call(command, directory):
    environment = tool_environment() | {"MAKEFLAGS": ""}
    done = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{command[0]} failed:\n{done.stderr[:8000]}"
    return done.stdout


@functools.cache
def _versions():
    return _call(["verilator", "--version"], ROOT), str(MAIN), MAIN.read_text()


def _digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@contextlib.contextmanager
def _locked(path):
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(f"{path}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@contextlib.contextmanager
def _importable(directory):
    """cocotb hands sys.path to the simulator."""
    sys.path.insert(0, str(directory))
    try:
        yield
    finally:
        sys.path.remove(str(directory))
