"""The compiled programs, in the simulator, against affine arithmetic."""

import random
from itertools import product

import pytest
from kleinian_microcode.compiler import compile_build
from kleinian_microcode.simulator import Simulator
from kleinian_model.commands import Command, Error
from kleinian_model.curves import CURVES, TOY_CURVES
from kleinian_model.profiles import FAP_PROFILES, make_build
from kleinian_testing.requests_of import (
    bad_points,
    edge_scalars,
    expected,
    make_request,
    random_request,
)


def is_slow(curve, profile):
    """Long programs take the compiler several seconds."""
    if profile == "fast":
        return curve.m > 32 and curve.nist not in ("K-163", "K-233") and curve.name != "sect163r1"
    return curve.m > (32 if profile == "dual" else 163)


BUILDS = [
    pytest.param(
        curve.name,
        profile,
        marks=[pytest.mark.slow] * is_slow(curve, profile),
    )
    for curve in TOY_CURVES + CURVES
    for profile in FAP_PROFILES
    if (curve.is_koblitz or profile != "paper") and (curve.m <= 283 or profile != "dual")
]
OVERRIDES = [
    *(("fast", {"width": width}) for width in (2, 4, 5, 6)),
    *(("fast", {"depth": depth}) for depth in (5, 6)),
    *(("dual", {"width": width}) for width in (4, 5)),
    ("fast", {"recoder": "window"}),
    *((profile, {"hardened": 1}) for profile in ("fast", "small")),
    ("fast", {"digit": 7}),
    ("fast", {"recoder": "block", "width": 6, "max_b": 4}),
    ("fast", {"recoder": "none"}),
    ("fast", {"datapath": "serial"}),
    ("fast", {"multiplier": "digit_serial", "digit": 4}),
    *(("paper", {"max_b": max_b}) for max_b in (0, 1, 6)),
    ("paper", {"recoder": "window"}),
    ("paper", {"recoder": "none"}),
    ("paper", {"datapath": "parallel"}),
    ("small", {"digit": 1}),
    ("small", {"recoder": "window"}),
    ("small", {"recoder": "block"}),
]


def check(build, request):
    outcome = Simulator(compile_build(build)).run(*request)
    assert (outcome.error, outcome.point) == expected(build.curve, request)
    return outcome


@pytest.mark.parametrize(("curve", "profile"), BUILDS)
def test_every_command_gives_the_reference_answer(curve, profile):
    build, rng = make_build(curve, profile), random.Random(1)
    for command in build.commands:
        check(build, random_request(build, command, rng))


@pytest.mark.parametrize("curve", ["toy17", "toy19"])
@pytest.mark.parametrize(("profile", "overrides"), OVERRIDES, ids=str)
def test_the_programs_fit_other_parameters(curve, profile, overrides):
    build, rng = make_build(curve, profile, overrides), random.Random(2)
    for command in [*build.commands] * 8:
        check(build, random_request(build, command, rng))


@pytest.mark.parametrize("width", [3, 4, 5])
@pytest.mark.parametrize("depth", [4, 6])
def test_the_doublings_fit_other_parameters(width, depth):
    build, rng = make_build("toy11r", "fast", {"width": width, "depth": depth}), random.Random(2)
    for command in [*build.commands] * 8:
        check(build, random_request(build, command, rng))


@pytest.mark.parametrize(
    ("curve", "profile"), [*product(["toy11", "toy13"], FAP_PROFILES), ("toy11r", "fast")]
)
def test_edge_scalars_are_right_and_bad_points_are_refused(curve, profile):
    build = make_build(curve, profile)
    g = build.curve.generator
    for command, scalars in build.commands.items():
        for k in edge_scalars(build) if scalars else []:
            check(build, make_request(command, [k] * len(scalars), g, g))
        takes_point = command not in (Command.DECOMPRESS, Command.BASE_MUL)
        for point, error in bad_points(build.curve) if takes_point else []:
            ks = [77] * len(scalars)
            assert check(build, make_request(command, ks, point, g)).error == error
            check(build, make_request(command, ks, g, point))


@pytest.mark.parametrize("profile", ["fast", "small"])
@pytest.mark.parametrize("curve", ["toy11", "toy13", "sect163r1"])
def test_sums_meet_doubles_and_infinity(curve, profile):
    build = make_build(curve, profile)
    g, n = build.curve.generator, build.curve.order
    for q in (g, build.curve.negate(g)):
        check(build, make_request(Command.ADD, [], g, q))
        for scalars in ([5, 5], [0, 3], [3, 0], [0, 0], [n - 1, 1]):
            check(build, make_request(Command.DOUBLE_MUL, scalars, g, q))


@pytest.mark.parametrize("profile", ["fast", "paper"])
def test_every_x_decompresses_or_is_refused_for_the_right_reason(profile):
    build = make_build("toy13", profile)
    outcomes = [
        check(build, make_request(Command.DECOMPRESS, [], (x, x >> 3 & 1)))
        for x in [*range(300), 2**13]
    ]
    errors = {Error.NONE, Error.RANGE, Error.OFF_CURVE, Error.SUBGROUP}
    assert {outcome.error for outcome in outcomes} == errors


def test_rows_runs_again_when_an_addition_is_exceptional():
    build = make_build("toy11", "paper")
    rom, reruns = compile_build(build), 0
    for k in range(1, 400):
        outcome = check(build, make_request(Command.ROWS, [k], build.curve.generator))
        reruns += any(step.pc == rom.labels["rows.again"] for step in outcome.trace)
    assert reruns > 0


@pytest.mark.parametrize(
    "command", [c for c in make_build("K-163", "fast").commands if c.row.secret]
)
def test_constant_time_programs_take_one_path(command):
    build, rng = make_build("K-163", "fast"), random.Random(3)
    simulator, g = Simulator(compile_build(build)), build.curve.generator
    requests = [make_request(command, [k], g) for k in edge_scalars(build)]
    requests += [random_request(build, command, rng) for _ in range(3)]
    requests += [make_request(command, [5], point) for point, _ in bad_points(build.curve)]
    traces = [simulator.run(*request).trace for request in requests]
    assert len({tuple((step.cycle, step.pc) for step in trace) for trace in traces}) == 1


@pytest.mark.parametrize("command", [Command.LADDER, Command.REGULAR])
@pytest.mark.parametrize("curve", ["toy13", "toy11r"])
def test_a_secret_never_touches_a_refused_point(curve, command):
    build = make_build(curve, "fast")
    simulator = Simulator(compile_build(build))
    for point, _ in bad_points(build.curve):
        first, second = (simulator.run(*make_request(command, [k], point)) for k in (1234, 567))
        assert first.trace == second.trace


@pytest.mark.parametrize(
    ("curve", "command"),
    [("K-163", Command.LADDER), ("K-163", Command.REGULAR), ("sect163r1", Command.REGULAR)],
)
def test_blinding_changes_the_working_values_and_not_the_result(curve, command):
    build = make_build(curve, "fast")
    rom, k = compile_build(build), 3**100
    stored = []
    for blind in (0, 7**50):
        outcome = check(build, make_request(command, [k], build.curve.generator, blind=blind))
        steps = [step for step in outcome.trace if rom.phases[step.pc] in ("additions", "ladder")]
        # A loop fills and drains with passes that compute on what is left from before.
        middle = steps[len(steps) // 8 : -len(steps) // 8]
        stored.append({value for step in middle for value in step.writes.values()})
    assert len(stored[0]) > 100
    assert stored[0] & stored[1] <= {0}
