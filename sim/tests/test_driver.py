"""The C driver against the bus side of the RTL, with the stub in the engine's place."""

import ctypes
import itertools
import random
import subprocess

import pytest
from kleinian_builder.toolchain import ROOT
from kleinian_model.commands import Command, Error, ScalarMode
from kleinian_model.profiles import make_build
from kleinian_testing import bus_stub
from kleinian_testing.bus_host import AT, Host, Move, Status, Wait, c_point, library

BUILDS = [
    pytest.param(make_build("K-163", "fast"), id="wide"),
    pytest.param(make_build("K-163", "paper", {"queue": 3}), id="serial"),
    pytest.param(make_build("toy19", "fast", {"cores": 3}), id="three-cores"),
    pytest.param(make_build("K-571", "small"), id="longest", marks=pytest.mark.slow),
    pytest.param(make_build("toy11", "fast", {"queue": 4}), id="shortest", marks=pytest.mark.slow),
]
FAST = make_build("K-163", "fast")


@pytest.fixture(params=BUILDS)
def host(request):
    with Host(request.param, bus_stub.model(request.param)) as host:
        yield host


@pytest.fixture
def fast():
    with Host(FAST, bus_stub.model(FAST)) as host:
        yield host


def jobs(build, seed=1):
    """Endless (k, P) with the stub's answer."""
    rng = random.Random(seed)
    while True:
        k, x, y = (rng.getrandbits(build.curve.m) for _ in range(3))
        if x != k and y:
            yield (k, (x, y)), bus_stub.result(build, px=x, py=y, u=k)


def test_results_come_in_order_with_the_queue_kept_full(host):
    depth, owed = host.build.parameters.queue, []
    for job, expected in itertools.islice(jobs(host.build), 200):
        if len(owed) == depth:
            assert host.submit(*job) == Status.QUEUE_FULL
            assert host.collect() == owed.pop(0)
        assert host.submit(*job) == Status.OK
        owed.append(expected)
    assert [host.collect() for _ in owed] == owed
    assert host.collect() == Status.ARGUMENT


def test_a_batch_keeps_the_queue_full_and_a_bad_request_fails_alone(host):
    def read(*arguments):
        in_core.append(host.status()["pending"])
        return host.link.read(*arguments)

    in_core, depth = [], host.build.parameters.queue
    assert host.attach(read=Move(read)) == Status.OK
    requests, expected = map(list, zip(*itertools.islice(jobs(host.build), 40), strict=True))
    in_core.clear()
    assert host.mul_batch(requests) == (Status.OK, expected)
    assert in_core == sorted(in_core, reverse=True) and in_core.count(depth) >= 4 * (41 - depth)

    bad = {None: Status.INFINITY, (1 << 575, 1): Status.RANGE, (6, 0): Status.FAULT}
    for place, point in zip([0, 1, 2, 9, 20, 38, 39], itertools.cycle(bad), strict=False):
        requests[place], expected[place] = (5, point), bad[point]
    assert host.mul_batch(requests) == (Status.INFINITY, expected)


def test_a_batch_survives_a_reset_at_any_cycle(fast):
    requests, expected = zip(*itertools.islice(jobs(FAST), 6), strict=True)
    for delay in range(0, 600, 7):
        fast.reset_after(delay)
        status, outcomes = fast.mul_batch(requests)
        assert all(
            got in (want, Status.ABORTED) for got, want in zip(outcomes, expected, strict=True)
        )
        assert status == Status.ABORTED or delay < 20
        assert outcomes.count(Status.ABORTED) <= FAST.parameters.queue


def test_a_batch_tries_a_dead_link_only_once(fast):
    writes = []

    def write(*arguments):
        writes.append(arguments)
        return fast.link.write(*arguments) if len(writes) < 20 else Status.TIMEOUT

    assert fast.attach(write=Move(write)) == Status.OK
    status, outcomes = fast.mul_batch([(1, (2, 3))] * 100)
    assert status in (Status.ABORTED, Status.TIMEOUT) and outcomes[0] == (3, 3)
    assert set(outcomes[5:]) == {Status.TIMEOUT} and len(writes) == 21 and fast.pending() == 0


def test_every_operand_arrives_and_none_lingers(host):
    rng = random.Random(2)
    for _ in range(2 * host.build.parameters.queue):
        u, v, px, py, qx, qy = (rng.getrandbits(host.build.curve.m) for _ in range(6))
        p, q = c_point((px, py)), c_point((qx, qy))
        both = host.call("kln_double_mul_vartime", *host.scalar(u), p, *host.scalar(v), q)
        assert both == bus_stub.result(host.build, px, py, qx, qy, 0, u, v)
        assert host.call("kln_add", p, q) == bus_stub.result(host.build, px, py, qx, qy)
        assert host.call("kln_mul", None, ctypes.c_size_t(0), p) == (px, py)


def test_outcomes_keep_their_identity(host):
    m = host.build.curve.m
    assert host.mul(5, (5, 1)) is None
    assert host.mul(5, (6, 0)) == Status.FAULT
    for bit in (m, 32 * host.build.words - 1, 575):
        assert host.mul(5, (1 << bit, 1)) == Status.RANGE
        assert host.mul(5, (1, 1 << bit)) == Status.RANGE
    assert host.mul(1 << host.build.scalar_bits, (1, 1)) == Status.SCALAR_LENGTH
    assert host.mul(5, (6, 1)) == (3, 1)


def test_methods_follow_the_capabilities(host):
    commands = host.build.commands
    secret = Command.REGULAR if Command.REGULAR in commands else Command.LADDER
    public = Command.KLEINIAN if Command.KLEINIAN in commands else Command.LADDER
    named = {c.name.lower(): c for c in Command if c <= Command.REGULAR}
    for method, command in {"secret": secret, "public": public, **named}.items():
        if command not in commands:
            assert method not in host.methods()
            assert host.submit(1, (2, 3), method) == Status.METHOD
            continue
        assert (host.submit(1, (2, 3), method), host.collect()) == (Status.OK, (3, 3))
        assert divmod(host.timing[0], 16) == (ScalarMode(*commands[command]), command)


def test_another_curve_is_refused(fast):
    fast.curve = ctypes.c_void_p(library().kln_curve_by_name(b"B-163"))
    assert fast.mul(1, (2, 3)) == fast.submit(1, (2, 3)) == Status.CURVE_MISMATCH


def test_an_engine_call_does_not_take_a_pending_result(fast):
    assert fast.submit(1, (2, 3)) == Status.OK
    assert fast.mul(4, (8, 9)) == Status.BUSY
    assert fast.mul_batch([(4, (8, 9))]) == (Status.BUSY, [Status.BUSY])
    assert fast.collect() == (3, 3)


def test_stamps_agree_with_the_clock(fast):
    fast.run(100)
    assert fast.submit(1, (2, 3)) == Status.OK
    submitted = fast.cycles()
    assert not fast.lib.kln_device_ready(fast.device) & 0xFF
    fast.link.wait(fast.context)
    seen = fast.cycles()
    assert fast.lib.kln_device_ready(fast.device) & 0xFF
    fast.collect()
    # The write's response comes a cycle after the first stamp, and irq_o a cycle after the second.
    assert fast.timing[1] == seen - submitted
    first = fast.timing[2]
    fast.run(1000)
    fast.submit(1, (2, 3))
    fast.link.wait(fast.context)
    interval = fast.cycles() - seen
    fast.collect()
    assert fast.timing[2] - first == interval


def test_only_constant_time_requests_are_blinded(fast):
    fast.blind_with(lambda _, out, length: bool(ctypes.memset(out, 0xFF, length)))
    assert fast.mul(1, (2, 3), "secret") == (3, 3 ^ 2**163 - 1)
    assert fast.mul(1, (2, 3), "public") == (3, 3)
    assert fast.submit(1, (2, 3), "public") == Status.OK
    fast.blind_with(lambda *_: False)
    assert fast.submit(1, (2, 3), "secret") == Status.RANDOM
    assert (fast.collect(), fast.pending()) == ((3, 3), 0)


def test_polling_needs_no_interrupt(fast):
    assert fast.attach(wait=Wait(), interrupts=False) == Status.OK
    assert fast.mul(1, (2, 3)) == (3, 3)
    assert fast.read(AT["interrupts"]) == 0


def test_a_time_out_loses_the_queue_and_the_next_request_works(fast):
    stalled = True
    wait = Wait(lambda context: 0 if stalled else fast.link.wait(context))
    assert fast.attach(wait=wait, max_polls=3) == Status.OK
    fast.submit(1, (2, 3))
    fast.submit(4, (8, 9))
    assert fast.collect() == Status.TIMEOUT
    stalled = False
    assert fast.submit(16, (32, 33)) == Status.OK
    assert [fast.collect(), fast.collect()] == [Status.ABORTED, (48, 33)]


@pytest.mark.parametrize("effect", [False, True], ids=["lost", "unacknowledged"])
@pytest.mark.parametrize("outage", [1, 3])
def test_a_link_that_breaks_at_any_call_gives_no_wrong_result(fast, effect, outage):
    source = jobs(FAST)

    def unreliable(move):
        def call(*arguments):
            if 0 <= next(calls) - first < outage:
                if effect:
                    move(*arguments)
                return Status.TRANSPORT
            return move(*arguments)

        return Move(call)

    calls, first = itertools.count(), 1000
    assert fast.attach(read=unreliable(fast.link.read), write=unreliable(fast.link.write)) == 0
    for first in range(22):  # noqa: B007 (the link reads it)
        calls = itertools.count()
        failures = run_batch(fast, source, 2)
        assert Status.TRANSPORT in failures and failures <= {Status.TRANSPORT, Status.ABORTED}
        calls = itertools.count(1000)
        assert not run_batch(fast, source, 2)


def run_batch(host, source, count):
    """Submits and then collects. Returns the failures; every other outcome must be right."""
    failures, owed = set(), []
    for job, expected in itertools.islice(source, count):
        if status := host.submit(*job):
            failures.add(status)
        else:
            owed.append(expected)
    for expected in owed:
        if isinstance(result := host.collect(), Status):
            failures.add(result)
        else:
            assert result == expected
    return failures


def test_a_reset_at_any_cycle_gives_no_wrong_result(host):
    source, depth = jobs(host.build), host.build.parameters.queue
    assert not run_batch(host, source, depth)
    start = host.cycles()
    assert not run_batch(host, source, depth)
    length, reported = host.cycles() - start, 0
    for delay in range(length):
        start = host.cycles()
        host.reset_after(delay)
        failures = run_batch(host, source, depth)
        assert failures <= {Status.ABORTED}
        reported += bool(failures)
        host.run(max(0, start + delay + 1 - host.cycles()))
        assert not run_batch(host, source, depth)
    assert reported > 0.9 * length


def test_refused_accesses_disturb_no_queued_request(host):
    host.submit(1, (2, 3))
    host.read(0xFFC)
    assert host.status()["refusal"] == Error.ADDRESS
    assert host.collect() == (3, 3)
    assert host.mul(4, (8, 9)) == (12, 9)


def test_a_new_driver_drops_what_a_dead_one_left(host):
    host.submit(1, (2, 3))
    host.write(AT["qx"], 0x55)
    assert host.attach() == Status.OK
    assert host.mul(4, (8, 9)) == (12, 9)


@pytest.mark.parametrize(
    ("register", "value", "status"),
    [
        ("id", 0, Status.NO_DEVICE),
        ("id", 0xFFFFFFFF, Status.NO_DEVICE),
        ("version", 2 << 16, Status.VERSION),
        ("version", 1 << 16 | 7, Status.OK),
        ("curve", 0, Status.DEVICE),
        ("curve", 577, Status.DEVICE),
        ("capabilities", 0x1FE, Status.DEVICE),
    ],
)
def test_identity_is_checked(fast, register, value, status):
    def read(context, offset, words, count):
        fast.link.read(context, offset, words, count)
        if offset <= AT[register] < offset + 4 * count:
            words[(AT[register] - offset) // 4] = value
        return 0

    assert fast.attach(read=Move(read)) == status


def test_the_driver_fits_in_4_kb_of_rv32(tmp_path):
    """Linked with no C library, and with the argument checks and helpers that it calls."""
    sources = [*ROOT.glob("host/src/device/*.c"), *ROOT.glob("host/src/core/*.c")]
    header = (
        (ROOT / "host/include/kleinian/device.h").read_text().partition("operating system -")[0]
    )
    entries = {word.strip("*").partition("(")[0] for word in header.split() if "(" in word}
    entries = sorted(name for name in entries if name.startswith("kln_"))
    assert "kln_device_collect" in entries
    clang = ROOT / ".tools/llvm/bin/clang"
    command = [clang, "--no-default-config", "--target=riscv32-unknown-elf", "-march=rv32imc"]
    command += ["-Os", "-std=c11", "-Wall", "-Wextra", "-Werror", "-ffreestanding", "-nostdlib"]
    command += ["-ffunction-sections", "-fdata-sections", "-fuse-ld=lld", "-Wl,--gc-sections"]
    command += [f"-I{ROOT / path}" for path in ("host/include", "host/src", "build/host/generated")]
    command += [f"-Wl,-u,{name}" for name in entries]
    command += ["-Wl,-e,kln_device_init,--oformat=binary,-N", "-o", tmp_path / "driver.bin"]
    subprocess.run([*command, *sources], check=True)
    size = (tmp_path / "driver.bin").stat().st_size
    print(f"the driver takes {size} bytes")
    assert 1000 < size <= 4096
