"""Inputs behind public bug reports about binary curves. The affine model gives the answers."""

import hashlib
from pathlib import Path

import kleinian
import pytest
from asn1crypto import algos
from kleinian import ec, keyfile
from kleinian.serialization import load_public_key
from kleinian_model.curves import curve_by_name

K163 = curve_by_name("K-163")


@pytest.fixture(params=["soft", "sim"])
def device(request):
    return f"--device={request.param}"


def sec1(curve, point):
    return b"\4" + b"".join(value.to_bytes(curve.field.byte_length) for value in point)


def write_public(name, curve, encoding):
    Path(name).write_bytes(keyfile.write_public(kleinian.Curve(curve.name), encoding))


def write_private(name, curve, private):
    oid = keyfile._named(kleinian.Curve(curve.name))
    key = keyfile.asn1.ECPrivateKey({"version": 1, "private": private, "parameters": oid})
    Path(name).write_bytes(key.dump())


def multiple_with(curve, wanted):
    """The first multiple of the generator that `wanted` takes, and its factor."""
    k, point = 1, curve.generator
    while k == 1 or not wanted(point):
        k, point = k + 1, curve.add(point, curve.generator)
    return k, point


def bad_points(curve):
    g, two_torsion, size = curve.generator, curve.lift(0), curve.field.byte_length
    outside = curve.add(g, two_torsion)
    points = [
        (sec1(curve, outside), kleinian.PointNotInSubgroup, "subgroup"),
        (b"\2" + outside[0].to_bytes(size), kleinian.PointNotInSubgroup, "subgroup"),
        (sec1(curve, two_torsion), kleinian.PointNotInSubgroup, "subgroup"),
        (b"\2" + bytes(size), kleinian.InvalidPoint, "point"),
        (b"\3" + bytes(size), kleinian.InvalidPoint, "point"),
        (b"\6" + sec1(curve, two_torsion)[1:], kleinian.InvalidPoint, "point"),
        (b"\7" + sec1(curve, two_torsion)[1:], kleinian.InvalidPoint, "point"),
        (sec1(curve, (g[0] ^ curve.field.modulus, g[1])), kleinian.CoordinateOutOfRange, "range"),
        (sec1(curve, (g[0], g[1] ^ curve.field.modulus)), kleinian.CoordinateOutOfRange, "range"),
        (sec1(curve, (g[0], g[1] ^ 1)), kleinian.PointNotOnCurve, "not on the curve"),
        (b"\0", kleinian.InvalidPoint, "infinity"),
        (sec1(curve, g)[:-1], kleinian.InvalidPoint, "length"),
    ]
    if curve.cofactor == 4:
        order_4n = curve.add(g, (1, 0))
        points.append((sec1(curve, order_4n), kleinian.PointNotInSubgroup, "subgroup"))
    return points


@pytest.mark.parametrize(
    ("name", "device"), [("K-163", "soft"), ("K-233", "soft"), ("B-283", "soft"), ("K-163", "sim")]
)
def test_a_bad_point_is_refused_on_every_path(cli, name, device):
    curve = curve_by_name(name)
    write_private("key", curve, b"\7")
    cli("sign --key key -o signature key")
    engine = kleinian.simulator(name) if device == "sim" else kleinian.software()
    for encoding, exception, cause in bad_points(curve):
        write_public("peer", curve, encoding)
        with pytest.raises(exception):
            engine.mul(name, 5, encoding)
        with pytest.raises(exception):
            load_public_key(Path("peer").read_bytes(), engine=engine)
        for command in (
            f"mul --curve {name} --point {encoding.hex()} 5",
            "ecdh --key key --peer peer",
            "ecdh --key key --peer peer --cofactor",
            "verify --key peer --signature signature key",
        ):
            run = cli(command, "--device", device, status=1)
            assert cause in run.error and not run.data


def test_leading_zeros_stay_in_coordinates_and_secrets(cli, device):
    k, point = multiple_with(K163, lambda point: point[0] < 2**152)
    write_private("key", K163, k.to_bytes(21))
    write_private("one", K163, b"\1")
    write_public("peer", K163, sec1(K163, point))
    assert cli("ecdh --key key --peer one", device).text == f"{point[0]:042x}"
    assert cli("ecdh --key one --peer peer", device).text == f"{point[0]:042x}"
    assert cli(f"mul --curve K-163 --json {k:x}", device).json[0]["x"] == f"{point[0]:042x}"


def test_a_short_private_key_is_read_and_written_at_full_width(cli, openssl, device):
    d = 2**159 + 12345
    for stored in (d.to_bytes(20), d.to_bytes(21), d.to_bytes(22)):
        write_private("key", K163, stored)
        public = cli("pubkey --key key --format raw", device).data
        assert public == sec1(K163, K163.multiply(d, K163.generator))
        assert b"\4\x15" + d.to_bytes(21) in cli("convert --key key --format der").data
        assert cli("convert --key key --format raw").data == d.to_bytes(21)


@pytest.mark.parametrize(("name", "width"), [("sect233k1", 29), ("sect409k1", 51)])
def test_raw_signatures_have_the_width_of_n_and_both_widths_are_read(cli, key_pair, name, width):
    key_pair("key", name)
    numbers = algos.DSASignature.load(cli("sign --key key.pem key.pub").data).native.values()
    at_n, at_field = (b"".join(n.to_bytes(size) for n in numbers) for size in (width, width + 1))
    assert cli("sign --key key.pem --signature-format raw key.pub").data == at_n
    for format, data in [("raw", at_n), ("raw", at_field), ("hex", at_n.hex(":").encode())]:
        cli(f"verify --key key.pub --signature - --signature-format {format} key.pub", stdin=data)


def test_the_leftmost_bits_of_a_long_digest_are_signed(cli):
    curve, d = curve_by_name("B-233"), 0xC0FFEE
    write_private("key", curve, d.to_bytes(30))
    r, s = algos.DSASignature.load(cli("sign --key key -", stdin=b"battery").data).native.values()
    e = int.from_bytes(hashlib.sha256(b"battery").digest()) >> 256 - 233
    nonce = (e + r * d) * pow(s, -1, curve.order) % curve.order
    assert curve.multiply(nonce, curve.generator)[0] % curve.order == r


def test_plain_cofactor_and_whole_point_secrets(cli, device):
    write_private("key", K163, b"\5")
    write_public("peer", K163, sec1(K163, K163.multiply(7, K163.generator)))
    plain, doubled = (sec1(K163, K163.multiply(k, K163.generator)) for k in (35, 70))
    command = f"ecdh --key key --peer peer {device}"
    assert cli(command).text == plain[1:22].hex()
    assert cli(command, "--cofactor").text == doubled[1:22].hex()
    assert cli(command, "--whole-point").text == plain[1:].hex()


def test_little_endian_keys_padded_to_24_bytes(cli):
    curve, d = curve_by_name("B-163"), 2**160 + 99

    def padded(*numbers):
        return b"".join(number.to_bytes(24, "little") for number in numbers)

    public, peer, secret = (curve.multiply(k, curve.generator) for k in (d, 3, 3 * d))
    Path("key").write_bytes(padded(d))
    Path("peer").write_bytes(padded(*peer))
    raw = "--curve B-163 --key key --key-format raw"
    flags = f"{raw} --little-endian --pad 24"
    assert cli(f"pubkey {flags} --format raw").data == padded(*public)
    assert cli(f"convert {flags} --format raw").data == padded(d)
    assert cli(f"ecdh {flags} --peer peer --whole-point").text == padded(*secret).hex()
    assert "out of range" in cli(f"pubkey {raw}", status=1).error
    fresh = cli("keygen --curve B-163 --format raw --little-endian --pad 24").data
    assert len(fresh) == 24 and 0 < int.from_bytes(fresh, "little") < curve.order

    key = ec.EllipticCurvePrivateKey.from_raw_bytes("B-163", padded(d), "little")
    assert key.public_key().public_bytes_raw("little", 24) == padded(*public)
    assert ec.EllipticCurvePublicKey.from_raw_bytes("B-163", padded(*peer), "little").point == peer


@pytest.mark.parametrize(
    ("name", "size", "device"), [("K-163", 22, "soft"), ("K-283", 37, "soft"), ("K-163", 22, "sim")]
)
def test_compressed_points_are_read_and_written(cli, name, size, device):
    curve = curve_by_name(name)
    for bit in (0, 1):
        k, point = multiple_with(curve, lambda p, bit=bit: curve.field.div(p[1], p[0]) & 1 == bit)
        compressed = bytes([2 + bit]) + point[0].to_bytes(size - 1)
        write_private("key", curve, bytes([k]))
        assert (
            cli(f"pubkey --key key --format raw --compressed --device {device}").data == compressed
        )
        mul = f"mul --curve {name} --device {device}"
        assert cli(f"{mul} --compressed {k:x}").text == compressed.hex()
        assert cli(f"{mul} --point {compressed.hex()} 1").text == sec1(curve, point).hex()


def test_a_scalar_with_many_leading_zeros_takes_the_same_cycles(cli):
    batch = f"1\nffff\n{K163.order - 1:x}\n{2**100:x}\n".encode()
    results = cli("mul --curve K-163 --device sim --json --batch -", stdin=batch).json
    assert len(results) == 4
    assert len({(result["engine_cycles"], result["latency_cycles"]) for result in results}) == 1
