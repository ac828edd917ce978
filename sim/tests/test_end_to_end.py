"""The whole core behind the C driver, against OpenSSL and NIST's vectors."""

import random

import kleinian
import pytest
from kleinian_model.commands import Error
from kleinian_model.curves import CURVES, curve_by_name
from kleinian_model.profiles import make_build
from kleinian_testing.openssl_points import OpenSSL
from kleinian_testing.requests_of import bad_points, edge_scalars
from kleinian_testing.vector_files import cavp

REFUSALS = {
    Error.RANGE: kleinian.CoordinateOutOfRange,
    Error.OFF_CURVE: kleinian.PointNotOnCurve,
    Error.SUBGROUP: kleinian.PointNotInSubgroup,
}
SPREAD = {
    ("sect163k1", "fast"),
    ("sect163k1", "paper"),
    ("sect163r1", "small"),
}


def builds(keep):
    return [
        pytest.param(
            c, p, id=f"{c.name}-{p}", marks=[pytest.mark.slow] * ((c.name, p) not in SPREAD)
        )
        for c in CURVES
        for p in ("fast", "paper", "small")
        if (c.is_koblitz or p != "paper") and keep(c, p)
    ]


every_build = pytest.mark.parametrize(("curve", "profile"), builds(lambda *_: True))
nist_builds = pytest.mark.parametrize(
    ("curve", "profile"), builds(lambda c, p: c.nist and p == "fast")
)


def multiply(core, curve, requests, method, queue=None):
    products = list(core.mul_many(curve.name, requests, method, queue))
    assert len(products) == len(requests)
    return products


def agree(core, curve, cases, method):
    products = multiply(core, curve, [(k, point) for k, point, _ in cases], method)
    assert [product.point for product in products] == [answer for *_, answer in cases], method


def methods(core, curve):
    return [method.name for method in core.methods(curve.name) if method.variable_point]


def numbers(case, *names):
    return tuple(int(case[name], 16) for name in names)


@every_build
def test_every_operation_agrees_with_openssl(curve, profile):
    openssl, name = OpenSSL(curve), curve.name
    cases = list(openssl.random_cases(random.Random(1), 2))
    (u, p, up), (v, q, vq) = cases
    cases += [(k, p, openssl.multiply(k, p)) for k in (0, curve.order - 1)]
    with kleinian.simulator(name, profile) as core:
        for method in methods(core, curve):
            agree(core, curve, cases, method)
        assert core.add(name, p, q) == openssl.multiply((u + 1) % curve.order, p)
        assert core.double_mul(name, u, p, v, q) == curve.add(up, vq)
        for x, y in (p, curve.negate(p)):
            prefix = 2 + (curve.field.div(y, x) & 1)
            assert core.decode_point(name, bytes([prefix]) + x.to_bytes(openssl.size)) == (x, y)
        for point, error in bad_points(curve):
            with pytest.raises(REFUSALS[error]):
                core.check_point(name, point)


@pytest.mark.parametrize(
    ("profile", "method", "count"),
    [
        ("fast", "kleinian", 200),
        ("fast", "regular", 100),
        ("paper", "rows", 10),
        pytest.param("fast", "kleinian", 10_000, marks=pytest.mark.slow),
        pytest.param("fast", "regular", 2_000, marks=pytest.mark.slow),
        pytest.param("paper", "rows", 2_000, marks=pytest.mark.slow),
    ],
)
def test_k163_agrees_with_openssl_on_random_and_edge_scalars(profile, method, count):
    build = make_build("K-163", profile)
    openssl = OpenSSL(build.curve)
    cases = list(openssl.random_cases(random.Random(2), count))
    point = cases[0][1]
    cases += [(k, point, openssl.multiply(k, point)) for k in edge_scalars(build)]
    with kleinian.simulator("K-163", profile) as core:
        agree(core, build.curve, cases, method)


@pytest.mark.parametrize("count", [20, pytest.param(1_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("method", ["ladder", "regular"])
def test_a_secret_scalar_takes_one_and_the_same_time(method, count):
    build = make_build("K-163", "fast")
    cases = OpenSSL(build.curve).random_cases(random.Random(3), count)
    requests = [(k, point) for k, point, _ in cases] + [(k, None) for k in edge_scalars(build)]
    with kleinian.simulator("K-163") as core:
        products = multiply(core, build.curve, requests, method, queue=1)
    assert len({product.timing[:2] for product in products}) == 1


@pytest.mark.parametrize("method", ["kleinian", "regular", "ladder", "rows"])
def test_a_refused_point_leaves_its_neighbours_in_the_queue_alone(method):
    curve = curve_by_name("K-163")
    k, good, answer = next(OpenSSL(curve).random_cases(random.Random(4), 1))
    bad = bad_points(curve)
    with kleinian.simulator("K-163", "paper" if method == "rows" else "fast") as core:
        outcomes = multiply(
            core, curve, [(k, p) for point, _ in bad for p in (point, good)], method
        )
    assert [type(outcome) for outcome in outcomes[::2]] == [REFUSALS[error] for _, error in bad]
    assert {outcome.point for outcome in outcomes[1::2]} == {answer}


@nist_builds
def test_nist_key_pairs(curve, profile):
    rows = [numbers(case, "d", "Qx", "Qy") for case in cavp("KeyPair.rsp", curve.nist)]
    assert len(rows) == 10
    with kleinian.simulator(curve.name, profile) as core:
        for method in methods(core, curve):
            agree(core, curve, [(d, None, (x, y)) for d, x, y in rows], method)


@nist_builds
def test_nist_public_key_validation(curve, profile):
    cases = cavp("PKV.rsp", curve.nist)
    assert len(cases) == 12
    with kleinian.simulator(curve.name, profile) as core:
        for case in cases:
            point = numbers(case, "Qx", "Qy")
            if case["Result"].startswith("P"):
                core.check_point(curve.name, point)
                continue
            error = Error.RANGE if "out of range" in case["Result"] else Error.OFF_CURVE
            with pytest.raises(REFUSALS[error]):
                core.check_point(curve.name, point)


@nist_builds
def test_nist_cofactor_diffie_hellman(curve, profile):
    cases = cavp("KAS_ECC_CDH_PrimitiveTest.txt", curve.nist)
    assert len(cases) == 25
    requests = [
        (curve.cofactor * int(case["dIUT"], 16) % curve.order, numbers(case, "QCAVSx", "QCAVSy"))
        for case in cases
    ]
    with kleinian.simulator(curve.name, profile) as core:
        products = multiply(core, curve, requests, "secret")
    assert [p.point[0] for p in products] == [int(case["ZIUT"], 16) for case in cases]
