"""The kinds of input behind public bug reports about binary curves."""

import hashlib
from ctypes import c_char_p, c_size_t

import pytest
from kleinian_model.curves import CURVES

from . import reference
from .c_api import (
    BIG_ENDIAN,
    COFACTOR,
    LITTLE_ENDIAN,
    WHOLE_POINT,
    Api,
    Buffer,
    Point,
    Refused,
    call,
    coordinates,
    system_hash,
)

DIGEST = hashlib.sha256(b"message").digest()
every_curve = pytest.mark.parametrize("target", [curve.name for curve in CURVES] + ["K-163 fast"])


def from_raw(api, raw, order):
    out = Point()
    call("public_key_from_raw", api.curve, out, c_char_p(raw), c_size_t(len(raw) // 2), order)
    return coordinates(out)


def assert_refused_everywhere(api, bad, reason):
    g = api.model.generator
    for use in [
        lambda: api.check(bad),
        lambda: api.check_pair(1, bad),
        lambda: api.ecdh(7, bad),
        lambda: api.ecdh(7, bad, COFACTOR),
        lambda: api.verify(api.signature(1, 1), bad, DIGEST),
        lambda: api.ecmqv(7, 1, bad, g, g),
        lambda: api.ecmqv(7, 1, g, bad, g),
        lambda: api.ecmqv(7, 1, g, g, bad),
        lambda: api.ecqv_public_key(bad, g, DIGEST),
        lambda: api.ecqv_public_key(g, bad, DIGEST),
    ]:
        with pytest.raises(Refused, match=reason):
            use()
    if bad:
        raw = api.key(bad[0]) + api.key(bad[1])
        with pytest.raises(Refused, match=reason):
            api.decode(b"\4" + raw)
        with pytest.raises(Refused, match=reason):
            from_raw(api, raw, BIG_ENDIAN)


@every_curve
def test_a_point_outside_the_subgroup_has_its_own_error(api):
    assert_refused_everywhere(api, reference.outside_subgroup(api.model), "SUBGROUP")


@every_curve
def test_the_point_with_x_zero_is_refused_in_every_encoding(api):
    x, y = api.model.lift(0)
    assert_refused_everywhere(api, (x, y), "SUBGROUP")
    for form in 2, 3, 6, 7:
        with pytest.raises(Refused, match="SUBGROUP|POINT_FORMAT"):
            api.decode(bytes([form]) + api.key(x) + (api.key(y) if form > 4 else b""))


@every_curve
def test_a_coordinate_of_one_bit_too_many_is_not_reduced(api):
    x, y = api.model.generator
    modulus = api.model.field.modulus
    assert_refused_everywhere(api, (x ^ modulus, y), "RANGE")
    assert_refused_everywhere(api, (x, y ^ modulus), "RANGE")


@every_curve
def test_points_off_the_curve_and_at_infinity_are_refused(api):
    x, y = api.model.generator
    assert_refused_everywhere(api, (x, y ^ 1), "OFF_CURVE")
    assert_refused_everywhere(api, (), "INFINITY")


@every_curve
def test_a_leading_zero_byte_is_accepted_in_a_point_and_kept_in_a_secret(api):
    k, point = reference.first_multiple(api.model, lambda p: api.key(p[0])[0] == 0)
    assert api.decode(b"\4" + api.key(point[0]) + api.key(point[1])) == point
    assert api.ecdh(k, api.model.generator) == api.ecdh(1, point) == api.key(point[0])


@every_curve
def test_a_private_key_is_read_at_any_width_and_written_at_that_of_n(api):
    d = 1 << 8 * api.order_bytes - 9
    q = api.public_key(d)
    for width in api.order_bytes - 1, api.order_bytes, 72:
        assert api.public_key(d.to_bytes(width)) == q
        call("private_key_from_raw", api.curve, out := Buffer(), d.to_bytes(width), BIG_ENDIAN)
        assert out.value() == d.to_bytes(api.order_bytes)


@every_curve
def test_a_private_key_out_of_range_is_refused(api):
    g = api.model.generator
    beyond_width = (b"\1" + bytes(api.order_bytes - 1) + b"\1")[-72:] if api.model.m < 571 else b""
    for d in 0, api.n, api.n + 1, b"", b"\xff" * 72, bytes(72) + b"\1", beyond_width:
        with pytest.raises(Refused, match="^KEY$"):
            api.ecdh(d, g)
        with pytest.raises(Refused, match="^KEY$"):
            api.sign(d, DIGEST, system_hash("sha256"))


@pytest.mark.parametrize(("target", "width"), [("K-233", 29), ("K-409", 51)])
def test_a_signature_is_written_at_the_width_of_n_and_read_at_the_fields_too(api, width):
    signature, q = api.sign(7, DIGEST, system_hash("sha256")), api.public_key(7)
    r, s = signature[:width], signature[width:]
    assert len(s) == width == api.field_bytes - 1
    api.verify(r + s, q, DIGEST)
    api.verify(b"\0" + r + b"\0" + s, q, DIGEST)
    for bad in b"\1" + r + b"\0" + s, r + b"\0" + s, r + s[1:], b"":
        with pytest.raises(Refused, match="SIGNATURE_FORMAT"):
            api.verify(bad, q, DIGEST)


@every_curve
def test_r_and_s_out_of_range_are_malformed(api):
    for r, s in (0, 1), (1, 0), (api.n, 1), (1, api.n):
        with pytest.raises(Refused, match="SIGNATURE_FORMAT"):
            api.verify(api.signature(r, s), api.model.generator, DIGEST)


def test_only_the_leftmost_bits_of_a_long_digest_count():
    api = Api("B-233")
    signature, q = api.sign_with_nonce(7, DIGEST, 12345), api.public_key(7)
    assert signature == api.signature(*reference.sign(api.model, 7, DIGEST, 12345))
    for bit, counts in (22, False), (23, True):
        changed = (int.from_bytes(DIGEST) ^ 1 << bit).to_bytes(32)
        assert api.verifies(signature, q, changed) != counts


@every_curve
def test_plain_cofactor_and_whole_point_secrets_are_all_offered(api):
    curve = api.model
    peer = curve.multiply(5, curve.generator)
    for flags, k in (0, 7), (COFACTOR, 7 * curve.cofactor):
        x, y = curve.multiply(k, peer)
        assert api.ecdh(7, peer, flags) == api.key(x)
        assert api.ecdh(7, peer, flags | WHOLE_POINT) == api.key(x) + api.key(y)
    with pytest.raises(Refused, match="ARGUMENT"):
        api.ecdh(7, peer, 4)


def test_little_endian_keys_padded_to_24_bytes_are_read_and_written():
    api = Api("B-163")
    d, (x, y) = api.n - 2, api.public_key(api.n - 2)
    raw_d, raw_q = d.to_bytes(24, "little"), x.to_bytes(24, "little") + y.to_bytes(24, "little")

    call("private_key_from_raw", api.curve, out := Buffer(), raw_d, LITTLE_ENDIAN)
    assert out.value() == api.key(d)
    assert from_raw(api, raw_q, LITTLE_ENDIAN) == (x, y)

    out = Buffer(24)
    call("private_key_to_raw", api.curve, out.data, out.length, api.key(d), LITTLE_ENDIAN)
    assert out.value() == raw_d
    call("public_key_to_raw", api.curve, out.data, out.length, (x, y), LITTLE_ENDIAN)
    assert out.data.raw[:49] == raw_q + b"\xa5"

    with pytest.raises(Refused, match="^KEY$"):
        call("private_key_from_raw", api.curve, Buffer(), raw_d, BIG_ENDIAN)
    with pytest.raises(Refused, match="RANGE"):
        from_raw(api, raw_q[:23] + b"\1" + raw_q[24:], LITTLE_ENDIAN)
    with pytest.raises(Refused, match="BUFFER"):
        call("public_key_to_raw", api.curve, out.data, c_size_t(20), (x, y), LITTLE_ENDIAN)


@pytest.mark.parametrize(("target", "size"), [("K-163", 22), ("K-283", 37), ("K-163 fast", 22)])
def test_compressed_points_are_read_and_written(api, size):
    x = api.model.generator[0]
    for bit in 0, 1:
        sec1 = bytes([2 + bit]) + x.to_bytes(size - 1)
        assert api.decode(sec1) == api.model.lift(x, bit)
        assert api.encode(api.model.lift(x, bit), True) == sec1


@every_curve
def test_a_nonce_with_many_leading_zeros_signs_correctly(api):
    """That it takes the same time is shown in test_constant_time.py."""
    for k in 1, 2**20:
        expected = api.signature(*reference.sign(api.model, 7, DIGEST, k))
        assert api.sign_with_nonce(7, DIGEST, k) == expected
