"""The simulated core, through the Python API and the command line."""

import gc
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import kleinian
import pytest
from kleinian._native import lib
from kleinian_model.curves import curve_by_name
from kleinian_testing.forks import in_child

K163 = curve_by_name("K-163")


@pytest.fixture
def core():
    with kleinian.simulator("K-163") as device:
        yield device


@pytest.mark.parametrize("queue", [None, 1])
def test_a_mixed_batch_gives_what_software_gives(core, queue):
    generator, library, curve = random.Random(8), kleinian.software(), core.curve
    requests = []
    for _ in range(150):
        point = library.mul(curve, generator.getrandbits(160))
        encodings = [curve.encode_point(point, form) for form in (True, False)]
        base = generator.choice([None, point, *encodings, (point.x, 1), b"\2" + bytes(21), b""])
        k = generator.choice([0, -1, *[generator.getrandbits(168)] * 4])
        requests.append(generator.choice([kleinian.InputError("unread"), *[(k, base)] * 9]))

    def summary(outcomes):
        return [o.point if isinstance(o, kleinian.Product) else type(o) for o in outcomes]

    expected = summary(library.mul_many(curve, requests))
    assert summary(core.mul_many(curve, requests, "public", queue)) == expected


def test_a_batch_keeps_the_queue_full(core):
    pending = []

    def requests():
        for k in range(1, 20):
            pending.append(lib.device_pending(core._device))
            yield k, None

    assert len(list(core.mul_many("K-163", requests(), "public"))) == 19
    assert core.queue_depth > 1 and set(pending[core.queue_depth :]) == {core.queue_depth - 1}


def test_an_abandoned_batch_leaves_the_core_usable(core):
    batch = core.mul_many("K-163", [(k, None) for k in range(1, 9)])
    assert next(batch).point == K163.generator
    batch.close()
    assert core.mul("K-163", 3) == K163.multiply(3, K163.generator)


def batch_of(core, *scalars, queue=None):
    return core.mul_many("K-163", [(k, None) for k in scalars], "public", queue)


def multiples(*scalars):
    return [K163.multiply(k, K163.generator) for k in scalars]


def points(batch):
    return [product.point for product in batch]


def on_another_thread(function, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def test_the_thread_of_an_open_batch_is_refused_and_the_batch_goes_on(core):
    batch = batch_of(core, 11, 12, 13)
    first = next(batch)
    for call in (lambda: next(batch_of(core, 21, 22, queue=1)), lambda: core.mul("K-163", 21)):
        with pytest.raises(kleinian.DeviceError, match="in use by a batch of this thread"):
            call()
    assert core.methods("K-163")
    assert points([first, *batch]) == multiples(11, 12, 13)


def test_calls_between_the_outcomes_of_a_batch_with_an_empty_queue_work(core):
    doubled = [core.add("K-163", p, p) for p, _ in batch_of(core, 1, 2, queue=1)]
    assert doubled == multiples(2, 4)


def test_threads_take_turns(core):
    def work(first):
        scalars = range(first, first + 12)
        if first % 3:
            return points(batch_of(core, *scalars, queue=first % 3)) == multiples(*scalars)
        return [core.mul("K-163", k) for k in scalars] == multiples(*scalars)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(100, 900, 100)))


def test_another_thread_does_not_wait_for_a_suspended_batch_and_may_read_on(core):
    batch = batch_of(core, 11, 12, 13, 14, 15)
    products = [next(batch)]
    assert on_another_thread(points, batch_of(core, 21, 22)) == multiples(21, 22)
    products += [next(batch), on_another_thread(next, batch)]
    assert [core.mul("K-163", 7)] == multiples(7)  # the batch is the other thread's now
    assert points([*products, *batch]) == multiples(11, 12, 13, 14, 15)


def test_a_batch_that_is_finalised_within_another_call_disturbs_nothing(core, monkeypatch):
    abandoned = [batch_of(core, 11, 12, 13)]
    on_another_thread(next, abandoned[0])
    real = lib.device_mul_batch

    def finalising(*arguments):
        abandoned.clear()
        gc.collect()
        return real(*arguments)

    monkeypatch.setattr(lib, "device_mul_batch", finalising)
    assert points(batch_of(core, 21, 22, 23)) == multiples(21, 22, 23)


@pytest.mark.parametrize("done", [False, True])
def test_an_interrupt_in_another_threads_turn_shifts_no_result(core, monkeypatch, done):
    batch, real = batch_of(core, 11, 12, 13), lib.device_mul_batch
    on_another_thread(next, batch)

    def interrupted(*arguments):
        if done:
            real(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(lib, "device_mul_batch", interrupted)
        core.mul("K-163", 7)
    with pytest.raises(kleinian.DeviceError, match="aborted"):
        next(batch)
    assert points(batch_of(core, 21, 22)) == multiples(21, 22)


def test_closing_in_the_middle_of_a_call_lets_that_call_end_first(core, monkeypatch):
    real = lib.mul_base_method

    def closing(*arguments):
        core.close()  # as a signal handler would
        return real(*arguments)

    monkeypatch.setattr(lib, "mul_base_method", closing)
    assert [core.mul("K-163", 7)] == multiples(7)
    assert not core._device


def test_a_program_that_ends_frees_no_device_under_a_daemon_thread():
    program = """
import os, threading, time, kleinian
from kleinian._native import lib
core, inside, close = kleinian.simulator("K-163"), threading.Event(), lib.device_close
def slow(*arguments):
    inside.set(), time.sleep(0.3), inside.clear()
    return 0
lib.mul_base_method = slow
lib.device_close = lambda device: (close(device), os._exit(7 + inside.is_set()))
threading.Thread(target=core.mul, args=("K-163", 7), daemon=True).start()
inside.wait()
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=120).returncode == 7


def test_a_child_gets_a_core_of_its_own_while_another_thread_works(core):
    stop = threading.Event()

    def work():
        while not stop.is_set():
            assert points(batch_of(core, 11, 12, 13)) == multiples(11, 12, 13)

    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(work)
        try:
            results = [in_child(lambda: core.mul("K-163", 7))() for _ in range(4)]
        finally:
            stop.set()
    worker.result()
    assert results == multiples(7) * 4


def test_the_requests_of_a_batch_stay_with_the_parent(core):
    batch = batch_of(core, 11, 12, 13)
    next(batch)
    assert "aborted" in in_child(lambda: next(batch))()
    assert in_child(lambda: points(batch_of(core, 21, 22)))() == multiples(21, 22)
    assert points(batch) == multiples(12, 13)


def test_another_curve_and_a_closed_device_are_refused(core):
    with pytest.raises(kleinian.Unsupported, match="sect163k1, not for sect283k1"):
        core.mul("K-283", 1)
    core.close()
    with pytest.raises(kleinian.DeviceError, match="closed"):
        core.mul("K-163", 1)


def test_a_missing_method_lists_those_of_the_core(cli):
    error = cli("mul --curve K-163 --device sim --method rows 1", status=2).error
    assert "kleinian" in error.split("it has")[1] and "ladder" in error


def test_the_core_describes_and_checks_itself(cli):
    (info,) = cli("info --device sim --json").json
    assert (info["curve"], info["profile"], info["queue_depth"]) == ("sect163k1", "fast", 2)
    assert cli("selftest --device sim --json").json[0]["failed"] == []


def test_keys_and_signatures_made_on_the_core_are_openssls(cli, openssl, key_pair):
    key_pair("key")
    key_pair("peer")
    assert cli("pubkey --key key.pem --device sim").data == Path("key.pub").read_bytes()
    secret = cli("ecdh --key key.pem --peer peer.pub --device sim").text
    assert secret == openssl("pkeyutl -derive -inkey peer.pem -peerkey key.pub").hex()
    signature = cli("sign --key key.pem --device sim key.pub").data
    assert signature == openssl("dgst -sha256 -sign key.pem -sigopt nonce-type:1 key.pub")
    cli("verify --key key.pub --signature - --device sim key.pub", stdin=signature)
    cli("verify --key peer.pub --signature - --device sim key.pub", stdin=signature, status=1)


def test_the_benchmark_reports_the_cores_counters(cli):
    results = {row["method"]: row for row in cli("bench --device sim --count 8 --json").json}
    ladder, kleinian_method = results["ladder"], results["kleinian"]
    (single,) = cli("mul --curve K-163 --device sim --method ladder --json 5").json
    assert ladder["engine_cycles"] == single["engine_cycles"]
    assert ladder["min_latency_cycles"] == ladder["max_latency_cycles"] == single["latency_cycles"]
    assert kleinian_method["interval"] < kleinian_method["latency_cycles"] < ladder["engine_cycles"]


@pytest.mark.slow
def test_an_override_reaches_the_core(cli):
    command = "mul --curve K-163 --device sim --method kleinian --json " + "5a" * 20
    (usual,), (narrow,) = cli(command).json, cli(command, "--set", "width=2").json
    assert narrow["x"] == usual["x"] and narrow["engine_cycles"] > usual["engine_cycles"]
