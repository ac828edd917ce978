"""Designs that hold a released core, and hosts that talk to one."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

MOST_POLLS = 100


@pytest.fixture
def verilator(run, checkout, tmp_path):
    """Runs the pinned Verilator through a link, since it misreads a path with a space."""
    tools = tmp_path / "hdl"
    tools.symlink_to(checkout / ".tools/hdl")
    variables = {
        "PATH": f"{tools}/bin:{os.environ['PATH']}",
        "VERILATOR_ROOT": tools / "share/verilator",
    }
    return lambda *options, cwd: run("verilator_bin", "-Wno-fatal", *options, cwd=cwd, **variables)


def interface(tree):
    """The parameters and ports of the top level, from Verilator's syntax tree."""
    types = {node["addr"]: node for node in tree["miscsp"][0]["typesp"]}
    for node in tree["modulesp"][0]["stmtsp"]:
        if node.get("isGParam"):
            default = int(node["valuep"][0]["name"].partition("h")[2], 16)
            yield f"parameter {node['name']} = {default}"
        elif node.get("isPrimaryIO"):
            bits = types[node["dtypep"]].get("range", "0:0")
            yield f"{node['direction'].lower()} [{bits}] {node['name']}"


@pytest.mark.parametrize(
    "bus, prefix, top",
    [("axi", "kln", "top"), ("apb", "own", "apb_top"), ("uart", "kln", "uart_top")],
)
def test_ports_and_parameters(bus, prefix, top, export, verilator, still_offered, tmp_path):
    tree = tmp_path / "tree.json"
    options = ["--json-only", "--json-only-output", tree, "-Mdir", tmp_path, "-f", f"{prefix}.f"]
    verilator(*options, "--top-module", f"{prefix}_{top}", cwd=export(bus, prefix))
    still_offered(f"ports-{bus}.txt", list(interface(json.loads(tree.read_text()))))


def test_the_files_of_an_export(release, export):
    directory = export("apb", "own")
    for pattern in (release / "export/files.txt").read_text().splitlines():
        assert list(directory.glob(pattern)), pattern


@pytest.fixture
def board(export, verilator, tmp_path):
    """A function from the bytes of a frame to those of the reply, both in hex."""
    bench = shutil.copy(Path(__file__).with_name("serial_bench.sv"), tmp_path)
    # The run is short, so the time to compile is what counts.
    quickly = ["--output-split", "0", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"]
    options = ["--binary", "-Mdir", tmp_path, *quickly]
    verilator(*options, "-f", "kln.f", bench, "--top-module", "serial_bench", cwd=export("uart"))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([tmp_path / "Vserial_bench"], **pipes) as process:

        def exchange(frame):
            print(len(frame) // 2, *re.findall("..", frame), file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        yield exchange
        process.kill()


def test_recorded_serial_frames(release, board):
    recording = (release / "serial.txt").read_text()
    exchanges = re.findall(r"^(host|poll) +(.*)\nbridge(.*)", recording, re.M)
    assert exchanges
    for kind, frame, expected in exchanges:
        for _ in range(MOST_POLLS if kind == "poll" else 1):
            reply = board(frame.replace(" ", ""))
            if same := re.fullmatch(expected.replace(" ", ""), reply):
                break
        assert same, f"{frame} was answered with {reply or 'nothing'}"
