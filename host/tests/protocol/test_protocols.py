"""The protocols against the reference, and what they do when a callback or an argument is bad."""

import hashlib
from ctypes import POINTER, c_size_t, cast, create_string_buffer
from itertools import count, product
from random import Random

import pytest
from kleinian_model.curves import CURVES

from . import reference
from .c_api import (
    Api,
    Buffer,
    Hash,
    Point,
    Refused,
    call,
    hash_from,
    pointer,
    random_from,
    system_hash,
)

DIGEST = hashlib.sha256(b"message").digest()
HASHES = [
    "sha1",
    "sha224",
    "sha256",
    "sha384",
    "sha512",
    "sha3-224",
    "sha3-256",
    "sha3-384",
    "sha3-512",
]
every_curve = pytest.mark.parametrize("target", [curve.name for curve in CURVES] + ["K-163 fast"])


def seeded(seed):
    return random_from(Random(seed).randbytes)


@every_curve
def test_a_signature_is_the_references_and_verifies_only_as_it_stands(api):
    d, q = api.keygen(seeded(1))
    k = next(reference.nonces(api.model, int.from_bytes(d), DIGEST, "sha256"))
    r, s = reference.sign(api.model, int.from_bytes(d), DIGEST, k)
    assert api.sign(d, DIGEST, hash_from("sha256")) == api.signature(r, s)
    assert api.sign(d, DIGEST, system_hash("sha256")) == api.signature(r, s)
    assert api.verifies(api.signature(r, s), q, DIGEST)
    assert not api.verifies(api.signature(r, s ^ 1), q, DIGEST)
    assert not api.verifies(api.signature(r ^ 1, s), q, DIGEST)
    assert not api.verifies(api.signature(r, s), q, DIGEST[::-1])
    assert not api.verifies(api.signature(r, s), api.model.generator, DIGEST)


@every_curve
def test_mqv_gives_the_product_of_the_implicit_signatures(api):
    pairs = [api.keygen(seeded(seed)) for seed in range(4)]
    (a, big_a), (x, big_x), (b, big_b), (y, big_y) = [(int.from_bytes(d), q) for d, q in pairs]
    own = x + reference.associate(api.model, big_x) * a
    peer = y + reference.associate(api.model, big_y) * b
    expected = api.key(api.public_key(api.model.cofactor * own * peer % api.n)[0])
    assert api.ecmqv(a, x, big_x, big_b, big_y) == expected
    assert api.ecmqv(b, y, big_y, big_a, big_x) == expected


@every_curve
@pytest.mark.parametrize("digest", [DIGEST[:16], b"\xff" * 80], ids=["short", "long"])
def test_an_implicit_certificate_gives_a_matching_key_pair(api, digest):
    rng = Random(2)
    issuer, request, blinding = (rng.randrange(1, api.n) for _ in range(3))
    e = reference.leftmost(digest, api.n.bit_length() - 1)
    reconstruction = api.public_key((request + blinding) % api.n)
    contribution = (e * blinding + issuer) % api.n
    d = api.ecqv_private_key(request, contribution, digest)
    assert int.from_bytes(d) == (e * request + contribution) % api.n
    api.check_pair(d, api.ecqv_public_key(reconstruction, api.public_key(issuer), digest))


@pytest.mark.parametrize("target", ["K-163", "K-163 fast"])
def test_keys_chosen_to_cancel_are_refused(api):
    g, n = api.model.generator, api.n
    weight = reference.associate(api.model, g)
    with pytest.raises(Refused, match="INFINITY"):
        api.ecmqv(2, 1, g, api.public_key(-pow(weight, -1, n) % n), g)
    with pytest.raises(Refused, match="INFINITY"):
        api.ecmqv(-pow(weight, -1, n) % n, 1, g, g, g)
    with pytest.raises(Refused, match="INFINITY"):
        api.ecqv_public_key(g, api.public_key(n - 5), b"\5")
    with pytest.raises(Refused, match="^KEY$"):
        api.ecqv_private_key(1, n - 5, b"\5")
    assert not api.verifies(api.signature(1, 1), api.public_key(n - 5), b"\5")


@pytest.mark.parametrize("target", ["K-163", "K-163 fast"])
def test_a_digest_that_is_zero_modulo_n_signs_and_verifies(api):
    for digest in bytes(20), (api.n << 5).to_bytes(21):
        signature = api.sign(7, digest, hash_from("sha256"))
        k = next(reference.nonces(api.model, 7, digest, "sha256"))
        assert signature == api.signature(*reference.sign(api.model, 7, digest, k))
        assert api.verifies(signature, api.public_key(7), digest)


def test_a_nonce_that_gives_a_zero_is_passed_over():
    api = Api("toy11")
    passed_over = set()
    for d, digest in product(range(1, api.n), [DIGEST, DIGEST[1:], DIGEST[2:]]):
        nonces = reference.nonces(api.model, d, digest, "sha256")
        while 0 in (expected := reference.sign(api.model, d, digest, next(nonces))):
            passed_over.add("rs"[expected.index(0)])
        assert api.sign(d, digest, system_hash("sha256")) == api.signature(*expected)
    assert "s" in passed_over


def test_randomness_enters_the_nonce_as_additional_data():
    api, extra = Api("K-163"), bytes(range(32))
    k = next(reference.nonces(api.model, 7, DIGEST, "sha256", extra))
    signature = api.sign_randomized(7, DIGEST, hash_from("sha256"), random_from(lambda _: extra))
    assert signature == api.signature(*reference.sign(api.model, 7, DIGEST, k))


@pytest.mark.parametrize("name", HASHES)
def test_a_system_hash_is_hashlibs(name):
    found = cast(system_hash(name), POINTER(Hash)).contents
    expected, out = hashlib.new(name, b"abc"), create_string_buffer(64)
    assert found.digest(found.context, out, b"abc", 3)
    assert (out.raw[: found.size], found.block_size) == (expected.digest(), expected.block_size)
    api = Api("K-163")
    k = next(reference.nonces(api.model, 7, DIGEST, name))
    assert api.sign(7, DIGEST, system_hash(name)) == api.sign_with_nonce(7, DIGEST, k)


def test_system_hashes_go_by_their_usual_spellings_alone():
    assert system_hash("SHA-256").value == system_hash("sha256").value
    assert [system_hash(name).value for name in ("", "sha", "sha2566", "md5")] == [None] * 4


def test_key_generation_discards_candidates_out_of_range():
    api = Api("K-163")
    draws = iter((k << 5).to_bytes(21) for k in (0, api.n, 2**163 - 1, api.n - 1))
    d, q = api.keygen(random_from(lambda _: next(draws)))
    assert (int.from_bytes(d), q) == (api.n - 1, api.model.negate(api.model.generator))


def test_system_randomness_gives_distinct_keys():
    api = Api("K-283")
    pairs = [api.keygen(pointer("system_random")) for _ in range(20)]
    assert len(set(pairs)) == 20
    for d, q in pairs:
        api.check_pair(d, q)


@pytest.mark.parametrize("draw", [lambda _: None, bytes, lambda length: b"\xff" * length])
def test_a_failed_or_stuck_random_source_is_an_error(draw):
    with pytest.raises(Refused, match="RANDOM"):
        Api("K-163").keygen(random_from(draw))
    with pytest.raises(Refused, match="RANDOM"):
        Api("K-163").sign_randomized(7, DIGEST, None, random_from(draw))


@pytest.mark.parametrize("failing_call", range(12))
def test_one_failed_hash_fails_the_signature(failing_call):
    calls = count()
    with pytest.raises(Refused, match="HASH"):
        Api("K-283").sign(7, DIGEST, hash_from("sha256", lambda: next(calls) != failing_call))


@pytest.mark.parametrize("sizes", [(0, 64), (65, 128), (32, 145), (32, 16)])
def test_a_hash_of_impossible_sizes_is_refused(sizes):
    callback = hash_from("sha256")
    callback._obj.size, callback._obj.block_size = sizes
    with pytest.raises(Refused, match="HASH"):
        Api("K-163").sign(7, DIGEST, callback)


def test_a_key_pair_check_names_the_bad_half():
    api = Api("K-163")
    g = api.model.generator
    api.check_pair(1, g)
    for d, q, reason in [
        (0, g, "^KEY$"),
        (1, (g[0], g[1] ^ 1), "OFF_CURVE"),
        (1, api.model.negate(g), "KEY_MISMATCH"),
    ]:
        with pytest.raises(Refused, match=reason):
            api.check_pair(d, q)


def calls(api, out):
    """Each function, with good arguments."""
    g, d, sha256 = api.model.generator, b"\7", system_hash("sha256")
    start = [api.engine, api.curve]
    return {
        "keygen": [*start, out, Point(), seeded(1)],
        "public_key": [*start, Point(), d],
        "private_key_check": [api.curve, d],
        "key_pair_check": [*start, b"\1", g],
        "private_key_from_raw": [api.curve, out, d, 0],
        "ecdh": [*start, out, d, g, 0],
        "ecmqv": [*start, out, d, b"\1", g, g, g, 0],
        "ecdsa_sign": [*start, out, d, DIGEST, sha256],
        "ecdsa_sign_randomized": [*start, out, d, DIGEST, sha256, seeded(1)],
        "ecdsa_verify": [*start, api.sign(1, DIGEST, sha256), g, DIGEST],
        "ecqv_public_key": [*start, Point(), g, g, DIGEST],
        "ecqv_private_key": [api.curve, out, d, d, DIGEST],
    }


def test_a_short_buffer_is_refused_with_the_size_needed():
    api = Api("K-163")
    for name, arguments in calls(api, out := Buffer()).items():
        if out in arguments:
            call(name, *calls(api, whole := Buffer())[name])
            out.length.value = whole.length.value - 1
            with pytest.raises(Refused, match="BUFFER"):
                call(name, *arguments)
            assert out.length.value == whole.length.value


def test_a_null_pointer_is_refused():
    api = Api("K-163")
    optional = {("keygen", 3), ("ecdsa_sign_randomized", 5)}
    for name in calls(api, None):
        for index, argument in enumerate(calls(api, Buffer())[name]):
            if isinstance(argument, int) or (name, index) in optional:
                continue
            arguments = calls(api, Buffer())[name]
            nulls = {bytes: [None, c_size_t(1)], Buffer: [None, None]}
            arguments[index : index + 1] = nulls.get(type(argument), [None])
            with pytest.raises(Refused, match="ARGUMENT|HASH"):
                call(name, *arguments)


@every_curve
def test_the_engine_compresses_as_the_model_does(api):
    def encode(point, compressed=True):
        call("point_encode_on", api.engine, api.curve, out := Buffer(), point, compressed)
        return out.value()

    curve = api.model
    for y_bit in 0, 1:
        x, y = point = curve.lift(curve.generator[0], y_bit)
        assert encode(point) == bytes([2 + y_bit]) + api.key(x)
        assert encode(point, False) == b"\4" + api.key(x) + api.key(y)
    assert encode(()) == b"\0"
    for compressed, (bad, status) in product(
        (True, False),
        [
            ((x, y ^ 1), "OFF_CURVE"),
            ((x | 1 << 575, y), "RANGE"),
            ((x, y | 1 << curve.m), "RANGE"),
            (reference.outside_subgroup(curve), "SUBGROUP"),
        ],
    ):
        with pytest.raises(Refused, match=status):
            encode(bad, compressed)
