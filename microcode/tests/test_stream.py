"""The stream engine's programs, in its simulator, against affine arithmetic."""

import random
import re
import subprocess
import sys
from copy import deepcopy

import pytest
from kleinian_microcode import isa
from kleinian_microcode.formula import Code, CompileError
from kleinian_microcode.machine import Machine
from kleinian_microcode.simulator import HazardError
from kleinian_microcode.stream.compiler import ROUND_GAP, compile_stream, compile_stream_code
from kleinian_microcode.stream.isa import TURNS, Data
from kleinian_microcode.stream.simulator import Request, Round
from kleinian_model.commands import Command, Error, Operand
from kleinian_model.curves import CURVES, TOY_CURVES
from kleinian_model.profiles import make_build
from kleinian_testing.requests_of import (
    bad_points,
    edge_scalars,
    expected,
    make_request,
    random_request,
)

KOBLITZ = [
    pytest.param(curve.name, marks=[pytest.mark.slow] * (curve.m > 163))
    for curve in TOY_CURVES + CURVES
    if curve.is_koblitz
]


def run(build, requests, rom=None):
    turns = [Request(request.operands, request.scalars) for request in requests]
    return Round(rom or compile_stream(build), requests[0].command, turns)


def check(build, requests):
    for start in range(0, len(requests), TURNS):
        part = requests[start : start + TURNS]
        assert run(build, part).outcomes == [expected(build.curve, request) for request in part]


@pytest.mark.parametrize("curve", KOBLITZ)
def test_every_command_gives_the_reference_answer(curve):
    build, rng = make_build(curve, "stream"), random.Random(1)
    count = TURNS if build.curve.m < 32 else 2
    for command in build.commands:
        check(build, [random_request(build, command, rng) for _ in range(count)])


@pytest.mark.parametrize(
    ("curve", "overrides"),
    [
        ("toy17", {"width": 2}),
        ("toy19", {"width": 4, "depth": 4}),
        ("toy17", {"width": 5, "depth": 5}),
        ("toy19", {"width": 6, "depth": 6}),
    ],
    ids=str,
)
def test_the_programs_fit_other_parameters(curve, overrides):
    build, rng = make_build(curve, "stream", overrides), random.Random(2)
    for command in build.commands:
        check(build, [random_request(build, command, rng) for _ in range(TURNS)])


@pytest.mark.parametrize("curve", ["toy11", "toy13"])
def test_edge_scalars_are_right_and_bad_points_are_refused(curve):
    build = make_build(curve, "stream")
    g, n = build.curve.generator, build.curve.order
    for command, scalars in build.commands.items():
        requests = [make_request(command, [k] * len(scalars), g, g) for k in edge_scalars(build)]
        for point, _ in bad_points(build.curve) if command != Command.DECOMPRESS else []:
            pairs = (point, g), (g, point)
            requests += [make_request(command, [77] * len(scalars), *pair) for pair in pairs]
        check(
            build,
            requests if command != Command.DECOMPRESS else [make_request(command, [], (0, 0))],
        )
    for q in (g, build.curve.negate(g)):
        check(build, [make_request(Command.ADD, [], g, q)])
        pairs = [5, 5], [0, 3], [3, 0], [0, 0], [n - 1, 1]
        check(build, [make_request(Command.DOUBLE_MUL, scalars, g, q) for scalars in pairs])


@pytest.mark.parametrize("curve", ["toy11", "toy13"])
def test_a_secret_never_touches_a_refused_point(curve):
    build = make_build(curve, "stream")
    for point, _ in bad_points(build.curve):
        one, other = (run(build, [make_request(Command.REGULAR, [k], point)]) for k in (77, 1000))
        assert one.trace == other.trace


def test_blinding_changes_the_working_values_and_not_the_result():
    build = make_build("toy17", "stream")
    g = build.curve.generator
    plain, blinded = (
        run(build, [make_request(Command.REGULAR, [12345], g, blind=blind)]) for blind in (0, 999)
    )
    assert plain.outcomes == blinded.outcomes == [(Error.NONE, build.curve.multiply(12345, g))]
    values = [
        (one.write, other.write)
        for one, other in zip(plain.trace, blinded.trace, strict=True)
        if one.write and one.write[1] > 1
    ]
    assert sum(one != other for one, other in values) > 0.8 * len(values)


def test_a_turn_does_the_same_whatever_its_neighbours_are():
    build, rng = make_build("toy19", "stream"), random.Random(3)
    mine = random_request(build, Command.REGULAR, rng)
    bad = make_request(Command.REGULAR, [5], (1, 1))
    traces = [
        [cycle for cycle in run(build, [other, mine, other]).trace if cycle.turn == 1]
        for other in (bad, random_request(build, Command.REGULAR, rng))
    ]
    assert traces[0] == traces[1]


def test_the_simulator_rejects_a_hazard_and_a_missing_wipe():
    build = make_build("toy17", "stream")
    request = make_request(Command.REGULAR, [5], build.curve.generator)
    rom = compile_stream(build)
    last = rom.bundles[rom.program(rom.entries[Command.REGULAR])[-1]]

    unwiped = deepcopy(rom)
    for address in range(last.start, last.start + last.more + 1):
        unwiped.operations[address] = rom.operations[address]._replace(data=Data.NONE)
    with pytest.raises(HazardError, match="unwiped"):
        run(build, [request], unwiped)

    hurried = deepcopy(rom)
    hurried.bundles = [bundle._replace(more=0) for bundle in rom.bundles]
    with pytest.raises(HazardError, match="on its way|does not wait"):
        run(build, [request], hurried)


def test_the_account_adds_up_to_a_round_and_the_listing_has_every_program():
    def output(goal):
        command = [sys.executable, "-m", "kleinian_microcode", goal, "--curve", "toy11"]
        return subprocess.check_output([*command, "--profile", "stream"], text=True)

    build = make_build("toy11", "stream")
    cycles = len(run(build, [make_request(Command.REGULAR, [5], build.curve.generator)]).trace)
    assert output("account").split()[-2:] == ["all", f"{(cycles + ROUND_GAP) / TURNS:.1f}"]
    labels = re.findall(r"^(\w+):$", output("listing"), re.M)
    assert set(labels) == {"wipe", *(command.name.lower() for command in build.commands)}


def test_a_secret_may_not_reach_a_branch():
    code = Code(Machine(make_build("toy11", "stream")))
    with code.block(code.entry(Command.REGULAR), "checks") as b:
        b.test(isa.Test.ZERO, b.operand(Operand.BLIND))
        b.go(isa.Flow.IF_FLAG, "end")
    with code.block("end", "checks") as b:
        b.go(isa.Flow.DONE)
    with pytest.raises(CompileError, match="branches on a secret"):
        compile_stream_code(code)


@pytest.mark.parametrize(
    ("curve", "overrides", "reason"),
    [
        ("B-163", {}, "needs a Koblitz curve"),
        ("K-163", {"digit": 41}, "digit must be 163"),
        ("K-163", {"recoder": "block"}, "recoder must be window"),
        ("K-163", {"cores": 8}, "cores = 8"),
        ("K-163", {"cores": 1, "queue": 33}, "queue = 33"),
    ],
)
def test_a_build_that_cannot_exist_is_refused(curve, overrides, reason):
    with pytest.raises(ValueError, match=reason):
        make_build(curve, "stream", overrides)
