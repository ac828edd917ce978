"""Whose turn it is at a device, in C. ctypes lets Python's threads into the driver at once."""

import ctypes
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from kleinian_builder.toolchain import ROOT
from kleinian_model.profiles import make_build
from kleinian_testing import bus_stub
from kleinian_testing.bus_host import Host, Move, Status
from kleinian_testing.forks import in_child

BUILD = make_build("K-163", "fast")
P = (1 << 100, 1)


def times(k):
    return bus_stub.result(BUILD, *P, u=k)


@pytest.fixture
def host():
    with Host(BUILD, bus_stub.model(BUILD)) as host:
        yield host


@pytest.fixture
def other():
    """One other thread."""
    with ThreadPoolExecutor(1) as pool:
        yield pool


def test_threads_get_their_own_results(host):
    def one_by_one(scalars):
        return [host.mul(k, P) for k in scalars]

    def as_a_batch(scalars):
        return host.mul_batch([(k, P) for k in scalars])[1]

    def pipelined(scalars):
        """The loop of docs/integrating/integration.md."""
        waiting, results = list(scalars), []
        while len(results) < len(scalars):
            if waiting and host.pending() < BUILD.parameters.queue:
                assert host.submit(waiting.pop(0), P) == Status.OK
            else:
                results.append(host.collect())
        return results

    def right(number):
        scalars = range(20 * number, 20 * number + 20)
        return (one_by_one, as_a_batch, pipelined)[number % 3](scalars) == [*map(times, scalars)]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(right, range(60)))


def test_another_thread_waits_until_the_queue_is_empty(host, other):
    host.submit(1, P)
    waiting = other.submit(host.mul, 2, P)
    time.sleep(0.1)
    assert not waiting.done() and host.collect() == times(1)
    assert waiting.result() == times(2)


def test_a_thread_whose_submit_was_refused_leaves_the_owners_requests_alone(host, other):
    other.submit(host.submit, 1, P).result()
    assert host.submit(2, P) == Status.BUSY  # after 3 seconds
    assert (host.pending(), host.collect()) == (0, Status.ARGUMENT)
    assert host.lib.kln_device_abort(host.device) == Status.BUSY
    assert other.submit(host.collect).result() == times(1)


def test_one_thread_may_feed_the_queue_and_another_drain_it(host, other):
    host.submit(0, P)
    for k in range(1, 5):
        assert host.submit(k, P) == Status.OK
        assert other.submit(host.collect).result() == times(k - 1)
    assert other.submit(host.lib.kln_device_abort, host.device).result() == Status.OK
    assert host.pending() == 0


def test_any_worker_of_a_pool_may_finish_what_another_began(host, other):
    def here(function, *arguments):
        return function(*arguments)

    def there(function, *arguments):
        return other.submit(function, *arguments).result()

    for k, (first, second) in enumerate([(here, there), (there, here)] * 2):
        assert first(host.submit, k, P) == Status.OK
        while not second(host.lib.kln_device_ready, host.device) & 1:
            pass
        assert second(host.collect) == times(k)
    assert here(host.submit, 5, P) == there(host.lib.kln_device_abort, host.device) == Status.OK
    assert here(host.submit, 6, P) == Status.OK and here(host.collect) == times(6)


def test_a_thread_that_only_drains_sees_what_is_pending(host, other):
    def drain():
        return [host.collect() for _ in iter(host.pending, 0)]

    host.submit(1, P)
    host.submit(2, P)
    assert other.submit(host.pending).result() == BUILD.parameters.queue - 1
    assert other.submit(drain).result() == [times(1), times(2)]


@pytest.mark.parametrize("taking", ["kln_device_abort", "kln_device_adopt"])
def test_a_thread_whose_requests_were_taken_gets_no_others_in_their_place(host, other, taking):
    host.submit(1, P)
    host.submit(2, P)
    other.submit(getattr(host.lib, taking), host.device).result()
    other.submit(host.lib.kln_device_abort, host.device).result()
    assert other.submit(host.submit, 3, P).result() == Status.OK
    assert [host.collect(), host.collect()] == [Status.ARGUMENT] * 2
    assert host.collect() == times(3)  # it is owed nothing now


def test_a_cancelled_thread_blocks_no_other(tmp_path):
    library, program = ROOT / "build/host", tmp_path / "cancel"
    command = [
        "cc",
        "-pthread",
        "-Ihost/include",
        "sim/tests/c/cancel.c",
        library / "libkleinian.a",
    ]
    subprocess.run([*command, "-ldl", "-o", program], cwd=ROOT, check=True)
    subprocess.run([program, f"sim:{bus_stub.model(BUILD)}"], check=True, timeout=30)


def test_a_thread_may_adopt_the_pending_requests(host, other):
    other.submit(host.submit, 1, P).result()
    assert host.lib.kln_device_adopt(host.device) == host.submit(2, P) == Status.OK
    assert other.submit(host.pending).result() == 0
    assert [host.collect(), host.collect()] == [times(1), times(2)]


def test_a_child_is_refused_until_it_sets_the_device_up_itself(host):
    def child():
        refusals = [host.collect(), host.mul(2, P), host.submit(2, P)]
        return (
            host.pending(),
            [status.name for status in refusals],
            int(host.attach()),
            host.mul(2, P),
        )

    host.submit(1, P)
    assert in_child(child)() == (0, ["FORKED"] * 3, Status.OK, times(2))
    assert host.collect() == times(1)


def test_a_request_from_before_a_fork_is_not_answered_with_another_threads(host):
    def child():
        host.attach()
        with ThreadPoolExecutor(1) as pool:
            pool.submit(host.submit, 2, P).result()
            return host.collect().name, pool.submit(host.collect).result()

    host.submit(1, P)
    assert in_child(child)() == ("ARGUMENT", times(2))


@pytest.mark.parametrize("freestanding", [False, True])
def test_a_call_that_arrives_during_another_is_refused(host, tmp_path, freestanding):
    if freestanding:
        sources = [*ROOT.glob("host/src/device/*.c"), *ROOT.glob("host/src/core/*.c")]
        command = ["cc", "-shared", "-fPIC", "-ffreestanding", "-nostdlib", "-Wl,-Bsymbolic"]
        command += ["-Ihost/include", "-Ihost/src", "-Ibuild/host/generated"]
        command += ["build/host/generated/curves.c", *sources, "-o", tmp_path / "driver.so"]
        subprocess.run(command, cwd=ROOT, check=True)
        host.lib = ctypes.CDLL(str(tmp_path / "driver.so"))
    intruders = None

    def write(*arguments):
        if intruders is not None:
            abort = host.lib.kln_device_abort(host.device)
            intruders.update([host.mul(2, P), host.submit(2, P), host.collect(), abort])
        return host.link.write(*arguments)

    assert host.attach(write=Move(write)) == Status.OK
    intruders = set()
    assert host.mul(1, P) == times(1) and intruders == {Status.BUSY}
