"""The key unit in the whole core, driven through the registers as a hostile host could."""

import random
import subprocess
from collections import defaultdict
from copy import deepcopy
from itertools import pairwise
from statistics import mean

import pytest
from kleinian_builder import register_map
from kleinian_builder.generate import generate
from kleinian_builder.model_cache import model_path
from kleinian_builder.toolchain import ROOT, tool_environment
from kleinian_microcode.keys.simulator import Request
from kleinian_model.commands import Command, Error
from kleinian_model.key_commands import KeyCommand, Origin
from kleinian_model.profiles import make_build
from kleinian_testing.bus_host import ABORT, AT, CLEAR, Host, to_words
from kleinian_testing.key_bus import KeyBus, command_word
from kleinian_testing.key_reference import (
    Reference,
    discarded,
    first_nonce_gives_zero,
    point_outcome,
)
from kleinian_testing.key_requests import (
    EVERY_USE,
    REQUEST_ERRORS,
    ecdh,
    ecmqv,
    load,
    random_request,
    rows,
    sign,
    verify,
)


def keyed(curve, profile, keys=2):
    return make_build(curve, profile, {"keys": keys})


def builds(*quick, slow=()):
    cases = [*quick, *(pytest.param(build, marks=pytest.mark.slow) for build in slow)]
    return pytest.mark.parametrize("build", cases, ids=lambda build: build.name)


TOY, K163 = keyed("toy13", "small"), keyed("K-163", "fast", keys=4)
FAST_TOY = keyed("toy19", "fast")
GENERATE = Request(KeyCommand.GENERATE, uses=EVERY_USE)


class Checked(KeyBus):
    """Holds each answer, and the slots after it, to the reference."""

    def reset(self):
        super().reset()
        self.reference = Reference(self.host.build)

    def fill_pool(self, pool):
        super().fill_pool(pool)
        self.reference.pool = pool

    def run(self, request):
        outcome = super().run(request)
        assert outcome == self.reference.run(request), request
        assert self.slots() == self.reference.states()
        assert self.has_entropy() == (self.reference.pool is not None)
        return outcome


@pytest.fixture
def bus(build):
    with Host(build, model_path(build)) as host:
        yield Checked(host)


def multiple(build, k):
    return build.curve.multiply(k, build.curve.generator)


def run_at_random(bus, requests):
    rng, errors = random.Random(1), set()
    for _ in range(requests):
        if rng.random() < 0.2 and bus.reference.pool is None:
            bus.fill_pool(rng.getrandbits(256))
        if rng.random() < 0.02:
            bus.reset()
        errors.add(bus.run(random_request(bus.host.build, rng)).error)
    return errors


@builds(TOY, slow=[FAST_TOY, keyed("toy19", "dual")])
def test_good_and_bad_requests_get_the_answers_of_the_reference(bus):
    assert run_at_random(bus, 600) == REQUEST_ERRORS


@builds(slow=[K163, keyed("K-163", "dual"), keyed("K-283", "small")])
def test_so_they_do_at_full_size(bus):
    assert Error.NONE in run_at_random(bus, 40)


@builds(TOY)
@pytest.mark.parametrize("number", "rs")
def test_a_nonce_that_gives_a_zero_is_discarded(bus, build, number):
    d, e = first_nonce_gives_zero(build.curve, number)
    bus.run(load(0, d))
    assert all(bus.run(sign(0, e))[2:])


@builds(TOY, FAST_TOY, slow=[K163, keyed("B-233", "small", 1), keyed("toy13", "small", 16)])
def test_the_core_passes_lint(build, tmp_path):
    command = ["verilator", "--lint-only", "-Wall", "--top-module", "kln_top"]
    subprocess.run([*command, *generate(build, tmp_path)], env=tool_environment(), check=True)


def test_the_manual_has_the_table_of_commands():
    assert register_map.key_command_table() in (ROOT / "docs/using/keys.md").read_text()


# ---- Time


def cycles_to_sign(bus, keys):
    """By the number of discarded candidates."""
    rng, n, cycles = random.Random(1), bus.reference.n, defaultdict(list)
    for d in keys:
        e = rng.randrange(n)
        KeyBus.run(bus, load(0, d))
        assert not KeyBus.run(bus, sign(0, e, operands=rows(blind=rng.getrandbits(9)))).error
        cycles[discarded(n, d, e)].append(bus.cycles)
    return cycles


@builds(K163)
def test_a_signature_takes_a_time_that_follows_from_its_discarded_nonces(bus, build):
    n, rng = build.curve.order, random.Random(2)
    cycles = cycles_to_sign(bus, [1, 2, n - 1, 2**160, *(rng.randrange(1, n) for _ in range(20))])
    first, each = cycles[0][0], cycles[1][0] - cycles[0][0]
    assert len(cycles) > 2
    assert all(set(times) == {first + each * count} for count, times in cycles.items())

    kept = n / 2 ** n.bit_length()  # the chance that a candidate is below n
    print(f"signing: {first} cycles, and {each} for each discarded candidate")
    assert first + each * (1 - kept) / kept <= 7_000


@builds(K163)
def test_loading_and_agreeing_take_one_time_for_every_key(bus, build):
    n, rng, cycles = build.curve.order, random.Random(1), defaultdict(set)
    p, q = multiple(build, 5), multiple(build, 7)
    for d in 1, n - 1, 2**160, *(rng.randrange(1, n) for _ in range(3)):
        for request in load(0, d), ecdh(0, p, cofactor=True), ecmqv(0, 0, p, q):
            assert not KeyBus.run(bus, request).error
            cycles[request.code.name].add(bus.cycles)
    print(dict(cycles))
    assert [len(times) for times in cycles.values()] == [1, 1, 1]


@builds(K163)
def test_verifying_takes_a_mean_of_at_most_2500_cycles(bus, build):
    rng, cycles = random.Random(1), []
    for _ in range(20):
        d, e = (rng.randrange(1, build.curve.order) for _ in range(2))
        public, signature = (KeyBus.run(bus, request)[2:] for request in (load(0, d), sign(0, e)))
        assert not KeyBus.run(bus, verify(public, e, *signature)).error
        cycles.append(bus.cycles)
    print(f"verifying: a mean of {mean(cycles)} cycles")
    assert mean(cycles) <= 2_500


# ---- A hostile host


@builds(TOY, slow=[FAST_TOY])
@pytest.mark.parametrize("cut", ["abort", "reset"])
def test_a_command_that_is_cut_short_leaves_each_slot_whole(bus, build, cut):
    p, q = multiple(build, 5), multiple(build, 7)
    loads = load(0, 1000), load(1, 1001)

    def prepare():
        for loading in loads:
            KeyBus.run(bus, loading)
        bus.settle()

    for request in load(0, 99), Request(KeyCommand.ERASE), sign(0, 1), ecmqv(0, 1, p, q):
        before = Reference(build)
        for loading in loads:
            before.run(loading)
        after, found = deepcopy(before), set()
        prepare()
        assert KeyBus.run(bus, request) == after.run(request)
        length = bus.latency
        for delay in *range(0, length, length // 6), *range(max(0, length - 14), length + 2):
            prepare()
            bus.submit(request)
            bus.host.run(delay)
            getattr(bus, cut)()
            assert not bus.host.read(AT["x"], build.words)

            asked = [Request(KeyCommand.PUBLIC_KEY, slot) for slot in (0, 1)] + [ecdh(0, p)]
            answers = [KeyBus.run(bus, question) for question in asked]
            allowed = [before, after] if cut == "abort" else [Reference(build)]
            found.add([list(map(state.run, asked)) for state in allowed].index(answers))
        assert len(found) == (2 if cut == "abort" and before.slots != after.slots else 1)


@builds(K163)
def test_a_key_that_is_written_in_part_keeps_nothing_of_the_one_before(bus, build):
    bus.run(load(0, build.curve.order - 1))
    bus.settle()
    bus.host.write(AT["u"] + 4, 1)
    bus.host.write(AT["command"], command_word(load(0, 0)))
    assert bus.collect() == point_outcome(multiple(build, 2**32))


@builds(K163)
def test_no_address_ever_shows_a_word_of_the_key_or_of_a_result_before_its_end(bus, build):
    d, peer = random.Random(1).randrange(2**161), multiple(build, 5)
    hidden = set(to_words(d, 5)) | set(to_words(build.curve.multiply(d, peer)[0], 5))
    for request in load(0, d), sign(0, 1), ecdh(0, peer):
        bus.settle()
        bus.submit(request)
        while True:
            seen = to_words(bus.host.read(AT["x"], build.words), build.words)
            if bus.host.status()["done"]:
                break
            assert not any(seen)
        assert not bus.collect(request.code).error
        bus.settle()
        assert not hidden & set(to_words(bus.host.read(0, 1024), 1024))
        bus.host.write(AT["control"], CLEAR)


@builds(TOY)
def test_a_slot_that_does_not_exist_is_refused(bus):
    bus.run(load(0, 5))
    for request in load(2, 7), ecmqv(0, 15, (0, 0), (0, 0)):
        bus.settle()
        bus.submit(request)
        assert bus.host.status()["refusal"] == Error.COMMAND
        bus.host.write(AT["control"], CLEAR)
    bus.run(sign(0, 1))


@builds(K163)
def test_plain_requests_and_key_commands_share_the_queue_in_any_order(bus, build):
    p = multiple(build, 5)
    bus.run(load(0, 77))
    plain = Request(Command.LADDER, u=9, operands=rows(p))
    answers = [(plain, point_outcome(multiple(build, 45)))]
    answers.append((ecdh(0, p), point_outcome(multiple(build, 5 * 77))))
    order = [answers[i] for i in (0, 1, 1, 0, 0, 1, 0)]
    bus.submit(order[0][0])
    for (_, answer), (following, _) in pairwise(order):
        bus.submit(following)
        assert bus.collect() == answer
    assert bus.collect() == order[-1][1]


@builds(TOY)
def test_repeated_aborts_do_not_keep_the_key_unit_from_wiping(bus):
    bus.run(load(0, 5))
    bus.settle()
    bus.submit(sign(0, 1))
    bus.host.run(1000)
    for _ in range(100):
        bus.host.write(AT["control"], ABORT | CLEAR)
    start = bus.host.cycles()
    while bus.host.status()["busy"]:
        pass
    assert bus.host.cycles() - start < 100  # the queue's own wipe; the key unit's is longer


# ---- Entropy


@builds(TOY)
@pytest.mark.parametrize("word", [0, 0xDEADBEEF])
def test_a_stuck_source_never_fills_the_pool(bus, word):
    bus.hold_entropy(word)
    bus.host.run(200)
    assert bus.run(GENERATE).error == Error.ENTROPY


@builds(TOY)
def test_an_abort_leaves_the_pool_whole_or_empty(bus):
    rng, left = random.Random(1), set()
    for delay in range(100):
        bus.fill_pool(rng.getrandbits(256))
        bus.submit(GENERATE)
        bus.host.run(delay)
        bus.abort()
        left.add(full := bus.has_entropy())
        if not full:
            bus.fill_pool(rng.getrandbits(256))
        bus.run(GENERATE)
        assert bus.slots()[0][0] == Origin.GENERATED
        bus.settle()
    assert left == {True, False}


@builds(TOY)
def test_the_same_seed_gives_another_nonce_for_another_digest(bus):
    bus.run(load(0, 5))
    hedged = (sign(0, e, hedged=True, operands=rows(q=(1, 0))) for e in range(4))
    assert len({bus.run(request).x for request in hedged}) == 4
