"""The recoders against the group law, their bounds, and the published figures."""

import random
from functools import cache
from itertools import combinations_with_replacement, pairwise
from statistics import mean

import pytest
from kleinian_model import converter
from kleinian_model.curves import KOBLITZ_CURVES, TOY_CURVES, curve_by_name
from kleinian_model.profiles import make_build
from kleinian_model.recoding.block import block, max_digits
from kleinian_model.recoding.expand import RECODERS, expand
from kleinian_model.recoding.grid import draw_grid
from kleinian_model.recoding.reduction import reduction
from kleinian_model.recoding.software import greedy
from kleinian_model.recoding.term import Term, total
from kleinian_model.recoding.window import WIDTHS, window
from kleinian_model.tau import Kleinian, delta, disc

K163 = curve_by_name("K-163")
every_curve = pytest.mark.parametrize("curve", KOBLITZ_CURVES + TOY_CURVES, ids=lambda c: c.name)


@cache
def eigenvalue(curve):
    """The integer by which the Frobenius map multiplies the subgroup, checked on the curve."""
    d = delta(curve)
    value = -curve.mu * d.x * pow(d.y, -1, curve.order) % curve.order
    assert curve.multiply(value, curve.generator) == curve.frobenius(curve.generator)
    return value


def evaluate(curve, terms):
    t, n, mu = eigenvalue(curve), curve.order, curve.mu
    third = t * t - mu * t - 1
    return (
        sum(x.sign * pow(t, x.a, n) * pow(t - mu, x.b, n) * pow(third, x.c, n) for x in terms) % n
    )


def scalars(curve, count):
    n, bits = curve.order, 8 * curve.field.byte_length
    generator = random.Random(1)
    edges = [0, 1, 2, n - 1, n, n + 1, n // 2, 2**bits - 1]
    return edges + [generator.getrandbits(bits) for _ in range(count)]


def check_converter(build, ks):
    curve, w = build.curve, build.parameters.width
    max_terms, max_a = converter.max_terms(build), converter.max_a(build)
    for regular in (False, True) if build.parameters.recoder == "window" else (False,):
        for k in ks:
            terms = converter.terms(build, k, regular)
            assert evaluate(curve, terms) == k % curve.order
            assert [term.last for term in terms] == [False] * (len(terms) - 1) + [True]
            assert len(terms) <= max_terms and terms[-1].a <= max_a
            assert max(term.b for term in terms) <= build.parameters.max_b
            gaps = [high - low for low, high in pairwise([0, *(term.a for term in terms)])]
            assert min(gaps) >= 0
            if regular:
                assert len(terms) == converter.regular_terms(build) and max(gaps) < 2 * w
            else:
                assert not any(term.empty for term in terms[:-1])


@every_curve
def test_every_recoder_gives_back_the_scalar(curve):
    for recoder in RECODERS:
        for k in [*scalars(curve, 5), 3**700]:
            terms = expand(curve, k, recoder)
            assert evaluate(curve, terms) == k % curve.order
            assert [term.a for term in terms] == sorted(term.a for term in terms)


@every_curve
def test_the_converter_keeps_its_bounds(curve):
    builds = [make_build(curve, "fast", {"recoder": "window", "width": w}) for w in WIDTHS]
    for build in [*builds, make_build(curve, "paper")]:
        check_converter(build, scalars(curve, 10))


@pytest.mark.parametrize(
    "name",
    ["toy11", *(pytest.param(name, marks=pytest.mark.slow) for name in ("toy13", "toy17"))],
)
def test_every_residue_of_a_toy_curve(name):
    for recoder, width in [("window", 3), ("window", 5), ("block", 4)]:
        build = make_build(name, "fast", {"recoder": recoder, "width": width})
        check_converter(build, range(build.curve.order))


@every_curve
@pytest.mark.parametrize("row_bits, twist", [(2, 0), (4, 150)])
def test_reduction_stays_within_its_bound(curve, row_bits, twist):
    reduce = reduction(curve, row_bits, twist)
    assert reduce.max_norm < 0.75 * curve.order
    assert all(reduce(k).norm <= reduce.max_norm for k in scalars(curve, 100))


@pytest.mark.parametrize("width, spread", [*((width, False) for width in WIDTHS), (5, True)])
def test_the_window_ends_on_the_small_remainders_that_could_cycle(width, spread):
    recoder = window(width, spread)
    for element in disc(2500):
        assert total(recoder.recode(element)) == element


def test_no_unsigned_expansion_exceeds_the_bound():
    for max_norm in 1, 50, 3000, 9000:
        assert max(len(element.digits()) for element in disc(max_norm)) <= max_digits(max_norm)


def test_block_entries_are_as_short_as_brute_force_finds():
    terms = [Term(a, b, sign) for a in range(6) for b in range(2) for sign in (False, True)]
    fewest = {}
    for length in range(4):
        for chosen in combinations_with_replacement(terms, length):
            fewest.setdefault(total(chosen), length)
    for bits, entry in enumerate(block(5, 1).table):
        value = total(Term(a) for a in range(5) if bits >> a & 1)
        assert (total(entry), len(entry)) == (value, fewest[value])


def test_greedy_takes_the_nearest_term():
    values = [Term(a, b, sign).value for a in range(16) for b in range(3) for sign in (False, True)]
    for element in filter(None, disc(200)):
        nearest = min((element - value).norm for value in values)
        assert nearest in [(element - term.value).norm for term in greedy(element, 2)]


def test_the_papers_worked_example():
    """It holds for m = 17. The slides say 163."""
    curve = curve_by_name("toy17")
    assert reduction(curve)(6465) == Kleinian(-104, 50)
    assert [i for i, d in enumerate(Kleinian(-104, 50).digits()) if d] == [2, 5, 9, 11, 12, 13]
    terms = expand(curve, 6465, "block", 7, 6)
    assert len(terms) == 3 and terms[0] == Term(2, 2)


def test_the_fast_core_has_few_terms_and_hardly_repeats_a_bucket():
    expansions = [expand(K163, k) for k in scalars(K163, 300)[8:]]
    assert mean(map(len, expansions)) < 28.7
    assert mean(sum(p.b == q.b for p, q in pairwise(terms)) for terms in expansions) < 0.3
    assert converter.regular_terms(make_build(K163, "fast", {"recoder": "window"})) == 33


def test_small_scalars_stay_small():
    for recoder in RECODERS:
        assert expand(K163, 0, recoder) == expand(K163, K163.order, recoder) == []
        assert [(t.sign, t.a, t.b) for t in expand(K163, 1, recoder)] == [(1, 0, 0)]


@pytest.mark.parametrize(
    "arguments, message",
    [
        ((curve_by_name("B-163"), 1), "not a Koblitz curve"),
        ((K163, -1), "negative"),
        ((K163, 1, "naf"), "unknown recoder"),
        ((K163, 1, "window", 7), "width = 7"),
        ((K163, 1, "window", 5, 3), "max_b must be 7"),
        ((K163, 1, "window", None, 2), "max_b of a window"),
        ((K163, 1, "block", 17), "width = 17"),
        ((K163, 1, "block", 10, -1), "max_b = -1"),
        ((K163, 1, "greedy", 4), "no width"),
        ((K163, 1, "greedy", None, -1), "max_b = -1"),
        ((K163, 1, "tnaf", 4), "width = 2"),
        ((K163, 1, "three-base", 0), "width = 0"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        expand(*arguments)


def test_the_grid_marks_each_term():
    terms = [Term(0), Term(2, 1, True), Term(4), Term(4)]
    assert draw_grid(terms, columns=3).splitlines() == [
        *("b=1 ..-", "b=0 +..", "a=  0", ""),
        *("b=1 ..", "b=0 .*", "a=  3"),
    ]
    assert draw_grid([Term(1, 2, c=3)]).splitlines() == ["c=3 b=2 .+", "a=      0"]
    assert draw_grid([]) == "(no terms)"
