"""`make litex` and `make litex-ulx3s`, which check their own results before they print them."""

import re
import subprocess
import sys

import pytest
from kleinian_builder.toolchain import ROOT, cache_directory

pytestmark = pytest.mark.slow


def output_of(*arguments):
    command = [sys.executable, "-m", "sim.litex_soc", *arguments]
    return subprocess.check_output(command, cwd=ROOT, text=True)


def test_firmware_multiplies_signs_and_sends_a_batch_by_dma_and_reports_an_empty_rom():
    report = output_of("simulate", "K-163", "small")
    assert report.count("every result agrees") == 2
    assert re.search(r"by DMA \| [\d,]+ \|", report)

    directory = cache_directory() / "litex/sim-sect163k1-small"
    image = directory / "kln/rom/kln_microcode_rom.hex"
    image.write_text(re.sub(r"\w", "0", image.read_text()))
    console = subprocess.check_output(
        ["obj_dir/Vsim"], cwd=directory / "gateware", input="", text=True
    )
    assert re.search(r"ROM.* empty", console) and "product" not in console


def test_the_ulx3s_soc_routes_by_litex_s_own_script():
    report = output_of("ulx3s", "K-163", "small")
    assert "PASS at 50.00 MHz" in report
    assert (cache_directory() / "litex/ulx3s-sect163k1-small/gateware/radiona_ulx3s.bit").is_file()
