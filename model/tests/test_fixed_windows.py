"""Fixed windows: their terms against the group law, and the proof of how many there are."""

import random
from fractions import Fraction
from math import isqrt

import pytest
from kleinian_model import converter
from kleinian_model.curves import KOBLITZ_CURVES, TOY_CURVES
from kleinian_model.profiles import make_build
from kleinian_model.recoding.automaton import PHASES, automaton
from kleinian_model.recoding.fixed import WIDTHS, fixed_windows
from kleinian_model.tau import TAU, ZERO, delta, disc

every_curve = pytest.mark.parametrize("curve", KOBLITZ_CURVES + TOY_CURVES, ids=lambda c: c.name)


def fixed(curve, width=5):
    return make_build(curve, "dual", {"multipliers": 1, "recoder": "fixed", "width": width})


def left_after(recoder, remainders, windows):
    for _ in range(windows):
        remainders = {recoder.step(rest)[1] for rest in remainders}
    return remainders


def check_terms(build, scalars):
    curve, n, width = build.curve, build.curve.order, build.parameters.width
    d = delta(curve)
    frobenius = -curve.mu * d.x * pow(d.y, -1, n) % n
    assert curve.multiply(frobenius, curve.generator) == curve.frobenius(curve.generator)
    table = [frobenius**a * (frobenius - curve.mu) ** b for a, b in converter.entries(build)]
    count = converter.fixed_terms(build)
    for k in scalars:
        terms, total = converter.terms(build, k), 0
        for term in reversed(terms):
            total = (total * frobenius**width + term.sign * table[term.b]) % n
        assert total == k * pow(frobenius, converter.twist(build), n) % n
        assert [term.last for term in terms] == [False] * (count - 1) + [True]
        assert not any(term.a or (term.empty and (term.b or term.negative)) for term in terms)


@pytest.mark.parametrize("width", WIDTHS)
def test_each_residue_has_one_digit(width):
    recoder = fixed_windows(width)
    assert len(recoder.entries) == 2 ** (width - 1)
    assert sorted(recoder.digits) == list(range(2**width))


@pytest.mark.parametrize("width", WIDTHS)
def test_every_transition_of_the_automaton_keeps_the_sum(width):
    machine = automaton(width)
    for window in range(2 * PHASES):
        phase, low = window % PHASES, width * window
        for index, carry in enumerate(machine.carries[phase]):
            for bits in range(2**width):
                digit, after = machine.transitions[phase, index, bits]
                weights = (machine.weight(low + i) for i in range(width) if bits >> i & 1)
                carried = TAU**width * machine.carries[(phase + 1) % PHASES][after]
                assert sum(weights, TAU**low * carry) == TAU**low * (digit.value + carried)


@every_curve
def test_the_terms_add_up_to_the_scalar(curve):
    n, bits, rng = curve.order, 8 * curve.field.byte_length, random.Random(1)
    scalars = [0, 1, n - 1, n, n + 1, 2**bits - 1, *(rng.getrandbits(bits) for _ in range(10))]
    for width in WIDTHS:
        check_terms(fixed(curve, width), scalars)


@pytest.mark.parametrize("twist", [-7, 1, 170])
@pytest.mark.parametrize("curve", ["K-163", "toy13"])
def test_any_twist_goes_into_the_shares(monkeypatch, curve, twist):
    monkeypatch.setattr(converter, "twist", lambda build: twist)
    check_terms(fixed(curve), range(1000, 1010))


@every_curve
@pytest.mark.parametrize("width", WIDTHS)
def test_no_scalar_needs_another_term(curve, width):
    """A proof, in exact arithmetic.

    With s = sqrt(2^width) and digits up to U, a window takes |r| to at most (|r| + U) / s. So j
    windows leave at most |rho| / s^j + U / s + ... + U / s^j. All of that disc is followed.
    """
    build, recoder, scale = fixed(curve, width), fixed_windows(width), 10**6
    max_norm = converter.reducer(build).max_norm

    def root_above(value):
        return Fraction(isqrt(int(value * scale**2)) + 1, scale)

    largest = root_above(max(digit.value.norm for digit in recoder.digits.values()))
    bounded = max(0, -(-(max_norm.bit_length() - 13) // width))
    shrink = root_above(Fraction(1, 2**width))
    radius = root_above(Fraction(max_norm, 2 ** (width * bounded)))
    radius += sum(largest * shrink ** (j + 1) for j in range(bounded))
    followed = converter.fixed_terms(build) - bounded
    assert followed >= 0
    assert left_after(recoder, disc(int(radius**2)), followed) == {ZERO}


def test_the_counts_of_the_manual():
    counts = [converter.fixed_terms(fixed(curve)) for curve in KOBLITZ_CURVES]
    assert counts == [34, 48, 49, 58, 83, 115]


def test_k163_needs_its_last_term():
    build, rng = fixed("K-163"), random.Random(2)
    scalars = (rng.randrange(build.curve.order) for _ in range(2000))
    assert any(not converter.terms(build, k)[-1].empty for k in scalars)


@pytest.mark.slow
@pytest.mark.parametrize("curve", ["toy11", "toy13"])
@pytest.mark.parametrize("width", WIDTHS)
def test_every_scalar_of_a_toy_curve(curve, width):
    build = fixed(curve, width)
    check_terms(build, range(1 << build.scalar_bits))
