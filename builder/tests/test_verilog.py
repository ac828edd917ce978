"""The plain Verilog export, in the tools that cannot read the SystemVerilog."""

import functools
import json
import re
import shutil

import pytest
from kleinian_builder.export import TOPS, Options, export_core
from kleinian_model.key_commands import KeyCommand
from kleinian_model.profiles import make_build
from kleinian_testing.exports import TOY_BUILDS, run

slow = pytest.mark.slow
FAST, SMALL = make_build("toy11", "fast"), make_build("toy11", "small")
PLAIN = Options(verilog=True)
WITH_OVERRIDES = [
    make_build("toy11", "fast", {"cores": 2, "digit": 4, "recoder": "window", "base_window": 0}),
    make_build("toy11", "small", {"keys": 2}),
    make_build("toy11", "fast", {"hardened": 1, "keys": 1}),
    make_build("toy11", "fast", {"keys": 2}),
]

# For each family: the command, and the cells that are its block RAM.
FAMILIES = {
    "ecp5": ("synth_ecp5", "DP16KD"),
    "ice40": ("synth_ice40", "SB_RAM40_4K"),
    "xilinx": ("synth_xilinx -flatten", r"RAMB\d+E1"),
    "gowin": ("synth_gowin", r"(SDP|DP|SP|pROM)X?9?B?"),
    "intel": ("synth_intel_alm -family cyclonev", "MISTRAL_M10K"),
}


def each(builds, quick=()):
    return [
        pytest.param(build, id=build.name, marks=() if build in quick else slow) for build in builds
    ]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    @functools.cache
    def export(build, options=PLAIN):
        directory = tmp_path_factory.mktemp("export") / "the core's folder"
        export_core(build, directory, options)
        return directory

    return export


@functools.cache
def bench(directory, simulator):
    """The cycle counts that it prints. It has checked the results against the affine model."""
    output = run("sh", directory / "bench/run.sh", simulator)
    assert "PASS: every result is right" in output
    return re.findall(r"^command (\d+): +([a-z ]+) (\d+)$", output, re.MULTILINE)


@pytest.mark.parametrize("build", each([*TOY_BUILDS, *WITH_OVERRIDES], quick=TOY_BUILDS))
def test_icarus_gets_the_right_result_of_every_command(exported, build):
    counted = {int(code) for code, _, cycles in bench(exported(build), "icarus") if int(cycles)}
    assert counted >= set(build.commands)
    if build.parameters.keys:
        left_out = {KeyCommand.GENERATE, KeyCommand.SIGN} if build.hardened else set()
        assert set(KeyCommand) - counted == left_out


@pytest.mark.parametrize("build", each([*TOY_BUILDS, *WITH_OVERRIDES], quick=[SMALL]))
def test_it_has_the_results_and_cycles_of_the_systemverilog(exported, build):
    original = bench(exported(build, Options()), "verilator")
    assert original and bench(exported(build), "icarus") == original


@slow
def test_a_real_curve_has_them_too(exported):
    build = make_build("K-163", "fast")
    assert bench(exported(build), "verilator") == bench(exported(build, Options()), "verilator")


@pytest.mark.parametrize("bus", ["apb", "wishbone", pytest.param("uart", marks=slow)])
def test_the_bench_passes_on_each_other_bus_with_one_clock(exported, bus):
    rate = 9 if bus == "uart" else None
    directory = exported(FAST, Options("ecc", bus, True, single_clock=True, clocks_per_bit=rate))
    assert bench(directory, "icarus")  # whose conv_clk_i stands still
    assert "nothing crosses" in (directory / "constraints/ecc_crossings.xdc").read_text()


def test_the_bench_fails_on_a_wrong_result(exported, tmp_path):
    directory = shutil.copytree(exported(SMALL), tmp_path / "copy")
    script = directory / "bench/kln_steps.hex"
    script.write_text(re.sub(r"(?m)^3_200_0", "3_200_1", script.read_text(), count=1))
    assert "FAIL: step" in run("sh", "bench/run.sh", "icarus", cwd=directory, status=1)


@pytest.mark.parametrize("build", each(TOY_BUILDS, quick=[FAST, SMALL]))
def test_a_core_without_its_rom_files_says_so(exported, build, tmp_path):
    directory = shutil.copytree(exported(build), tmp_path / "copy")
    shutil.rmtree(directory / "rom")
    assert "ROM is empty" in run("sh", "bench/run.sh", "icarus", cwd=directory, status=1)


@pytest.mark.parametrize("build", each(TOY_BUILDS, quick=TOY_BUILDS))
def test_it_passes_lint_as_verilog_2005_and_holds_no_rom_image(exported, build):
    directory = exported(build)
    run(
        "verilator", "--lint-only", "-Wall", "--language", "1364-2005", "-f", "kln.f", cwd=directory
    )
    (text,) = (path.read_text() for path in directory.glob("*.v"))
    images = {f"rom/{path.name}" for path in directory.glob("rom/*.hex")}
    assert images and set(re.findall(r'\$readmemh\("(.*)"', text)) == images
    assert not re.search(r"words\[\d+\] = ", text)


@pytest.mark.parametrize("bus", [pytest.param(b, marks=() if b == "axi" else slow) for b in TOPS])
def test_it_has_the_ports_of_the_systemverilog_in_their_order(exported, bus):
    def ports(options, reader):
        directory, top = exported(SMALL, options), options.top(SMALL)
        script = f"{reader}; hierarchy -top {top}; blackbox *; write_json ports.json"
        run("yosys", "-q", "-p", script, cwd=directory)
        found = json.loads((directory / "ports.json").read_text())["modules"][top]["ports"]
        return {name: (port["direction"], len(port["bits"])) for name, port in found.items()}

    plain = ports(Options(bus=bus, verilog=True), f"read_verilog {TOPS[bus]}.v")
    assert plain == ports(Options(bus=bus), f"read_slang -f kln.f --top {TOPS[bus]}")
    source = (exported(SMALL, Options(bus=bus)) / f"rtl/{TOPS[bus]}.sv").read_text()
    source = re.sub("//.*", "", source)
    assert list(plain) == sorted(plain, key=lambda port: re.search(rf" {port}\b", source).start())


def synthesize(directory, family, rest):
    """The memories that would become flip-flops or logic, and the kinds of cell at the end."""
    command = f"{FAMILIES[family][0]} -top {next(directory.glob('*.v')).stem}"
    script = [f"read_verilog {(directory / 'kln.f').read_text().strip()}"]
    script += [f"{command} -run :map_ffram", "tee -o left dump t:$mem_v2"]
    script += [f"{command} -run map_ffram:", "check -assert"] * rest
    run("yosys", "-q", "-p", "; ".join([*script, "tee -o cells stat -json"]), cwd=directory)
    left = re.findall(r"cell \$mem_v2 (\S+)", (directory / "left").read_text())
    return left, json.loads((directory / "cells").read_text())["design"]["num_cells_by_type"]


@pytest.mark.parametrize("family", [pytest.param(f, marks=slow) for f in FAMILIES])
def test_yosys_maps_it_without_slang_and_with_its_memories_in_ram(exported, family):
    left, cells = synthesize(exported(make_build("K-163", "small")), family, rest=True)
    assert left == []
    assert any(re.fullmatch(FAMILIES[family][1], cell) for cell in cells)
    assert not [cell for cell in cells if cell.startswith("$") and cell != "$scopeinfo"]
