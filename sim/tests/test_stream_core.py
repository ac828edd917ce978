"""The whole `stream` core, with its real engines, behind the driver and the command line."""

import json
import os
import random
import subprocess
import sys
from itertools import cycle, product

import kleinian
import pytest
from cryptography.hazmat.primitives import hashes
from kleinian import ec
from kleinian_builder.board import Board
from kleinian_builder.model_cache import model_path
from kleinian_builder.toolchain import ROOT
from kleinian_microcode.stream.compiler import ROUND_GAP, compile_stream
from kleinian_microcode.stream.isa import TURNS
from kleinian_model.clocks import SPEED_GRADES, clocks
from kleinian_model.commands import Command
from kleinian_model.profiles import make_build
from kleinian_testing.bus_host import ABORT, AT, Host, Status, c_point
from kleinian_testing.requests_of import bad_points, edge_scalars, random_point
from kleinian_testing.serial_line import Line

TOY = make_build("toy11", "stream")
CLOCK_RATIOS = [(1, 1), (100, 317), (100, 29)]


def interval_of(build):
    """What the compiler predicts."""
    round_cycles = compile_stream(build).round_cycles(Command.REGULAR) + ROUND_GAP
    return round_cycles / TURNS / build.parameters.cores


def toy_jobs(count, seed=1):
    rng = random.Random(seed)
    jobs = [(rng.getrandbits(16), random_point(TOY.curve, rng)) for _ in range(count)]
    return jobs, [TOY.curve.multiply(*job) for job in jobs]


def run_cli(*arguments, text=None, program=("-m", "kleinian")):
    return subprocess.run(
        [sys.executable, *program, *arguments, "--curve", TOY.curve.name],
        input=text,
        env=os.environ | {"KLEINIAN_LIBRARY": str(ROOT / "build/host/toy/libkleinian.so")},
        capture_output=True,
        text=True,
        timeout=600,
    )


@pytest.fixture
def host():
    with Host(TOY, model_path(TOY)) as host:
        yield host


def test_a_reset_or_an_abort_at_any_time_gives_no_wrong_result(host):
    jobs, expected = toy_jobs(20)
    for delay in range(0, 2500, 17):
        host.set_clocks(*CLOCK_RATIOS[delay % 3])
        assert {host.submit(*job) for job in jobs} == {Status.OK}
        if delay % 2:
            host.reset_after(delay)
            host.run(delay + 1)
        else:
            host.run(delay)
            host.write(AT["control"], ABORT)
        assert {host.collect() for _ in jobs} == {Status.ABORTED}, delay
        assert host.mul_batch(jobs[:3]) == (Status.OK, expected[:3]), delay


def test_any_state_at_power_up():
    jobs, expected = toy_jobs(3)
    for seed in range(100):
        with Host(TOY, model_path(TOY), seed) as host:
            host.set_clocks(*CLOCK_RATIOS[seed % 3])
            assert host.mul_batch(jobs) == (Status.OK, expected), seed


@pytest.mark.parametrize("way", ["stream ports", "registers"])
def test_every_command_works_after_every_other(host, way):
    if way == "registers":
        host.stream = None
        assert host.attach() == Status.OK
    curve, ((u, p), (v, q)), (up, vq) = TOY.curve, *toy_jobs(2)
    first, second = c_point(p), c_point(q)
    calls = [
        (("kln_mul", *host.scalar(u), first), up),
        (("kln_add", first, second), curve.add(p, q)),
        (
            ("kln_double_mul_vartime", *host.scalar(u), first, *host.scalar(v), second),
            curve.add(up, vq),
        ),
    ]
    for pair in product(calls, repeat=2):
        for arguments, answer in pair:
            assert host.call(*arguments) == answer
    assert not host.status()["rom_empty"]


def test_the_command_line_fills_the_queue_and_shows_when_each_result_came():
    count, depth = 400, TOY.parameters.queue
    options = ["--device", "sim", "--profile", "stream", "--json", "--queue", str(depth)]
    done = run_cli(
        "mul", *options, "--batch", "-", text="".join(f"{k:x}\n" for k in range(1, count))
    )
    assert done.returncode == 0, done.stderr
    times = [json.loads(line)["finished_at"] for line in done.stdout.splitlines()]
    span = 16 * TURNS * TOY.parameters.cores  # whole rounds
    assert (times[depth + span] - times[depth]) / span == interval_of(TOY)


@pytest.fixture(scope="module")
def board_model():
    return model_path(TOY, board=True)


def test_the_board_measures_its_own_rate_and_its_checksum_agrees(board_model):
    with Board(board_model) as board, Line(board) as line:
        done = run_cli("bench", "--device", f"serial:{line.port}", "--count", "1000", "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert report["count"] == 1000 and len(report["checksum"]) == 8
    assert report["interval"] == pytest.approx(interval_of(TOY), rel=0.03)


WITH_ANOTHER_SEED = """
import runpy
from kleinian.cli import board_bench
replay = board_bench._replay
def replay_another(device, plan):
    plan.seed ^= 1
    return replay(device, plan)
board_bench._replay = replay_another
runpy.run_module("kleinian", run_name="__main__")
"""


def test_a_checksum_that_differs_fails_the_bench(board_model):
    with Board(board_model) as board, Line(board) as line:
        options = "--device", f"serial:{line.port}", "--count", "2"
        done = run_cli("bench", *options, program=("-c", WITH_ANOTHER_SEED))
    assert done.returncode != 0 and "the checksum of the core's 2 results" in done.stderr


@pytest.mark.slow
def test_the_protocols_run_on_it():
    curve, scheme = kleinian.Curve("K-163"), ec.ECDSA(hashes.SHA256())
    in_software, peer = (ec.derive_private_key(d, curve) for d in (0x1941, 0x2006))
    with kleinian.simulator(curve, "stream") as core:
        key = in_software.on(core)
        signature = key.sign(b"message", scheme)
        key.public_key().verify(signature, b"message", scheme)
        shared = key.exchange(ec.ECDH(), peer.public_key())
    in_software.public_key().verify(signature, b"message", scheme)
    assert shared == peer.exchange(ec.ECDH(), in_software.public_key())


@pytest.mark.slow
@pytest.mark.parametrize("grade", SPEED_GRADES)
@pytest.mark.parametrize("curve", ["K-163", "K-283"])
def test_the_converters_keep_up_at_the_clocks_of_a_bitstream(curve, grade):
    build, rng, library = make_build(curve, "stream"), random.Random(1), kleinian.software()
    points = [library.mul(curve, rng.getrandbits(160)) for _ in range(1600)]
    jobs = [(rng.randrange(build.curve.order), point) for point in points]
    expected = [product.point for product in library.mul_many(curve, jobs)]
    with Host(build, model_path(build)) as host:
        host.set_clocks(*clocks(build, grade))

        def cycles(count):
            began = host.cycles()
            assert host.mul_batch(jobs[:count], "secret") == (Status.OK, expected[:count])
            return host.cycles() - began

        cycles(1)  # which waits for the wipe after the reset
        interval = (cycles(1600) - cycles(400)) / 1200  # filling and draining cancel
    print(f"{curve}, grade {grade}: interval {interval:.2f}")
    assert interval == pytest.approx(interval_of(build), rel=0.002)


@pytest.mark.slow
def test_100_000_requests_agree_with_the_software_library():
    build, rng, library = make_build("K-163", "stream"), random.Random(1), kleinian.software()
    count, name = 100_000, build.curve.name
    multiples = library.mul_many(name, [(rng.getrandbits(163), None) for _ in range(count)])
    requests = [(rng.getrandbits(build.scalar_bits), each.point) for each in multiples]
    bad = [point for point, _ in bad_points(build.curve)]
    for place, point in zip(rng.sample(range(count), count // 50), cycle(bad)):
        requests[place] = requests[place][0], point
    for place, k in zip(rng.sample(range(count), 80), cycle(edge_scalars(build))):
        requests[place] = k, requests[place][1]

    def plain(outcomes):
        return [type(each) if isinstance(each, Exception) else each.point for each in outcomes]

    with kleinian.simulator(name, "stream") as core:
        outcomes = list(core.mul_many(name, requests))
    found, expected = plain(outcomes), plain(library.mul_many(name, requests))
    assert [place for place in range(count) if found[place] != expected[place]] == []
    assert sum(isinstance(each, type) for each in found) == count // 50

    finished = [
        (n, each.timing.finished_at) for n, each in enumerate(outcomes) if hasattr(each, "timing")
    ]
    (first, start), (last, end) = finished[0], finished[-1]
    interval = (end - start) / (last - first)
    print(f"{count:,} requests, {count // 50:,} bad points, interval {interval:.2f}")
    assert interval == pytest.approx(interval_of(build), rel=0.002)
