"""The leakage tests find what a plain core shows, and nothing where there is nothing."""

import random

import numpy
import pytest
from kleinian_model.profiles import make_build
from kleinian_testing.leakage import THRESHOLD, assess, guess
from kleinian_testing.open_model import OpenModel, words_of
from kleinian_testing.power_traces import Multiplication, Recorder, Traces
from kleinian_testing.state import Register


@pytest.fixture(scope="module")
def core():
    with OpenModel(make_build("toy17", "fast")) as core:
        yield core


def test_a_trace_counts_each_toggle_of_each_register_once(core):
    def values():
        return [core.value(register) for register in core.bits]

    core.submit(12345, core.build.curve.generator)
    for _ in range(40):
        before = values()
        counted = core.record(lambda: core.run(1), 1, words_of([]))[0, 0]
        assert counted == sum((a ^ b).bit_count() for a, b in zip(before, values(), strict=True))
        core.run(3)
    assert core.collect() == core.build.curve.multiply(12345, core.build.curve.generator)


@pytest.mark.parametrize(
    ("method", "choice"), [("regular", "whether a window is empty"), ("ladder", "a term's sign")]
)
def test_the_plain_core_fails_both_tests(core, method, choice):
    rng = random.Random(1)
    found = assess(Recorder(core, Multiplication(core, rng, method), rng), 600, rng)
    assert len(found.leaking_cycles) > 10
    assert abs(found.control).max() < THRESHOLD
    assert found.guesses[choice].advantage > 0.1


@pytest.mark.parametrize(("shown", "right"), [(0, 0.5), (100, 1)])
def test_a_choice_is_guessed_only_if_the_trace_shows_it(shown, right):
    rng, register = numpy.random.default_rng(1), Register("sign_q", 1)

    def traces():
        signs = rng.integers(2, size=(2000, 10))
        return Traces(rng.poisson(50, signs.shape) + shown * signs, {register: signs})

    found = guess(traces(), traces(), register)
    assert (found.right, found.blind) == pytest.approx((right, 0.5), abs=0.02)
