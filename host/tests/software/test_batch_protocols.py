"""ECDH and verification in batches, against the protocols written out over single products."""

import ctypes as c
import random

import pytest
from kleinian._native import CONSTANTS
from kleinian_model.curves import CURVES, curve_by_name
from kleinian_model.k4 import K4_149

from .c_library import STATUSES, Point
from .reference import on

COFACTOR, WHOLE_POINT, ONE_KEY = (
    CONSTANTS[f"ECDH_{name}"] for name in ("COFACTOR", "WHOLE_POINT", "ONE_KEY")
)
K233 = curve_by_name("K-233")


def size_for(curve):
    return 70 if curve.is_koblitz else 8


def statuses(status, each):
    assert status == next(filter(None, each), 0)
    return [STATUSES[one] for one in each]


def points_of(points):
    return (Point * len(points))(*map(Point.of, points))


def ecdh(engine, keys, peers, flags=0, room=None):
    """A secret or the name of a status for each peer, and the length that the call gave."""
    count, size = len(peers), engine.width * (2 if flags & WHOLE_POINT else 1)
    secrets = c.create_string_buffer(b"\xa5" * count * size, count * size)
    length, each = c.c_size_t(count * size if room is None else room), (c.c_int * count)()
    d = b"".join(key.to_bytes(engine.width) for key in keys)
    arguments = each, d, c.c_size_t(engine.width), points_of(peers), c.c_size_t(count), flags
    status = engine.library.kln_ecdh_batch(
        engine.engine, engine.curve, secrets, c.byref(length), *arguments
    )
    parts = [secrets.raw[i * size : (i + 1) * size] for i in range(count)]
    outcomes = list(zip(statuses(status, each), parts, strict=True))
    assert all(name == "OK" or part == b"\xa5" * size for name, part in outcomes)
    return [part if name == "OK" else name for name, part in outcomes], length.value


def key_pairs(engine, curve, seed):
    rng = random.Random(seed)
    keys = [rng.randrange(1, curve.order) for _ in range(size_for(curve))]
    return keys, [engine.call("mul_base", key) for key in keys]


@on(*CURVES)
def test_each_exchange_has_its_own_secret_or_its_own_failure(engine, curve):
    (keys, _), (theirs, peers) = key_pairs(engine, curve, 1), key_pairs(engine, curve, 2)
    shared = [
        engine.call("mul_base", a * b % curve.order) for a, b in zip(keys, theirs, strict=True)
    ]
    expected = [x.to_bytes(engine.width) for x, _ in shared]
    keys[1], keys[2], peers[2], peers[4], peers[-2] = 0, curve.order, None, (1, 2), None
    expected[1], expected[2], expected[4], expected[-2] = "KEY", "KEY", "OFF_CURVE", "INFINITY"
    assert ecdh(engine, keys, peers) == (expected, len(peers) * engine.width)


@on(K233)
def test_one_key_serves_all_peers_with_the_flags_of_a_single_exchange(engine, curve):
    theirs, peers = key_pairs(engine, curve, 3)
    key = curve.order - 5
    shared = [engine.call("mul_base", curve.cofactor * key * b % curve.order) for b in theirs]
    expected = [x.to_bytes(engine.width) + y.to_bytes(engine.width) for x, y in shared]
    assert ecdh(engine, [key], peers, ONE_KEY | COFACTOR | WHOLE_POINT)[0] == expected


@on(K233)
def test_ecdh_names_the_room_that_it_needs_and_refuses_unknown_flags(portable, curve):
    peers = [curve.generator] * 2
    assert ecdh(portable, [1, 2], peers, room=59) == (["BUFFER"] * 2, 60)
    assert ecdh(portable, [1, 2], peers, flags=8)[0] == ["ARGUMENT"] * 2
    assert ecdh(portable, [], [], room=7) == ([], 0)


def verify(engine, signatures, keys, digests, width=None):
    width, each = width or engine.width, (c.c_int * len(keys))()
    raw = b"".join(number.to_bytes(width) for signature in signatures for number in signature)
    arguments = raw, c.c_size_t(2 * width), points_of(keys)
    arguments += b"".join(e.to_bytes(16) for e in digests), c.c_size_t(16), c.c_size_t(len(keys))
    call = engine.library.kln_ecdsa_verify_batch
    return statuses(call(engine.engine, engine.curve, each, *arguments), each)


def sign(engine, curve, key, digest):
    nonce = random.Random(key + digest).randrange(1, curve.order)
    r = engine.call("mul_base", nonce)[0] % curve.order
    return r, (digest + r * key) * pow(nonce, -1, curve.order) % curve.order


@on(*CURVES)
def test_each_signature_has_its_own_verdict(engine, curve):
    private, keys = key_pairs(engine, curve, 4)
    digests = [random.Random(i).getrandbits(128) for i in range(len(keys))]
    private[6], keys[6], digests[7] = 1, curve.generator, 0
    signatures = [sign(engine, curve, d, e) for d, e in zip(private, digests, strict=True)]
    expected = ["OK"] * len(keys)
    assert verify(engine, signatures, keys, digests) == expected

    digests[0] ^= 1
    signatures[1], signatures[2] = (signatures[1][0], 0), (curve.order, 1)
    keys[3], keys[4] = None, (1, 2)
    keys[5] = engine.call("mul_base", -digests[5] % curve.order)  # eG + Q is at infinity
    signatures[5] = 1, 1
    expected[:3] = "SIGNATURE", "SIGNATURE_FORMAT", "SIGNATURE_FORMAT"
    expected[3:6] = "INFINITY", "OFF_CURVE", "SIGNATURE"
    assert verify(engine, signatures, keys, digests) == expected


@on(K233)
@pytest.mark.parametrize(("width", "verdict"), [(29, "OK"), (30, "OK"), (31, "SIGNATURE_FORMAT")])
def test_signatures_have_the_width_of_the_order_or_of_the_field(portable, curve, width, verdict):
    signatures = [sign(portable, curve, 1, digest) for digest in (1, 2)]
    assert verify(portable, signatures, [curve.generator] * 2, [1, 2], width) == [verdict] * 2


@on(K4_149)
def test_the_research_curve_has_no_protocols(portable, curve):
    assert ecdh(portable, [1], [curve.generator])[0] == ["UNSUPPORTED"]
    assert verify(portable, [(1, 1)], [curve.generator], [1]) == ["UNSUPPORTED"]
