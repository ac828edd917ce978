"""Many requests in one call."""

import itertools
import random
import subprocess
import sys
import threading

import kleinian
import pytest
from cryptography.hazmat.primitives.hashes import SHA256
from kleinian import _batches, ec
from kleinian._native import lib
from kleinian_builder.toolchain import ROOT
from kleinian_model.curves import curve_by_name
from kleinian_testing.forks import in_child

K163 = curve_by_name("K-163")
SOFTWARE, CURVE = kleinian.software(), kleinian.Curve("K-163")
WAYS = {
    "list": lambda requests: SOFTWARE.mul_many(CURVE, list(requests)),
    "stream": lambda requests: SOFTWARE.mul_many(CURVE, iter(requests)),
    "queue": lambda requests: SOFTWARE.mul_many(CURVE, iter(requests), queue=5),
    "threads": lambda requests: SOFTWARE.mul_many(CURVE, iter(requests), threads=3),
}


@pytest.fixture(autouse=True)
def short_batches(monkeypatch):
    monkeypatch.setattr(_batches, "BATCH_SIZE", 70)


def multiple(k):
    return K163.multiply(k, K163.generator)


@pytest.fixture(scope="module")
def mixed():
    """Requests of every form, each with its point from the model or its error."""
    rng, p = random.Random(1), multiple(99)
    forms = [(None, 1), (p, 99), *((CURVE.encode_point(p, short), 99) for short in (True, False))]
    forms.append((bytearray(CURVE.encode_point(p)), 99))
    scalars = [0, 1, K163.order, rng.getrandbits(168), b"", b"\7", bytes(30) + b"\x09"]
    number = {k: k if isinstance(k, int) else int.from_bytes(k) for k in scalars}
    cases = [((k, base), multiple(number[k] * m)) for k in scalars for base, m in forms]
    cases += [
        ((-1, None), kleinian.InputError),
        ((1 << 168, p), kleinian.InputError),
        ((5, (p[0], 1)), kleinian.PointNotOnCurve),
        ((5, (0, 1)), kleinian.PointNotInSubgroup),
        ((5, (1 << 163, 1)), kleinian.CoordinateOutOfRange),
        ((5, (1, -1)), kleinian.CoordinateOutOfRange),
        ((5, b"\0"), kleinian.InvalidPoint),
        ((5, b"\4\1"), kleinian.InvalidPoint),
        (kleinian.PassphraseRequired("unread"), kleinian.PassphraseRequired),
    ]
    return cases + rng.choices(cases, k=400)


@pytest.mark.parametrize("way", WAYS)
def test_each_request_gets_its_own_point_or_error(mixed, way):
    requests, expected = zip(*mixed, strict=True)
    outcomes = WAYS[way](requests)
    assert [o.point if isinstance(o, kleinian.Product) else type(o) for o in outcomes] == [
        *expected
    ]


def test_every_method_gives_what_single_calls_give():
    requests = [(5, None), (6, K163.generator), (7, multiple(3))]
    for method in SOFTWARE.methods(CURVE):
        if method.variable_point or method.fixed_point:
            listed, streamed = (
                [*map(repr, SOFTWARE.mul_many(CURVE, form(requests), method.name))]
                for form in (list, iter)
            )
            assert listed == streamed and repr(multiple(6)[0]) in listed[1]


def test_a_list_goes_to_the_library_in_batches_and_on_threads(monkeypatch):
    calls, real, both_running = [], lib.mul_batch, threading.Barrier(2, timeout=60)

    def mul_batch(*arguments):
        calls.append(arguments[-2])
        both_running.wait()
        return real(*arguments)

    monkeypatch.setattr(lib, "mul_batch", mul_batch)
    monkeypatch.setattr(SOFTWARE, "mul", None)
    assert len([*SOFTWARE.mul_many(CURVE, [(3, K163.generator)] * 100, threads=2)]) == 100
    assert sorted(calls) == [30, 70]


@pytest.mark.parametrize(("way", "most"), [("stream", 1), ("queue", 1), ("threads", 3 * 4 * 70)])
def test_an_endless_stream_is_read_only_as_far_as_was_allowed(way, most):
    counter = itertools.count(1)
    assert next(WAYS[way]((k, None) for k in counter)).point == K163.generator
    assert next(counter) - 1 == most


def test_a_list_may_grow_from_its_own_outcomes():
    requests = [(2, None)]
    for product in SOFTWARE.mul_many(CURVE, requests):
        if len(requests) < 4:
            requests.append((2, product.point))
    assert product.point == multiple(16)


@pytest.mark.parametrize("way", ["stream", "queue", "threads"])
@pytest.mark.parametrize("last", [lambda: 1 / 0, lambda: (1.5, None)], ids=["source", "request"])
def test_an_exception_comes_after_the_outcomes_before_it(way, last):
    def requests():
        yield from [(1, None)] * 73
        yield last()

    outcomes = WAYS[way](requests())
    assert [*itertools.islice(outcomes, 73)] == [(K163.generator, None)] * 73
    with pytest.raises((ZeroDivisionError, TypeError)):
        next(outcomes)


def test_a_child_may_read_on_in_a_batch_on_threads():
    outcomes = SOFTWARE.mul_many(CURVE, [(1, None)] * 1000, threads=2)
    next(outcomes)
    assert in_child(lambda: list(outcomes))() == [(K163.generator, None)] * 999


def test_no_threads_are_refused():
    with pytest.raises(kleinian.InputError, match="threads"):
        next(SOFTWARE.mul_many(CURVE, [(1, None)], threads=0))


OPTIONS = [(list, {}), (iter, {}), (iter, {"queue": 5}), (list, {"threads": 2})]


@pytest.mark.parametrize(("form", "options"), OPTIONS)
@pytest.mark.parametrize("flags", [{}, {"cofactor": True, "whole_point": True}])
def test_each_peer_gets_its_own_secret_or_error(form, options, flags):
    key, cases = ec.derive_private_key(5, CURVE), []
    for d in (2, 3, 7):
        peer = ec.derive_private_key(d, CURVE).public_key()
        x, y = (value.to_bytes(21) for value in multiple(5 * d * (2 if flags else 1)))
        encodings = [CURVE.encode_point(peer.point, short) for short in (True, False)]
        cases += [(each, x + y if flags else x) for each in (peer, *encodings)]
    cases += [
        (ec.derive_private_key(2, "B-163").public_key(), kleinian.InputError),
        (CURVE.encode_point((1, 2)), kleinian.PointNotOnCurve),
        (CURVE.encode_point((0, 1)), kleinian.PointNotInSubgroup),
        (b"\2", kleinian.InvalidPoint),
    ]
    peers, expected = zip(*cases, *random.Random(2).choices(cases, k=150), strict=True)
    outcomes = ec.exchange_many(key, form(peers), **flags, **options)
    assert tuple(o if isinstance(o, bytes) else type(o) for o in outcomes) == expected


def signed_cases(*engines):
    scheme, cases = ec.ECDSA(SHA256()), []
    for d, (curve, engine) in enumerate(engines, 2):
        key, other = (ec.derive_private_key(k, curve) for k in (d, 99))
        public, signature = key.public_key().on(engine), key.sign(b"text", scheme)
        cases += [
            ((public, signature, b"text"), True),
            ((public, signature, b"test"), False),
            ((other.public_key().on(engine), signature, b"text"), False),
            ((public, signature + b"\0", b"text"), False),
            ((public, bytes.fromhex("3006020100020101"), b"text"), False),
        ]
    return cases, scheme


@pytest.mark.parametrize(("form", "options"), OPTIONS)
def test_each_signature_gets_its_own_verdict(form, options):
    cases, scheme = signed_cases(*((name, SOFTWARE) for name in ("K-163", "B-163", "K-233")))
    requests, expected = zip(*cases, *random.Random(3).choices(cases, k=150), strict=True)
    assert tuple(ec.verify_many(form(requests), scheme, **options)) == expected


def test_good_requests_take_no_single_call(monkeypatch):
    (*cases, _, _), scheme = signed_cases(("K-163", SOFTWARE))
    key = ec.derive_private_key(5, CURVE)
    for name in "ecdsa_verify", "ecdh":
        monkeypatch.setattr(lib, name, None)
    assert [*ec.verify_many([request for request, _ in cases], scheme)] == [True, False, False]
    assert [*ec.exchange_many(key, [key.public_key()])] == [multiple(25)[0].to_bytes(21)]


def test_keys_on_a_device_use_it_and_its_failure_is_no_verdict():
    with kleinian.simulator(CURVE) as core:
        cases, scheme = signed_cases(("K-163", core), ("K-163", SOFTWARE))
        requests, expected = zip(*cases, strict=True)
        assert tuple(ec.verify_many(requests, scheme)) == expected
        key = ec.derive_private_key(5, CURVE, engine=core)
        secrets = ec.exchange_many(key, [CURVE.encode_point(multiple(k)) for k in (1, 2, 3)])
        assert [*secrets] == [multiple(k)[0].to_bytes(21) for k in (5, 10, 15)]
    with pytest.raises(kleinian.DeviceError, match="closed"):
        list(ec.verify_many(requests, scheme))


def test_the_benchmark_compares_each_call_with_c():
    command = [sys.executable, "host/bench/python/against_c.py", "build/host/bench-loops.so"]
    command += ["--curve", "K-163", "--rounds", "1", "--lines", "1"]
    rows = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()[2:]
    assert {row.split()[1] for row in rows} >= {"mul", "sign", "verify", "line"}
