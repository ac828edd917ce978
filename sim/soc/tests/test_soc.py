"""`make soc`: the firmware's results are checked against the model before anything is printed."""

import os
import re
import subprocess
import sys

import pytest
from kleinian_microcode.toolchain import ROOT


@pytest.mark.slow
def test_firmware_multiplies_signs_and_verifies_on_the_core_and_in_portable_c():
    command = [sys.executable, "-m", "soc", "K-163", "fast"]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "sim")}
    report = subprocess.check_output(command, env=environment, text=True)
    assert "every result agrees" in report
    rows = re.findall(r"\| `(\w+)` \| ([\d,]+) \| ([\d,]+) \|", report)
    assert {"kln_mul", "kln_ecdsa_sign", "kln_ecdsa_verify"} <= {name for name, _, _ in rows}
    for _, core, software in rows:
        assert int(core.replace(",", "")) < int(software.replace(",", ""))
