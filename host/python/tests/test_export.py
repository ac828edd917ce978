"""An exported folder works as it stands: lint, synthesis, FuseSoC, and two cores in a design."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from kleinian_builder.toolchain import ROOT, tool_environment
from kleinian_microcode.formula import CompileError
from kleinian_model.curves import curve_by_name
from kleinian_testing.checkout import linked

HERE = Path(__file__).parent
slow = pytest.mark.slow


def run(*command, cwd="."):
    environment = tool_environment() | {"MAKEFLAGS": ""}
    environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout


@pytest.mark.parametrize(
    "options",
    [
        "--curve K-163 --profile fast",
        "--curve B-163 --profile small --bus apb --set digit=2",
        pytest.param("--curve K-163 --profile paper --bus uart", marks=slow),
        pytest.param("--curve K-283 --profile fast", marks=slow),
    ],
)
def test_the_folder_passes_lint_wherever_it_is_moved(cli, folder, options):
    cli(f"export {options} --prefix ecc first")
    moved = Path("first").rename("another place")
    run("verilator", "--lint-only", "-Wall", "-f", "ecc.f", cwd=moved)
    assert list(moved.glob("rom/*.hex"))
    for file in filter(Path.is_file, moved.rglob("*")):
        text = file.name + file.read_text()
        assert not re.search(r"(?i)\bkln_", text), file
        assert str(ROOT) not in text and str(folder) not in text


def test_the_folder_passes_synth_xilinx(cli):
    cli("export --curve K-163 --profile small core")
    script = "read_slang -f kln.f --top kln_top; synth_xilinx; check -assert; tee -o area stat"
    run("yosys", "-q", "-p", script, cwd="core")
    assert re.search(r"\bFDRE\b", Path("core/area").read_text())


def test_a_folder_with_files_and_a_bad_prefix_are_refused(cli):
    Path("core").mkdir()
    Path("core/README.md").write_text("mine")
    assert "--force" in cli("export --curve K-163 --profile small core", status=1).error
    assert Path("core/README.md").read_text() == "mine"
    for prefix in ("", "9lives", "a-b", "../x"):
        cli("export --curve K-163 --profile small new --prefix", prefix, status=2)
    assert not Path("new").exists()


def test_a_build_that_the_microcode_does_not_fit_is_a_usage_error(cli, monkeypatch):
    def fail(*_):
        raise CompileError("row needs more registers")

    monkeypatch.setattr("kleinian_builder.export.generate", fail)
    assert "more registers" in cli("export --curve K-163 --profile small new", status=2).error
    assert not Path("new").exists()


@pytest.mark.parametrize("profile", ["small", pytest.param("fast", marks=slow)])
def test_two_exported_cores_work_in_one_design(cli, profile):
    """A Zigbee gateway's pair. The bench knows the cores by their exported headers alone."""
    for name in ("k163", "k283"):
        cli(f"export --curve {name} --profile {profile} --prefix {name} {name}")
    for source in ("gateway.sv", "gateway.cpp"):
        shutil.copy(HERE / "gateway" / source, ".")
    root = Path(run("verilator", "--getenv", "VERILATOR_ROOT").removesuffix("\n"))
    run(
        *("env", f"VERILATOR_ROOT={linked(root, '.')}"),
        *("verilator", "-Wall", "--cc", "--exe", "--build"),
        *("-F", "k163/k163.f", "-F", "k283/k283.f"),
        *("gateway.sv", "gateway.cpp", "-CFLAGS", "-I../k163/include -I../k283/include"),
        *("--top-module", "gateway", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"),
    )
    curves, k = [curve_by_name("K-163"), curve_by_name("K-283")], 3**99
    operands = [f"{value:072x}" for curve in curves for value in (k, *curve.generator)]
    results = [int(word, 16) for word in run("obj_dir/Vgateway", *operands).split()]
    assert results == [value for curve in curves for value in curve.multiply(k, curve.generator)]


def test_fusesoc_generates_the_core_for_a_design_that_depends_on_it(folder):
    Path("design.core").write_text("""CAPI=2:
name: ::design:1
filesets:
  needs: {depend: ["kleinian:ip:kleinian"]}
generate:
  core:
    generator: kleinian
    parameters: {curve: B-233, profile: small, prefix: ecc, bus: apb, set: {digit: 4}}
targets:
  default:
    filesets: [needs]
    generate: [core]
    toplevel: ecc_apb_top
    flow: lint
    flow_options: {tool: verilator, verilator_options: [-Wall]}
""")
    Path("fusesoc.conf").write_text(f"[main]\ncache_root = {folder}/cache\n")
    fusesoc = ["fusesoc", "--config", "fusesoc.conf", "--cores-root", ROOT, "--cores-root", "."]
    run(*fusesoc, "run", "design")
    (config,) = Path("build").rglob("src/**/ecc_config_pkg.sv")
    assert "M = 233;" in config.read_text()
    run(*fusesoc, "run", "--target", "lint", "kleinian:ip:kleinian")
