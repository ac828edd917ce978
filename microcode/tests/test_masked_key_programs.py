"""The key programs of a hardened core in the simulator."""

import random
from collections import Counter
from itertools import count

import pytest
from kleinian_microcode.keys import key_program
from kleinian_microcode.keys.simulator import Request
from kleinian_model.commands import Error, Operand
from kleinian_model.curves import CURVES
from kleinian_model.key_commands import KeyCommand
from kleinian_model.profiles import make_build
from kleinian_testing.hardened_keys import JudgedUnit
from kleinian_testing.key_requests import REQUEST_ERRORS, ecdh, ecmqv, load, rows, sealed, sign
from scipy import stats


def judged(curve, profile="fast"):
    return JudgedUnit(make_build(curve, profile, {"keys": 2, "hardened": 1}), random.Random(1))


def with_entropy(unit, request):
    unit.fill_pool(unit.rng.getrandbits(256))
    return unit.run(request)[1]


@pytest.mark.parametrize(("curve", "profile"), [("toy11", "small"), ("toy19", "fast")])
def test_good_and_bad_requests_get_the_answers_of_the_reference(curve, profile):
    assert judged(curve, profile).run_at_random(500) == REQUEST_ERRORS


@pytest.mark.slow
@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_so_they_do_on_every_curve(curve):
    assert Error.NONE in judged(curve).run_at_random(25)


@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_every_curve_has_a_program_that_fits(curve):
    assert len(key_program(judged(curve, "small").build).image()) < 1024


def test_each_use_of_a_locked_key_leaves_it_in_new_shares():
    unit = judged("toy19")
    g, seen = unit.build.curve.generator, set()
    requests = load(0, 54321, lock=True), sign(0, 1, hedged=True), ecdh(0, g), ecmqv(0, 0, g, g)
    for request in (*requests, ecdh(0, (1, 1))):
        with_entropy(unit, request)
        seen |= set(unit.shares(0))
    assert len(seen) == 10


def test_no_number_in_the_working_memory_is_ever_the_key_or_the_nonce():
    unit, d, e = judged("K-163"), 0x123456789ABCDEF0123456789, 77
    n, words, build = unit.reference.n, set(), unit.build
    with_entropy(unit, load(0, d))
    unit.fill_pool(1941)
    request = sealed(build, sign(0, e, hedged=True), KeyCommand.SIGN)
    _, _, r, s = unit.unit.run(request, lambda run: words.update(run.work.values()))
    k = (e + r * d) * pow(s, -1, n) % n
    assert r & 0xFFFFFFFF in words
    assert not words & {secret & 0xFFFFFFFF for secret in (d, k, pow(k, -1, n), r * d % n)}


def test_a_source_that_repeats_itself_gives_each_digest_its_own_nonce():
    commitments = set()
    for e in range(8):
        unit = judged("toy19")
        with_entropy(unit, load(0, 54321))
        commitments.add(with_entropy(unit, sign(0, e, hedged=True)).x)
    assert len(commitments) == 8


@pytest.mark.slow
def test_shares_are_uniform_and_a_key_of_zero_is_drawn_again():
    unit, counts = judged("toy11"), Counter()
    n = unit.reference.n
    for _ in range(3 * n):
        assert not with_entropy(unit, Request(KeyCommand.GENERATE, uses=1)).error
        counts.update(unit.shares(0))
    assert stats.chisquare([counts[share] for share in range(n)]).pvalue > 0.001


def test_a_flipped_bit_in_the_working_memory_releases_no_wrong_point():
    unit = judged("toy19")
    build, rng, errors = unit.build, unit.rng, Counter()
    with_entropy(unit, load(0, 54321))
    request = ecdh(0, build.curve.generator)._replace(operands=rows(build.curve.generator, (1, 0)))
    request, steps = sealed(build, request, request.code), count()
    good = unit.unit.run(request, lambda _: next(steps))
    length = next(steps)
    for _ in range(300):
        with_entropy(unit, load(0, 54321))
        steps, when = count(), rng.randrange(length)

        def flip(run, steps=steps, when=when):
            if next(steps) == when:
                run.work[rng.randrange(run.program.work_words)] ^= 1 << rng.randrange(17)

        outcome = unit.unit.run(request, flip)
        assert outcome == good or outcome.error == Error.FAULT
        errors[outcome.error] += 1
    assert errors[Error.FAULT] > 10


def test_a_wrong_seal_changes_no_slot():
    unit = judged("toy19")
    with_entropy(unit, load(0, 54321))
    request = Request(KeyCommand.ERASE, operands={Operand.BLIND: 1})
    assert unit.unit.run(request).error == Error.FAULT
    assert unit.unit.slots[0].origin
