"""kG and uG + vP from the table for G: the whole core behind the driver, against OpenSSL."""

import json
import random
import subprocess
import sys

import kleinian
import pytest
from kleinian_model.commands import Command
from kleinian_model.profiles import make_build
from kleinian_testing import bus_stub
from kleinian_testing.bus_host import AT, Host, Move, Status, c_point
from kleinian_testing.openssl_points import OpenSSL
from kleinian_testing.requests_of import bad_points, edge_scalars

FAST = make_build("K-163", "fast")
BUILDS = [
    FAST,
    *(
        pytest.param(make_build(*build), marks=pytest.mark.slow)
        for build in [
            ("K-163", "dual"),
            ("K-163", "fast", {"base_window": 5}),
            ("K-163", "paper", {"base_window": 4}),
            ("B-163", "fast"),
            ("sect163r1", "small", {"base_window": 4}),
            ("K-283", "fast"),
        ]
    ),
]
every_build = pytest.mark.parametrize("build", BUILDS, ids=lambda build: build.name)


def simulator(build):
    return kleinian.simulator(build.curve.name, build.profile, vars(build.parameters))


def scalar_for_entry(build, number):
    """Has this number in every window, so that counting up reads each entry with each sign."""
    windows = [window for share in build.base_windows for window in share]
    return sum(number % 2**window.width << window.place for window in windows)


@every_build
def test_every_entry_and_every_edge_gives_openssls_point_in_one_time(build):
    name, openssl, rng = build.curve.name, OpenSSL(build.curve), random.Random(1)
    scalars = [scalar_for_entry(build, n) for n in range(2**build.parameters.base_window)]
    scalars += [*edge_scalars(build), *(rng.getrandbits(build.scalar_bits) for _ in range(10))]
    with simulator(build) as core:
        core.mul(name, 1)  # the first request may wait for the wipe after the reset
        products = list(core.mul_many(name, [(k, None) for k in scalars], "table", queue=1))
    assert [product.point for product in products] == list(map(openssl.multiply, scalars))
    assert len({product.timing[:2] for product in products}) == 1


@every_build
def test_sums_with_the_generator_meet_doubles_infinity_and_bad_points(build):
    curve, openssl, n = build.curve, OpenSSL(build.curve), build.curve.order
    p = openssl.multiply(5)
    pairs = [(5, 1), (n - 5, 1), (0, 0), (0, 7), (7, 0), (n, n), (3**100, 5**70)]
    pairs.append((2**build.scalar_bits - 1,) * 2)
    with simulator(build) as core:
        for u, v in pairs:
            assert core.double_mul(curve.name, u, None, v, p) == openssl.multiply((u + 5 * v) % n)
        for point, _ in bad_points(curve):
            with pytest.raises(kleinian.InvalidPoint) as by_the_check:
                core.check_point(curve.name, point)
            with pytest.raises(by_the_check.type):
                core.double_mul(curve.name, 3, None, 4, point)


def test_requests_with_and_without_a_point_share_a_full_queue():
    openssl, rng = OpenSSL(FAST.curve), random.Random(2)
    cases = [(k, rng.choice([p, None])) for k, p, _ in openssl.random_cases(rng, 40)]
    with simulator(FAST) as core:
        for method in "secret", "public":
            products = list(core.mul_many("K-163", cases, method))
            assert [product.point for product in products] == [openssl.multiply(*c) for c in cases]
        with pytest.raises(kleinian.InputError, match="takes only the generator"):
            core.mul("K-163", 3, openssl.multiply(2), "table")


@pytest.mark.parametrize("overrides", [{}, {"base_window": 0}], ids=["table", "none"])
def test_the_driver_takes_the_table_where_there_is_one_and_sends_no_generator(overrides):
    build = make_build("K-163", "fast", overrides)
    g, p, commands, rows = c_point(build.curve.generator), c_point((8, 9)), [], set()

    def write(context, offset, words, count):
        rows.add(offset)
        if offset == AT["command"]:
            commands.append(Command(words[0]))
        return host.link.write(context, offset, words, count)

    with Host(build, bus_stub.model(build)) as host:
        assert host.attach(write=Move(write)) == Status.OK
        u, v = host.scalar(3), host.scalar(6)
        host.call("kln_mul_base", *u)
        assert (AT["px"] in rows) == bool(overrides)
        host.call("kln_double_mul_vartime", *u, g, *v, p)
        assert (AT["qx"] in rows) == bool(overrides)
        host.call("kln_double_mul_vartime", *u, p, *v, p)
        host.call("kln_mul", *u, g)
    general = [Command.REGULAR, Command.DOUBLE_MUL]
    from_table = [Command.BASE_MUL, Command.BASE_DOUBLE_MUL]
    assert commands == [*(general if overrides else from_table), *reversed(general)]


def kleinian_json(*arguments):
    command = [sys.executable, "-m", "kleinian", *arguments, "--device", "sim", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return list(map(json.loads, done.stdout.splitlines()))


def test_the_command_line_takes_the_table_without_a_point_and_the_benchmark_measures_it():
    rows = {row["method"]: row for row in kleinian_json("bench", "--count", "3")}
    operations = [rows[method]["operation"] for method in ("regular", "table", "double")]
    assert operations == ["kP", "kG", "uG + vP"]
    (product,) = kleinian_json("mul", "--curve", "K-163", "1234")
    assert product["engine_cycles"] == rows["table"]["engine_cycles"]
    assert (int(product["x"], 16), int(product["y"], 16)) == OpenSSL(FAST.curve).multiply(0x1234)


@pytest.mark.parametrize(
    ("profile", "kg", "sum_"),
    [("fast", 300, 580), pytest.param("dual", 190, 400, marks=pytest.mark.slow)],
)
def test_k163_takes_no_more_cycles_than_its_budget(profile, kg, sum_):
    options = ["--profile", profile, "--count", "3", "--method", "table", "--method", "double"]
    table, double = kleinian_json("bench", *options)
    assert table["max_latency_cycles"] <= kg and double["max_latency_cycles"] <= sum_
