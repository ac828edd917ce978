"""The contracts in the RTL fire in a test, and are absent wherever a user meets the core."""

import os
import re
import subprocess
import sys

import cocotb
import pytest
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from kleinian_builder import contracts, verilate
from kleinian_builder.cache import cached_file
from kleinian_builder.export import TOPS, Options, export_core
from kleinian_builder.generate import generate, shell_sources
from kleinian_builder.toolchain import RTL, plain_names, tool_environment
from kleinian_model.profiles import make_build
from kleinian_testing import bench, bus_stub

BUILD = make_build("toy11", "fast")


@cocotb.test()
async def collect_from_an_empty_ring(dut):
    dut.flush_i.value = 1
    Clock(dut.clk_i, 10, "ns").start()
    await ClockCycles(dut.clk_i, 2)
    dut.flush_i.value, dut.collect_i.value = 0, bench.setting("collect")
    await ClockCycles(dut.clk_i, 3)


def test_a_broken_contract_fails_a_bench(tmp_path, capfd):
    sources = [p for p in shell_sources(BUILD, tmp_path) if p.stem.endswith(("_pkg", "kln_ring"))]
    bench.run(__file__, "kln_ring", sources, settings={"collect": 0})
    with pytest.raises(RuntimeError):
        bench.run(__file__, "kln_ring", sources, settings={"collect": 1})
    assert "Assertion failed in kln_ring.CollectOnlyWhatIsDone" in capfd.readouterr().out


ONE_REQUEST = """
import sys
from kleinian_model.profiles import make_build
from kleinian_testing.bus_host import Host
with Host(make_build("toy11", "fast"), sys.argv[1]) as host:
    host.mul(5, (1, 2))
"""


def test_a_model_checks_its_contracts_in_the_tests_and_never_stops_a_user(tmp_path):
    """The engine of this model gives its result under another request's tag."""
    faulty, stub = tmp_path / "kln_engine.sv", (bus_stub.STUBS / "kln_engine.sv").read_text()
    faulty.write_text(re.sub(r"tag_q(,\s+error:)", r"~tag_q\1", stub))
    assert faulty.read_text() != stub
    sources = [*shell_sources(BUILD, tmp_path), faulty]
    model = cached_file(
        "faulty-stub",
        [*sources, verilate.HARNESS],
        lambda work: verilate.build_model(BUILD, sources, work),
    )

    def request(environment):
        command = [sys.executable, "-c", ONE_REQUEST, model]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    tested = request(os.environ)
    assert tested.returncode != 0 and "ResultHasTheRunningTag" in tested.stdout
    used = request({k: v for k, v in os.environ.items() if k != "KLEINIAN_CONTRACTS"})
    assert (used.returncode, used.stdout, used.stderr) == (0, "", "")


@pytest.mark.parametrize("bus", TOPS)
def test_an_export_has_no_assertion_and_no_macro(tmp_path, bus):
    export_core(make_build("toy11", "paper"), tmp_path, Options(bus=bus))
    for path in (tmp_path / "rtl").iterdir():
        code = re.sub(r"//.*", "", path.read_text())
        if path.stem.endswith("_rom"):  # it asks which tool reads it
            code = re.sub(r"`(ifdef VERILATOR|elsif __slang__|else|endif)\n", "", code)
        assert not re.search(r"\bassert\b|`", code), path.name


def test_synthesis_sees_no_assertion(tmp_path):
    files = " ".join(plain_names(generate(BUILD, tmp_path), tmp_path / "links"))

    def assertions(options):
        script = f"read_slang {options} --top kln_uart_top {files}; select -count t:$check"
        options = {"cwd": tmp_path / "links", "env": tool_environment(), "text": True}
        log = subprocess.check_output(["yosys", "-p", script], **options)
        return int(re.search(r"(\d+) objects", log)[1])

    assert assertions("") == 0
    assert assertions(f"-D {contracts.MACRO}") > 15


def test_every_assertion_of_the_rtl_is_a_named_contract():
    for path in RTL.rglob("*.sv"):
        source = path.read_text()
        assert "assert" not in contracts.removed(source), path.name
        assert len(re.findall(r"\b[A-Z]\w+ :\s+assert ", source)) == source.count("assert ")
