"""The CLI and the serial transport, on a pseudo-terminal to the Verilated kln_uart_top."""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import kleinian
import pytest
from kleinian_builder import verilate
from kleinian_builder.cache import cached_file
from kleinian_builder.generate import generate
from kleinian_model.commands import Command
from kleinian_model.profiles import make_build
from kleinian_testing.bus_host import AT, CLEAR
from kleinian_testing.serial_frames import frame, header
from kleinian_testing.serial_line import Board, Line

BUILD = make_build("K-163", "small", {"digit": 41, "queue": 2})  # wide digits save cycles
CURVE = BUILD.curve


@pytest.fixture(scope="module")
def model():
    with tempfile.TemporaryDirectory() as directory:
        sources = generate(BUILD, Path(directory))
        inputs = [*sources, verilate.HARNESS, Path(verilate.__file__)]
        return cached_file(
            f"board-{BUILD.name}",
            inputs,
            lambda work: verilate.build_board_model(BUILD, sources, work),
        )


@pytest.fixture
def line(model):
    with Board(model) as board, Line(board) as line:
        yield line


def mul(port, scalars, curve="K-163"):
    command = [Path(sys.executable).with_name("kleinian"), "mul", "--curve", curve, "--json"]
    command += ["--device", f"serial:{port}", "--batch", "-"]
    batch = "".join(f"{k:x}\n" for k in scalars)
    return subprocess.run(command, input=batch, capture_output=True, text=True, timeout=300)


def assert_multiplies(port, count):
    rng = random.Random(count)
    scalars = [rng.getrandbits(163) for _ in range(count)]
    done = mul(port, scalars)
    assert done.returncode == 0, done.stderr
    rows = [json.loads(row) for row in done.stdout.splitlines()]
    points = [(int(row["x"], 16), int(row["y"], 16)) for row in rows]
    assert points == [CURVE.multiply(k, CURVE.generator) for k in scalars]


def test_a_clean_line(line):
    assert_multiplies(f"{line.port}@115200", 3)


def test_bytes_dropped_flipped_and_added(line):
    line.rate = 0.004
    assert_multiplies(line.port, 20)
    assert len(line.faults) == 6, "each kind of fault should have come in each direction"


def test_a_host_that_died_halfway(model):
    with Board(model) as board:
        for number, (name, word) in enumerate(
            [("control", CLEAR), ("command", Command.CHECK), ("u", 5), ("blind", 7)]
        ):
            assert board.exchange(frame(header(number, True, AT[name], 1), [word]))
        board.exchange(frame(header(9, True, AT["px"], 6), [1] * 6)[:17])
        with Line(board) as line:
            assert_multiplies(line.port, 2)


def test_a_cut_line_is_reported_and_the_next_request_works(line):
    with kleinian.open_device(f"serial:{line.port}") as device:
        line.cut = True
        with pytest.raises(kleinian.DeviceError, match="time"):
            device.mul("K-163", 5)
        line.cut = False
        assert device.mul("K-163", 7) == CURVE.multiply(7, CURVE.generator)


def test_another_curve_is_refused_by_name(line):
    done = mul(line.port, [1], curve="K-283")
    assert done.returncode and "sect163k1" in done.stderr and "sect283k1" in done.stderr


def test_a_port_serves_one_program(line):
    with kleinian.open_device(f"serial:{line.port}"):
        done = mul(line.port, [1])
    assert done.returncode == 3 and "in use" in done.stderr


def test_a_silent_port_is_named():
    near, far = os.openpty()
    done = mul(os.ttyname(far), [1])
    assert done.returncode == 3 and f"{os.ttyname(far)}: no answer" in done.stderr
    os.close(near)
    os.close(far)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("serial:{}/absent", "No such file"),
        ("serial:{}/plain", "as a serial port"),
        ("serial:{}/plain@12345", "12345 is not a standard baud rate"),
        ("uio:{}/plain", "not a UIO device"),
        ("sim:{}/plain", "cannot load the model"),
        ("serial:", "is not a device"),
        ("usb:1", "is not a device"),
    ],
)
def test_a_bad_address_names_its_cause(tmp_path, address, cause):
    (tmp_path / "plain").write_text("keep this")
    with pytest.raises(kleinian.DeviceError, match=cause):
        kleinian.open_device(address.format(tmp_path))
    assert (tmp_path / "plain").read_text() == "keep this"
