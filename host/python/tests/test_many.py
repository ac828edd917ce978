"""Many requests in one call, in software."""

import itertools
import random
import threading

import kleinian
import pytest
from kleinian import _batches
from kleinian._native import lib
from kleinian_model.curves import curve_by_name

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


@pytest.mark.parametrize(("way", "most"), [("stream", 1), ("queue", 5), ("threads", 4 * 70)])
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


def test_no_threads_are_refused():
    with pytest.raises(kleinian.InputError, match="threads"):
        next(SOFTWARE.mul_many(CURVE, [(1, None)], threads=0))
