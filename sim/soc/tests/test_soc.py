"""`make soc`: the firmware's results are checked against the model before anything is printed."""

import re
import subprocess
import sys

import pytest
from kleinian_builder.toolchain import ROOT


@pytest.mark.slow
def test_firmware_multiplies_signs_verifies_and_establishes_a_key_on_the_core_and_in_portable_c():
    command = [sys.executable, "-m", "sim.soc", "K-163", "fast"]
    report = subprocess.check_output(command, cwd=ROOT, text=True)
    assert "every result agrees" in report
    rows = re.findall(r"\| `?(kln_\w+|Zigbee)[^|]*\| ([\d,]+) \| ([\d,]+) \|", report)
    assert {"kln_mul", "kln_ecdsa_sign", "kln_ecdsa_verify", "Zigbee"} <= {row[0] for row in rows}
    for _, core, software in rows:
        assert int(core.replace(",", "")) < int(software.replace(",", ""))
