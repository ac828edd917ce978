"""The simulated core, through the Python API and the command line."""

import random
from pathlib import Path

import kleinian
import pytest
from kleinian._native import lib
from kleinian_model.curves import curve_by_name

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
