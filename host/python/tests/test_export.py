"""An exported folder works as it stands: lint, synthesis, FuseSoC, and two cores in a design."""

import re
import shutil
import xml.etree.ElementTree as xml
from pathlib import Path

import pytest
import yaml
from kleinian_builder import register_map
from kleinian_builder.export import Options, export_core
from kleinian_builder.toolchain import ROOT, tools_directory
from kleinian_microcode.formula import CompileError
from kleinian_model.curves import curve_by_name
from kleinian_model.profiles import make_build
from kleinian_testing.checkout import linked
from kleinian_testing.exports import TOY_BUILDS, run
from systemrdl import RDLCompiler

HERE = Path(__file__).parent
DEBIAN_VERILATOR = Path("/usr/bin/verilator")
WITH_SLOTS = [make_build("toy11", "fast", {"keys": 1, "hardened": on}) for on in (0, 1)]
SMALL = "export --curve K-163 --profile small"
slow = pytest.mark.slow


def fusesoc(folder):
    Path("fusesoc.conf").write_text(f"[main]\ncache_root = {folder}/cache\n")
    return ["fusesoc", "--config", "fusesoc.conf", "--cores-root", "."]


@pytest.mark.parametrize(
    "options",
    [
        "--curve K-163 --profile fast",
        "--curve B-163 --profile small --bus apb --set digit=2",
        "--curve K-163 --profile small --bus wishbone --verilog",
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


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("--clocks-per-bit 16", "--clocks-per-bit needs --bus uart"),
        ("--bus uart --clocks-per-bit 7", "--clocks-per-bit 7"),
        ("--verilog --set digit=999", "digit"),
        ("--verilog --prefix a;b", "prefix"),
    ],
)
def test_an_impossible_choice_is_refused_by_name_before_anything_is_written(cli, options, named):
    assert named in cli(f"{SMALL} {options} new/core", status=2).error
    assert not Path("new").exists()


def test_verilog_without_yosys_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setenv("KLEINIAN_TOOLS", "system")
    monkeypatch.setenv("PATH", "/nonexistent")
    assert "--verilog runs Yosys" in cli(f"{SMALL} --verilog new", status=3).error
    assert not Path("new").exists()


@pytest.mark.skipif(not DEBIAN_VERILATOR.exists(), reason="the system has no Verilator")
@slow
@pytest.mark.parametrize("verilog", [False, True])
@pytest.mark.parametrize("build", [*TOY_BUILDS, *WITH_SLOTS], ids=lambda build: build.name)
def test_the_system_s_verilator_passes_it(folder, build, verilog):
    export_core(build, folder, Options(verilog=verilog))
    run(DEBIAN_VERILATOR, "--lint-only", "-Wall", "-f", "kln.f")


@slow
@pytest.mark.parametrize("build", TOY_BUILDS, ids=lambda build: build.name)
def test_the_roms_that_other_tools_see_work_too(folder, build):
    export_core(build, folder)
    for rom in folder.glob("rtl/*_rom.sv"):
        rom.write_text(rom.read_text().replace("`ifdef VERILATOR", "`ifdef ANOTHER_TOOL"))
        assert "initial" not in re.sub("//.*", "", run("verilator", "-E", rom))
    assert "PASS" in run("sh", "bench/run.sh")


def test_the_driver_builds_from_the_folder_alone_and_two_share_a_program(cli):
    """Each gives a public key in software, since no core is here; `make litex` has one."""
    curves = {"kln": curve_by_name("K-163"), "ecc": curve_by_name("B-163")}
    for prefix, curve in curves.items():
        cli(f"export --curve {curve.name} --profile small --prefix {prefix} {prefix}")
    shutil.copy(HERE / "gateway/two_drivers.c", ".")
    clang = linked(tools_directory() / "llvm", ".") + "/bin/clang"
    Path("Makefile").write_text(f"""
include kln/driver/kln.mk ecc/driver/ecc.mk
FLAGS = -Wall -Wextra -Werror $(KLN_CPPFLAGS) $(ECC_CPPFLAGS)
all:
\tcc $(FLAGS) two_drivers.c $(KLN_SOURCES) $(KLN_HOSTED_SOURCES) \\
\t    $(ECC_SOURCES) $(ECC_HOSTED_SOURCES) -ldl -pthread
\t{clang} --target=riscv32-unknown-elf -ffreestanding -fsyntax-only $(FLAGS) $(ECC_SOURCES)
""")
    run("make")
    expected = [
        f"04{x:042x}{y:042x}" for x, y in (c.multiply(5, c.generator) for c in curves.values())
    ]
    assert run("./a.out").split() == expected


def test_both_descriptions_of_the_map_have_every_register_and_this_build_s_values(cli):
    cli(f"{SMALL} --prefix ecc core")
    compiler = RDLCompiler()
    compiler.compile_file("core/map/ecc_registers.rdl")
    top = compiler.elaborate().top
    assert top.find_by_path("curve").fields()[0].get_property("reset") == 163

    def offsets(element, base=0):
        for child in element:
            offset = child.findtext("{*}addressOffset")
            here = base + int(offset.replace("'h", "0x"), 0) if offset else base
            if offset:
                yield child.findtext("{*}name"), here
            yield from offsets(child, here)

    described = dict(offsets(xml.parse("core/map/ecc_registers.xml").getroot()))
    assert register_map.offsets().items() <= described.items()


@pytest.mark.parametrize("form", ["--verilog", pytest.param("", marks=slow)])
def test_the_folder_s_own_fusesoc_core_names_its_files_and_passes_lint(cli, folder, form):
    cli(f"{SMALL} --bus uart --clocks-per-bit 25 {form} core")
    core = yaml.safe_load(Path("core/kln.core").read_text())
    files = [entry for files in core["filesets"].values() for entry in files["files"]]
    names = {entry if isinstance(entry, str) else next(iter(entry)) for entry in files}
    assert {"constraints/kln_crossings.xdc", "constraints/kln_crossings.sdc"} <= names
    assert all(Path("core", name).is_file() for name in names)
    assert set(core.get("parameters", ())) == (set() if form else {"SingleClock", "ClocksPerBit"})
    run(
        *fusesoc(folder), "run", "--target", "lint", core["name"], *["--SingleClock=1"] * (not form)
    )


@pytest.mark.parametrize("verilog", [True, pytest.param(False, marks=slow)])
def test_fusesoc_runs_the_bench(folder, verilog):
    export_core(TOY_BUILDS[0], folder / "core", Options(verilog=verilog))
    name = yaml.safe_load(Path("core/kln.core").read_text())["name"]
    assert "PASS" in run(*fusesoc(folder), "run", "--target", "sim", name)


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
    command = [*fusesoc(folder), "--cores-root", ROOT]
    run(*command, "run", "design")
    (config,) = Path("build").rglob("src/**/ecc_config_pkg.sv")
    assert "M = 233;" in config.read_text()
    run(*command, "run", "--target", "lint", "kleinian:ip:kleinian")
