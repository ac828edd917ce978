"""The driver and Python on the stream ports, with the stub in the engines' place."""

import ctypes
import random
from itertools import islice, pairwise

import kleinian
import pytest
from kleinian_model.commands import Command, Error
from kleinian_model.profiles import make_build
from kleinian_testing import bus_stub, packets
from kleinian_testing.bus_host import (
    Carry,
    Fill,
    Host,
    Random,
    Status,
    Wait,
    c_point,
    library,
    outcome,
    to_words,
)

BUILD = make_build("K-163", "stream", {"cores": 1, "queue": 24})
DEPTH = BUILD.parameters.queue
CYCLES_A_REQUEST = 1 + 4 * BUILD.words + 11  # what the ports allow


@pytest.fixture
def host():
    with Host(BUILD, bus_stub.model(BUILD)) as host:
        yield host


def jobs(count, seed=1):
    """Requests (k, P), and the stub's answers."""
    rng = random.Random(seed)
    numbers = [[rng.getrandbits(163) for _ in range(3)] for _ in range(count)]
    requests = [(k, (x, y)) for k, x, y in numbers]
    return requests, [bus_stub.result(BUILD, px=x, py=y, u=k) for k, x, y in numbers]


def test_a_batch_goes_by_the_ports_at_their_rate_and_a_bad_request_fails_alone(host):
    requests, expected = jobs(600)  # the tags wrap around
    start = host.cycles()
    assert host.mul_batch(requests) == (Status.OK, expected)
    assert host.cycles() - start < 600 * (CYCLES_A_REQUEST + 3)

    bad = [(None, Status.INFINITY), ((1 << 575, 1), Status.RANGE), ((1, 1 << 163), Status.RANGE)]
    bad += [((6, 0), Status.FAULT), ((5, 1), None)]
    for place, (point, answer) in zip(
        [0, 1, 2, 30, 31, 32, 300, 597, 598, 599], bad * 2, strict=True
    ):
        requests[place], expected[place] = (5, point), answer
    assert host.mul_batch(requests) == (Status.INFINITY, expected)


def test_every_operand_arrives(host):
    rng = random.Random(2)
    u, v, px, py, qx, qy = (rng.getrandbits(163) for _ in range(6))
    p, q = c_point((px, py)), c_point((qx, qy))
    both = host.call("kln_double_mul_vartime", *host.scalar(u), p, *host.scalar(v), q)
    assert both == bus_stub.result(BUILD, px, py, qx, qy, 0, u, v)
    assert host.call("kln_add", p, q) == bus_stub.result(BUILD, px, py, qx, qy)
    host.blind_with(lambda _, out, length: bool(ctypes.memset(out, 0xFF, length)))
    assert host.mul(1, (2, 3)) == (3, 3 ^ 2**163 - 1)


def test_the_queue_has_its_depth_and_an_abort_empties_it(host):
    requests, expected = jobs(DEPTH)
    for pause in range(0, 400, 13):  # so that the abort meets every word of both ports
        assert [host.submit(*request) for request in requests] == [Status.OK] * DEPTH
        assert host.submit(*requests[0]) == Status.QUEUE_FULL
        assert host.collect() == expected[0]
        host.run(pause)
        assert host.lib.kln_device_abort(host.device) == Status.OK
        assert host.mul(4, (8, 9)) == (12, 9)


def test_a_reset_at_any_cycle_gives_no_wrong_result(host):
    requests, expected = jobs(4)
    start = host.cycles()
    host.mul_batch(requests)
    length, reported = host.cycles() - start, 0
    for delay in range(length):
        start = host.cycles()
        host.reset_after(delay)
        status, outcomes = host.mul_batch(requests)
        assert all(a in (b, Status.ABORTED) for a, b in zip(outcomes, expected, strict=True)), delay
        reported += status == Status.ABORTED
        host.run(max(0, start + delay + 1 - host.cycles()))
        assert host.mul_batch(requests) == (Status.OK, expected), delay
    assert reported > 0.9 * length


@pytest.mark.parametrize("fault", ["a packet", "a word"])
def test_a_stream_that_loses_something_gives_no_wrong_result(host, fault):
    send, sent = Carry(ctypes.cast(host.stream.send, ctypes.c_void_p).value), []

    def lossy(context, words, count):
        sent.append(count)
        lost = (count if fault == "a packet" else 1) * (len(sent) == 3)
        return send(context, words, count - lost)

    host.stream.send = Carry(lossy)
    assert host.attach() == Status.OK
    requests, expected = jobs(8)
    cause = Status.DEVICE if fault == "a packet" else Status.PACKET
    assert host.mul_batch(requests) == (cause, [*expected[:2], cause, *[Status.ABORTED] * 5])
    assert host.mul_batch(requests) == (Status.OK, expected)


def test_a_time_out_loses_the_queue_and_the_next_request_works(host):
    stalled = False
    wait = Wait(lambda context: 0 if stalled else host.link.wait(context))
    host.run(200)
    assert host.attach(wait=wait, max_polls=8) == Status.OK
    stalled = True
    host.submit(1, (2, 3))
    host.submit(4, (8, 9))
    assert host.collect() == Status.TIMEOUT
    stalled = False
    assert host.submit(16, (32, 33)) == Status.OK
    assert [host.collect(), host.collect()] == [Status.ABORTED, (48, 33)]


def test_the_registers_alone_also_serve(host):
    host.stream = None
    assert host.attach() == Status.OK
    requests, expected = jobs(3 * DEPTH)
    assert host.mul_batch(requests) == (Status.OK, expected)


@pytest.mark.parametrize("source", [list, iter])
@pytest.mark.parametrize("queue", [None, 17])
def test_python_never_lets_the_queue_run_empty(source, queue):
    requests, expected = jobs(300)
    requests[100] = kleinian.InputError("unread")
    requests[200] = (requests[200][0], None)
    with kleinian.open_device(f"sim:{bus_stub.model(BUILD)}") as core:
        outcomes = list(core.mul_many("K-163", source(requests), queue=queue))
    assert outcomes.pop(100) is requests[100]
    del expected[100]
    expected[199] = (requests[200][0] ^ BUILD.curve.generator[0], 0)
    assert [product.point.x for product in outcomes] == [x for x, _ in expected]  # y is blinded
    times = [product.timing.finished_at for product in outcomes]
    assert max(b - a for a, b in pairwise(times)) < 1.5 * CYCLES_A_REQUEST


def test_python_holds_no_more_than_its_queue_in_the_core():
    with kleinian.open_device(f"sim:{bus_stub.model(BUILD)}") as core:
        timings = [product.timing for product in core.mul_many("K-163", jobs(40)[0], queue=2)]
    for earlier, later in zip(timings, islice(timings, 2, None), strict=False):
        assert later.finished_at - later.latency_cycles > earlier.finished_at


# ---- The calls for a program that moves the packets itself


@pytest.fixture(params=["toy17", "K-163", "K-571"])
def build(request):
    return make_build(request.param, "stream")


def call(build, name, *arguments):
    curve = ctypes.c_void_p(library().kln_curve_by_name(build.curve.name.encode()))
    return getattr(library(), f"kln_packet_{name}")(curve, *arguments)


def test_requests_are_packed_as_the_manual_says(build):
    rng, m, size = random.Random(3), build.curve.m, build.scalar_bits // 8
    u, v, px, py, qx, qy = (rng.getrandbits(m) for _ in range(6))
    first = u.to_bytes(size), ctypes.c_size_t(size), c_point((px, py))
    second = v.to_bytes(size), ctypes.c_size_t(size), c_point((qx, qy))
    ones = ctypes.byref(Random(Fill(lambda _, out, n: bool(ctypes.memset(out, 0xFF, n))), None))

    words = (ctypes.c_uint32 * call(build, "mul_words"))()
    assert call(build, "pack_mul", words, *first, ones, 200, False) == Status.OK
    numbers = {"px": px, "py": py, "u": u}
    assert words[:] == packets.request(build, Command.REGULAR, 200, blind=2**m - 1, **numbers)
    words = (ctypes.c_uint32 * call(build, "double_mul_words"))()
    assert call(build, "pack_double_mul", words, *first, *second, 9, True) == Status.OK
    numbers |= {"qx": qx, "qy": qy, "v": v}
    assert words[:] == packets.request(build, Command.DOUBLE_MUL, 9, True, **numbers)

    long = bytes(size + 1), ctypes.c_size_t(size + 1), first[2]
    assert call(build, "pack_mul", words, *long, None, 0, False) == Status.SCALAR_LENGTH
    dry = ctypes.byref(Random(Fill(lambda *_: False), None))
    assert call(build, "pack_mul", words, *first, dry, 0, False) == Status.RANDOM


def test_results_are_unpacked_as_the_manual_says(build):
    def unpack(error=0, infinity=0, mark=b"R", tag=9):
        trailer = int.from_bytes(bytes([error, infinity, *mark, tag]), "little")
        words = [*to_words(5, build.words), *to_words(6, build.words), 363, 2**32 - 1, 99, trailer]
        assert len(words) == call(build, "result_words")
        out = c_point((0, 0))
        return outcome(call(build, "unpack", out, timing, (ctypes.c_uint32 * 40)(*words), 9), out)

    timing = (ctypes.c_uint32 * 3)()
    assert unpack() == (5, 6) and timing[:] == [363, 100, 99]
    assert unpack(infinity=1) is None
    for name in "RANGE", "OFF_CURVE", "SUBGROUP", "FAULT":
        assert unpack(Error[name]) == Status[name]
    assert unpack(packets.SHORT) == unpack(packets.LONG) == Status.PACKET
    assert unpack(packets.HEADER, tag=0) == Status.PACKET
    assert unpack(Error.COMMAND, tag=0) == Status.UNSUPPORTED
    assert unpack(Error.ABORTED, tag=0) == Status.ABORTED
    assert unpack(tag=8) == unpack(mark=b"J") == unpack(200) == Status.DEVICE
