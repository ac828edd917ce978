"""`make soc`: the firmware's results are checked against the model before anything is printed."""

import re
import subprocess
import sys

import pytest
from kleinian_builder.toolchain import ROOT


def cycles_on_the_core(*overrides):
    command = [sys.executable, "-m", "sim.soc", "K-163", "fast", *overrides]
    report = subprocess.check_output(command, cwd=ROOT, text=True)
    assert "every result agrees" in report
    found = re.findall(r"\| `?(kln_\w+|Zigbee)[^|]*\| (\d+) \| (\d+) \|", report.replace(",", ""))
    assert all(int(core) < int(software) for _, core, software in found)
    return {name: int(core) for name, core, _ in found}


@pytest.mark.slow
def test_firmware_multiplies_signs_verifies_and_establishes_a_key_on_the_core_and_in_portable_c():
    cycles = cycles_on_the_core()
    assert {"kln_mul", "kln_ecdsa_sign", "kln_ecdsa_verify", "Zigbee"} <= cycles.keys()
    assert cycles["kln_ecdh"] <= 30_000


@pytest.mark.slow
def test_with_key_slots_no_whole_call_takes_more_than_25000_cycles():
    cycles = cycles_on_the_core("keys=4")
    calls = "kln_slot_sign", "kln_slot_ecdh", "kln_ecdsa_verify", "kln_point_encode_on"
    assert {name: cycles[name] for name in calls if cycles[name] > 25_000} == {}
