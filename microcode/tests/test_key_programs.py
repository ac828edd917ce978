"""The key unit's programs in the simulator, against the standards' formulas."""

import random
from collections import Counter
from dataclasses import replace
from itertools import count

import pytest
from kleinian_microcode.keys import key_program, secrecy
from kleinian_microcode.keys.assembler import Assembler
from kleinian_microcode.keys.isa import (
    ROW,
    SCALAR_ROW,
    Action,
    Alu,
    Commit,
    Condition,
    Control,
    Kind,
    Place,
    SlotRow,
    Unit,
)
from kleinian_microcode.keys.modular import sizes
from kleinian_microcode.keys.simulator import KeyUnit
from kleinian_model.commands import Command, Error
from kleinian_model.curves import CURVES
from kleinian_model.profiles import make_build
from kleinian_testing.key_reference import Reference, first_nonce_gives_zero
from kleinian_testing.key_requests import REQUEST_ERRORS, load, random_request, sign


def keyed(curve, profile="fast"):
    return make_build(curve, profile, {"keys": 2})


def run_at_random(build, requests):
    unit, reference, rng = KeyUnit(key_program(build)), Reference(build), random.Random(1)
    errors = set()
    for _ in range(requests):
        if rng.random() < 0.2:
            unit.pool = reference.pool = rng.getrandbits(256)
        if rng.random() < 0.02:
            unit, reference = KeyUnit(unit.program), Reference(build)  # the locks go
        request = random_request(build, rng)
        outcome = unit.run(request)
        assert outcome == reference.run(request), request
        states = [(slot.origin, slot.uses, slot.locked) for slot in unit.slots]
        assert (states, unit.pool) == (reference.states(), reference.pool)
        errors.add(outcome.error)
    return errors


@pytest.mark.parametrize(("curve", "profile"), [("toy11", "small"), ("toy19", "fast")])
def test_good_and_bad_requests_get_the_answers_of_the_reference(curve, profile):
    assert run_at_random(keyed(curve, profile), 500) == REQUEST_ERRORS


@pytest.mark.slow
@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_so_they_do_on_every_curve(curve):
    assert Error.NONE in run_at_random(keyed(curve), 25)


@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_every_curve_has_a_program_that_fits(curve):
    assert len(key_program(keyed(curve, "small")).image()) < 1024


def test_the_inversion_has_steps_enough_for_every_number_of_a_toy_curve():
    build = keyed("toy13")
    for g in range(1, build.curve.order):
        f, delta = build.curve.order, 0.5
        for _ in range(sizes(build).invert_steps):
            if g & 1 and delta > 0:
                f, g, delta = g, -f, -delta
            g, delta = (g + f * (g & 1)) // 2, delta + 1
        assert (abs(f), g) == (1, 0)


@pytest.mark.parametrize("zero", "rs")
def test_a_nonce_that_gives_a_zero_is_discarded(zero):
    build = keyed("toy13")
    d, e = first_nonce_gives_zero(build.curve, zero)
    unit, reference = KeyUnit(key_program(build)), Reference(build)
    for request in load(0, d), sign(0, e):
        assert unit.run(request) == reference.run(request)


def test_a_flipped_bit_in_the_working_memory_never_gives_one_nonce_a_second_equation():
    """That would give the key away. A flip may still change the nonce or the digest before its
    first use, or a bit of the signature after its last check."""
    build, rng = keyed("toy19"), random.Random(1)
    unit, steps = KeyUnit(key_program(build)), count()
    unit.run(load(0, 54321))
    good = unit.run(sign(0, 12345), lambda _: next(steps))
    length, errors = next(steps), Counter()
    for _ in range(300):
        steps, when = count(), rng.randrange(length)

        def flip(run, steps=steps, when=when):
            if next(steps) == when:
                run.work[rng.randrange(26)] ^= 1 << rng.randrange(17)

        outcome = unit.run(sign(0, 12345), flip)
        errors[outcome.error] += 1
        if outcome.x == good.x:
            assert (outcome.y ^ good.y).bit_count() <= 1
    assert errors[Error.FAULT] > 20


def test_only_discarded_nonces_and_the_results_own_checks_let_a_secret_decide_a_jump():
    program = key_program(keyed("K-163"))
    jumps = (step for step in program.instructions if isinstance(step, Control))
    assert {jump.reveals for jump in jumps} - {""} == {
        "a discarded candidate says nothing of the one that is used",
        "the nonce is discarded",
        "only a fault makes this check fail",
        "the shared point, which is the result",
        "whether a point is refused does not depend on the scalar",
        "a number that is no key is not kept",
        "the host knows whether it gave a seed",
    }


# ---- The check of secrecy refuses each kind of leak

KEY, HOST = Place(Unit.SLOT, ROW * SlotRow.KEY, 1), Place(Unit.HOST, words=1)
WORD, SCALAR = Place(Unit.WORK, 0, 1), Place(Unit.ENGINE, ROW * SCALAR_ROW, 1)


def through_a_product(code):
    code.move(Place(Unit.D), WORD)
    code.act(Action.MULTIPLY)
    code.move(HOST, Place(Unit.E))


def through_a_sign(code):
    code.move(WORD, Place(Unit.NONE), Alu.ADD_IF_NEGATIVE, 1)
    code.move(HOST, WORD)


def to_a_command_of_variable_time(code):
    code.move(SCALAR, WORD)
    code.act(Action.SUBMIT, Command.DOUBLE_MUL)


def from_the_other_slot(code):
    code.act(Action.SELECT_EPHEMERAL)
    code.move(WORD, KEY)


def in_part(code):
    code.move(KEY, WORD)
    code.finish(Kind.NOTHING, Commit.LOADED)


@pytest.mark.parametrize(
    ("leak", "why"),
    [
        (lambda code: code.move(HOST, WORD), "goes to the host"),
        (through_a_product, "goes to the host"),
        (through_a_sign, "goes to the host"),
        (lambda code: code.fail_if(Condition.ZERO, Error.KEY), "decides the jump"),
        (lambda code: code.move(replace(KEY, address=ROW * SlotRow.X), WORD), "a public row"),
        (to_a_command_of_variable_time, "time varies"),
        (from_the_other_slot, "no use of the key"),
        (in_part, "not whole"),
        (lambda code: code.move(WORD, Place(Unit.POOL)), "may not be full"),
        (lambda code: code.move(WORD, Place(Unit.ENGINE, 0, 1)), "may not be a point"),
        (lambda code: code.act(Action.SUBMIT, Command.LADDER), "engine is running"),
    ],
)
def test_a_program_that_leaks_is_refused(leak, why):
    def program(step):
        code = Assembler(keyed("toy11"))
        code.fail_unless(Condition.MAY_SIGN, Error.USE)
        code.move(WORD, KEY)
        step(code)
        code.finish(Kind.NOTHING)
        return code.program()

    secrecy.check(program(lambda _: None))
    with pytest.raises(secrecy.SecrecyError, match=why):
        secrecy.check(program(leak))
