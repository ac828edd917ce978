"""The C programs of sim/tests/c: UIO, a USB port, the fuzzer of frames, the soak, and the stack."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from kleinian_builder.model_cache import model_path
from kleinian_builder.toolchain import ROOT
from kleinian_model.profiles import make_build
from kleinian_testing.bus_host import Host
from kleinian_testing.serial_frames import frame
from kleinian_testing.serial_line import Bridge, Line

HERE = Path(__file__).parent / "c"
INCLUDES = [f"-I{ROOT / path}" for path in ("host/include", "host/src", "build/host/generated")]
LIBRARY = [ROOT / "build/host/toy/libkleinian.a", "-ldl", "-pthread"]


def compile_program(directory, name, *arguments, compiler="cc"):
    command = [compiler, "-O1", "-g", "-Wall", "-Wextra", "-Werror", *INCLUDES, HERE / f"{name}.c"]
    subprocess.run([*command, *arguments, "-o", directory / name], check=True)
    return directory / name


@pytest.mark.parametrize("mode", ["interrupt", "none"])
def test_uio_keeps_to_the_kernel_interface(tmp_path, mode):
    wraps = [f"-Wl,--wrap={call}" for call in ("fstat", "fopen", "read", "write", "poll")]
    # Compiled here, since a fortified library would call these functions by other names.
    source = ["-U_FORTIFY_SOURCE", ROOT / "host/src/device/hosted/uio.c"]
    program = compile_program(tmp_path, "uio_mock", *source, *wraps, *LIBRARY)
    (tmp_path / "uio").write_bytes(bytes(0x2000))
    subprocess.run([program, tmp_path / "uio", mode], check=True, timeout=60)


def test_a_usb_serial_port_is_asked_for_low_latency(tmp_path):
    program = compile_program(tmp_path, "latency_mock", "-Wl,--wrap=ioctl", *LIBRARY)
    near, far = os.openpty()
    subprocess.run([program, f"serial:{os.ttyname(far)}"], check=True, timeout=60)
    os.close(near)
    os.close(far)


@pytest.mark.parametrize("runs", [30_000, pytest.param(1_000_000, marks=pytest.mark.slow)])
def test_fuzzing_the_frame_parser_finds_nothing(tmp_path, runs):
    flags = ["-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
    source, clang = ROOT / "host/src/device/hosted/frame.c", ROOT / ".tools/llvm/bin/clang"
    program = compile_program(tmp_path, "fuzz_frames", source, *flags, compiler=clang)
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    for count in (0, 1, 16):
        start = (0x01020304).to_bytes(4, "little") + bytes([count, 9, 1])
        (corpus / str(count)).write_bytes(start + 2 * frame(0x01020304, range(count)))
    options = ["-seed=1", f"-runs={runs}", "-max_len=300", "-detect_leaks=0"]
    done = subprocess.run([program, *options, corpus], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]


def test_a_soak_loses_nothing(tmp_path):
    """`make soak` makes it a million requests long."""
    count = os.environ.get("KLEINIAN_SOAK", "10000")
    program = compile_program(tmp_path, "soak", *LIBRARY)
    subprocess.run([program, model_path(make_build("toy11", "fast")), count], check=True)


@pytest.mark.parametrize("column", [0, 1], ids=["software", "serial"])
def test_each_call_keeps_within_the_stack_that_the_manual_states(tmp_path, column):
    page = (ROOT / "docs/using/c-api.md").read_text().partition("## Stack")[2].partition("##")[0]
    rows = re.findall(r"^\| (`.*`) \| (\d+) \| (\d+) \|$", page, re.M)
    stated = {name: int(kib[column]) for names, *kib in rows for name in re.findall(r"\w+", names)}
    program = compile_program(tmp_path, "stack", ROOT / "build/host/libkleinian.a", *LIBRARY[1:])
    build = make_build("K-163", "fast")
    with Host(build, model_path(build)) as host, Line(Bridge(host)) as line:
        printed = subprocess.check_output([program, *[f"serial:{line.port}"] * column], text=True)
    print(printed)
    used = {name: int(size) for name, size in map(str.split, printed.splitlines())}
    assert used.keys() == stated.keys()
    assert {
        name: size for name, size in used.items() if not 256 < size <= 1024 * stated[name]
    } == {}
