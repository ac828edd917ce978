"""Any parameters in the documented ranges compile, or are refused by a parameter's name."""

import random
from dataclasses import fields

import pytest
from kleinian_microcode.compiler import compile_build
from kleinian_microcode.simulator import Simulator
from kleinian_model.curves import curve_by_name
from kleinian_model.profiles import FAP_PROFILES, Parameters, make_build
from kleinian_testing.requests_of import expected, random_request


def random_overrides(m, rng):
    ranges = {
        "datapath": ["parallel", "serial"],
        "multiplier": ["karatsuba", "digit_serial", "massey_omura"],
        "digit": [1, 2, rng.randint(1, m), m],
        "depth": range(4, 8),
        "recoder": ["window", "fixed", "block", "none"],
        "width": [rng.randint(2, 6), rng.randint(2, 12)],
        "max_b": range(8),
        "multipliers": [1, 1, 2],
        "base_window": [0, *range(2, 11)],
        "cores": range(1, 5),
        "keys": [0],
        "hardened": [0, 0, 1],
        "queue": range(1, 9),
    }
    assert set(ranges) == {field.name for field in fields(Parameters)}
    chances = {"max_b": 0.3, "queue": 0.1}  # most values of these are refused at once
    return {
        name: rng.choice(values)
        for name, values in ranges.items()
        if rng.random() < chances.get(name, 0.5)
    }


def computes_every_command(build, rng):
    simulator = Simulator(compile_build(build))
    for command in [*build.commands] * (4 if build.curve.m < 32 else 1):
        request = random_request(build, command, rng)
        outcome = simulator.run(*request)
        assert (outcome.error, outcome.point) == expected(build.curve, request), build.name


def sweep(curves, seed):
    rng = random.Random(seed)
    while True:
        curve = curve_by_name(rng.choice(curves))
        overrides = random_overrides(curve.m, rng)
        try:
            build = make_build(curve, rng.choice(FAP_PROFILES), overrides)
        except ValueError as error:
            assert str(error).split()[0] in {field.name for field in fields(Parameters)}
        else:
            return computes_every_command(build, rng)


@pytest.mark.parametrize("seed", range(8))
def test_random_parameters_on_the_toy_curves(seed):
    sweep(["toy11", "toy13", "toy17", "toy19"], seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_random_parameters_at_full_size(seed):
    sweep(["K-163", "K-163", "K-233", "B-163", "K-283"], seed)


@pytest.mark.parametrize(
    ("curve", "profile", "overrides"),
    [
        ("K-163", "fast", {"multiplier": "massey_omura"}),
        ("toy13", "fast", {"multiplier": "massey_omura"}),  # its loop over a row could overlap
        ("K-163", "paper", {"datapath": "parallel", "max_b": 5}),
        ("K-163", "fast", {"digit": 1}),
    ],
    ids=str,
)
def test_the_corners_that_need_most_registers_and_most_search(curve, profile, overrides):
    computes_every_command(make_build(curve, profile, overrides), random.Random(1))
