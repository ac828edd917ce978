"""The CLI and the serial transport, on a pseudo-terminal to the Verilated kln_uart_top."""

import fcntl
import itertools
import json
import os
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import kleinian
import pytest
from kleinian_builder.board import Board
from kleinian_builder.model_cache import model_path
from kleinian_builder.toolchain import ROOT
from kleinian_model.commands import Command
from kleinian_model.profiles import make_build
from kleinian_testing import bus_stub
from kleinian_testing.bus_host import AT, CLEAR, Host
from kleinian_testing.forks import in_child
from kleinian_testing.serial_frames import frame, header
from kleinian_testing.serial_line import Bridge, Line

BUILD = make_build("K-163", "small", {"digit": 41, "queue": 2})  # wide digits save cycles
CURVE = BUILD.curve
STUB = make_build("K-163", "fast")
TIOCGEXCL = 0x80045440


@pytest.fixture(scope="module")
def model():
    return model_path(BUILD, board=True)


@pytest.fixture
def line(model):
    with Board(model) as board, Line(board) as line:
        yield line


@pytest.fixture
def stub_line(request):
    """A quick line. Its core adds the operands up, as bus_stub.result says."""
    build = getattr(request, "param", STUB)
    with Host(build, bus_stub.model(build)) as host, Line(Bridge(host)) as line:
        line.address = f"serial:{line.port}"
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


def test_a_request_takes_the_documented_round_trips_and_the_bridge_keeps_up(stub_line, model):
    bridge = stub_line.board
    with kleinian.open_device(stub_line.address) as device:
        bridge.heard.clear()
        device.mul("K-163", 5, STUB.curve.generator)
    trips = []
    for heard in bridge.heard:
        for earlier in trips:  # a busy machine causes repeats
            heard = heard.replace(earlier, b"")
        trips += [heard] * bool(heard)
    with Board(model) as board:
        board.answer(frame(header(0, False, AT["id"], 1)))
        replies = [board.answer(sent) for sent in trips]
    headers = [re.findall(b"(?s)[\x80-\xff]....", b"".join(side)) for side in (trips, replies)]
    assert headers[0] == headers[1] and len(headers[0]) == 11
    # Only the reply to a trip's last frame adds to the time on the line.
    last = [re.findall(b"[\x80-\xff][\0-\x7f]*", reply)[-1] for reply in replies]
    figures = f"{len(trips)} round trips and {len(b''.join(trips + last))} byte times"
    assert figures in " ".join((ROOT / "docs/integrating/boards.md").read_text().split())


@pytest.mark.parametrize("lost", ["frame", "reply"])
@pytest.mark.parametrize(
    "stub_line",
    [STUB, pytest.param(make_build("K-571", "small"), marks=pytest.mark.slow)],
    indirect=True,
    ids=["K-163", "K-571"],
)
def test_whichever_frame_is_lost_the_result_is_right(stub_line, lost):
    bridge, rng = stub_line.board, random.Random(1)
    build = bridge.host.build
    with kleinian.open_device(stub_line.address) as device:
        for victim in itertools.count():
            bridge.frames, bridge.fate = 0, {victim: lost}.get
            u, v, px, py, qx, qy = (rng.getrandbits(build.curve.m) for _ in range(6))
            result = device.double_mul(device.curve, u, (px, py), v, (qx, qy))
            assert result == bus_stub.result(build, px, py, qx, qy, 0, u, v)
            assert bridge.host.status()["pending"] == 0
            if bridge.frames <= victim:
                break
    assert victim >= 13


@pytest.mark.parametrize("lost", [None, pytest.param("reply", marks=pytest.mark.slow)])
def test_a_reset_before_any_frame_gives_the_right_result_or_an_error(stub_line, lost):
    """With `lost`, the frame before the reset is sent again after it."""
    bridge, point, failures = stub_line.board, (1 << 100, 1), 0

    def fate(number):
        if number == victim:
            bridge.host.reset_after(1)
            bridge.host.run(500)
            bridge.sequence = None
        return lost if number == victim - 1 else None

    with kleinian.open_device(stub_line.address) as device:
        for victim in itertools.count():
            bridge.frames, bridge.fate = 0, fate
            scalars = range(3 * victim + 1, 3 * victim + 4)
            products = device.mul_many(device.curve, [(k, point) for k in scalars], "public")
            try:
                for k, product in zip(scalars, products, strict=True):
                    assert product.point == bus_stub.result(STUB, *point, u=k)
            except kleinian.DeviceError:
                failures += 1
            if bridge.frames <= victim:
                break
    assert failures >= 25


@pytest.mark.parametrize(("interrupt", "limit"), [(False, 3), (True, 1.2)])
def test_a_dead_line_fails_within_the_documented_time(stub_line, interrupt, limit):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with kleinian.open_device(stub_line.address) as device:
        stub_line.cut, start = True, time.monotonic()
        signal.setitimer(signal.ITIMER_REAL, 0.5 * interrupt)
        with pytest.raises(KeyboardInterrupt if interrupt else kleinian.DeviceError):
            list(device.mul_many("K-163", [(5, None)] * 9))
    signal.signal(signal.SIGALRM, previous)
    assert time.monotonic() - start < limit + 1.5  # with room for closing, and a busy machine


def test_closing_repeats_an_abort_that_failed(stub_line):
    bridge = stub_line.board
    with kleinian.open_device(stub_line.address) as device:
        bridge.frames, bridge.fate = 0, lambda number: "frame" if number >= 6 else None
        with pytest.raises(kleinian.DeviceError, match="time"):
            device.mul("K-163", 5)
        assert bridge.host.status()["pending"] == 1
        bridge.fate = {}.get
    assert bridge.host.status()["pending"] == 0


def test_a_child_gets_the_port_only_once_the_parent_has_let_go(stub_line):
    def multiply():
        return device.mul("K-163", 1, (2, 3), "public")

    with kleinian.open_device(stub_line.address) as device:
        batch = device.mul_many("K-163", [(4, (8, 9)), (16, (32, 33))], "public")
        assert next(batch).point == (12, 9)
        assert "in use" in in_child(multiply)()
        assert in_child(device.close)() is None
        assert is_exclusive(stub_line) and next(batch).point == (48, 33)
        idle_child = in_child(multiply)
    kleinian.open_device(stub_line.address).close()
    assert idle_child() == (3, 3)


def is_exclusive(line):
    return any(fcntl.ioctl(line.far, TIOCGEXCL, bytes(4)))


def test_a_port_is_exclusive_until_it_is_closed_or_its_program_ends(stub_line):
    with kleinian.open_device(stub_line.address):
        assert is_exclusive(stub_line)
    assert not is_exclusive(stub_line)
    program = "import ctypes, sys; from kleinian._native import lib; "
    program += "sys.exit(lib.device_open(ctypes.c_void_p(), sys.argv[1].encode(), None, 0))"
    subprocess.run([sys.executable, "-c", program, stub_line.address], check=True)
    assert not is_exclusive(stub_line)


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
