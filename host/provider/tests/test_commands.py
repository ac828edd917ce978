"""The provider in software, under the `openssl` program."""

import hashlib
import re
import subprocess

import pytest
from asn1crypto import algos, core
from kleinian_builder.toolchain import ROOT
from kleinian_model.curves import CURVES, curve_by_name

from .command import LIBCRYPTO, MODULE, compile_c
from .scenarios import EVERYDAY_WORK, everyday_commands, handshake

K283 = curve_by_name("K-283")


@pytest.mark.parametrize("curve", [curve.name for curve in CURVES])
def test_everyday_commands_go_through_the_provider(ours, plain, curve):
    everyday_commands(ours, plain, curve)
    assert ours.work() == [f"{operation} {curve}" for operation in EVERYDAY_WORK]


@pytest.mark.parametrize("curve", ["P-256", "secp384r1", "sect131r1"])
def test_other_curves_go_on_working(ours, plain, curve):
    everyday_commands(ours, plain, curve)
    assert ours.work() == []


@pytest.mark.parametrize("algorithm", ["RSA -pkeyopt bits:1024", "ED25519"])
def test_other_algorithms_go_on_working(ours, plain, algorithm):
    ours(f"genpkey -algorithm {algorithm} -out a.key")
    ours("req -x509 -new -key a.key -subj /CN=localhost -out a.crt")
    plain("verify -check_ss_sig -CAfile a.crt a.crt")


@pytest.mark.parametrize(
    ("group", "version"), [("P-256", "-tls1_2"), ("P-256", "-tls1_3"), ("X25519", "-tls1_3")]
)
def test_a_p256_handshake_works_with_the_provider_at_both_ends(ours, group, version):
    handshake(ours, ours, "P-256", group, version)
    assert ours.work() == []


def test_a_client_with_the_provider_checks_the_server_on_k283(ours, plain):
    assert "ECDHE-ECDSA" in handshake(plain, ours, "sect283k1", "sect283k1")
    assert set(ours.work()) >= {f"{step} sect283k1" for step in ("keygen", "ecdh", "verify")}


def test_command_line_options_can_take_the_place_of_a_configuration(plain):
    plain.variables |= {"KLEINIAN_LOG": "log", "OPENSSL_MODULES": str(MODULE.parent)}
    plain.keygen("a", "K-283", "-provider kleinian -provider default -propquery ?provider=kleinian")
    assert plain.work() == ["keygen sect283k1"]


def test_the_module_exports_its_entry_point_alone():
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", MODULE], text=True)
    assert symbols.split() == ["OSSL_provider_init"]


@pytest.mark.parametrize(
    "options",
    ["", "-pkeyopt ec_param_enc:explicit", "-outform DER"],
)
def test_a_key_is_saved_as_the_default_provider_saves_it(ours, plain, options):
    ours.keygen("a", "K-283", options)
    plain.keygen("b", "K-283", options)
    assert [len(ours.read(f"a.{kind}")) for kind in ("key", "pub")] == [
        len(plain.read(f"b.{kind}")) for kind in ("key", "pub")
    ]
    assert ours.derive("a", "b") == plain.derive("b", "a")
    assert ours.work() == ["keygen sect283k1", "ecdh sect283k1"]


def test_parameter_files_and_encrypted_or_traditional_keys_work(ours, plain):
    ours("genpkey -genparam -algorithm EC -pkeyopt group:B-163 -out parameters")
    ours("genpkey -paramfile parameters -aes128 -pass pass:word -out locked.key")
    plain("ec -in locked.key -passin pass:word -no_public -out a.key")
    plain("pkey -in a.key -pubout -out a.pub")
    for key in "a.key", "locked.key -passin pass:word":
        ours(f"dgst -sha256 -sign {key} -out sig message")
        plain("dgst -sha256 -verify a.pub -signature sig message")
    assert (
        ours.work() == ["sign sect163r2"] * 2
    )  # the provider that read a template generates from it


def test_ecparam_generates_through_the_provider(ours, plain):
    ours("ecparam -name sect283k1 -genkey -conv_form compressed -out a.key")
    plain("pkey -in a.key -check -noout")
    # ecparam gets its parameters by generating a key, and then generates the one that it writes.
    assert ours.work() == ["keygen sect283k1"] * 2


@pytest.mark.parametrize("ukm", ["", "-pkeyopt hexkdf-ukm:0102"])
def test_the_x963_key_derivation_is_applied(ours, plain, ukm):
    plain.keygen("a", "K-283")
    options = f"-pkeyopt kdf-type:X963KDF -pkeyopt kdf-digest:sha256 -pkeyopt kdf-outlen:32 {ukm}"
    material = plain.derive("a", "a") + b"\0\0\0\1" + (b"\1\2" if ukm else b"")
    assert ours.derive("a", "a", options) == hashlib.sha256(material).digest()
    assert ours.work() == ["ecdh sect283k1"]


def test_cms_encrypts_and_decrypts(ours, plain):
    plain.keygen("a", "K-283")
    plain("req -x509 -new -key a.key -subj /CN=a -out a.crt")
    for sender, reader in (ours, plain), (plain, ours):
        sender("cms -encrypt -binary -aes128 -in message -out sealed a.crt")
        assert reader("cms -decrypt -in sealed -inkey a.key -recip a.crt") == "a message\n"
        assert "ecdh sect283k1" in ours.work()


def write_keys(openssl, name, curve, d=None, point=None):
    """Writes values that OpenSSL would not generate. `d` and `point` are bytes as they stand."""
    oid = core.ObjectIdentifier(curve.oid).dump()
    if d:
        body = core.Integer(1).dump() + core.OctetString(d).dump()
        body += core.ObjectIdentifier(curve.oid, explicit=0).dump()
        openssl.write(f"{name}.key", core.Sequence(contents=body).dump())
    if point:
        algorithm = core.Sequence(contents=core.ObjectIdentifier("1.2.840.10045.2.1").dump() + oid)
        body = algorithm.dump() + core.OctetBitString(point).dump()
        openssl.write(f"{name}.pub", core.Sequence(contents=body).dump())


def sec1(point):
    return b"\4" + b"".join(value.to_bytes(36) for value in point)


def test_rfc6979_nonces_are_offered_and_the_default_is_randomized(ours):
    # RFC 6979, A.2.10: K-283 with SHA-256, on "sample".
    d = "006A0777356E87B89BA1ED3A3D845357BE332173C8F7A65BDC7DB4FAB3C4CC79ACC8194E"
    r = 0x19E90AA3DE5FB20AED22879F92C6FED278D9C9B9293CC5E94922CD952C9DBF20DF1753A
    s = 0x135AA7443B6A25D11BB64AC482E04D47902D017752882BD72527114F46CF8BB56C5A8C3
    write_keys(ours, "a", K283, d=bytes.fromhex(d))
    ours.write("message", b"sample")
    signatures = []
    for options in "-sigopt nonce-type:1", "", "":
        ours(f"dgst -sha256 -sign a.key {options} -out sig message")
        signatures.append(ours.read("sig"))
    assert algos.DSASignature.load(signatures[0]).native == {"r": r, "s": s}
    assert len(set(signatures)) == 3
    assert "nonce type" in ours.fails("dgst -sha256 -sign a.key -sigopt nonce-type:2 message")


def test_wrong_and_malformed_signatures_are_refused(ours, plain):
    plain.keygen("a", "K-283")
    plain("dgst -sha256 -sign a.key -out sig message")
    good = plain.read("sig")
    r, s = algos.DSASignature.load(good).native.values()
    pairs = [(r, s ^ 1), (r, s + K283.order), (r, -s), (0, 0), (r + 2**288, s)]
    for bad in [
        *(algos.DSASignature({"r": r, "s": s}).dump() for r, s in pairs),
        good[:-1],
        good[:1] + b"\x81" + good[1:],
    ]:
        ours.write("sig", bad)
        ours.fails("dgst -sha256 -verify a.pub -signature sig message")


@pytest.mark.parametrize(
    "point",
    [
        sec1(K283.add(K283.generator, K283.lift(0))),
        sec1(K283.lift(0)),
        b"\2" + bytes(36),
    ],
    ids=["order 2n", "x = 0", "x = 0 compressed"],
)
def test_a_public_key_outside_the_subgroup_is_refused(ours, point):
    write_keys(ours, "a", K283, d=b"\7", point=point)
    ours.write("sig", algos.DSASignature({"r": 1, "s": 1}).dump())
    assert "subgroup" in ours.fails("dgst -sha256 -verify a.pub -signature sig message")
    ours.fails("pkeyutl -derive -inkey a.key -peerkey a.pub")


def test_a_coordinate_of_one_bit_too_many_is_refused(ours):
    x, y = K283.generator
    write_keys(ours, "a", K283, d=b"\7", point=sec1((x ^ K283.field.modulus, y)))
    ours.fails("pkeyutl -derive -inkey a.key -peerkey a.pub")


def test_short_keys_are_read_and_a_secret_keeps_its_leading_zero(ours):
    k = next(k for k in range(2, 99) if K283.multiply(k, K283.generator)[0] < 1 << 280)
    point = K283.multiply(k, K283.generator)
    for d, peer in (k, K283.generator), (1, point):
        write_keys(ours, "a", K283, d=d.to_bytes(35), point=sec1(peer))
        assert ours.derive("a", "a") == point[0].to_bytes(36)
    assert ours.work() == ["ecdh sect283k1"] * 2


def test_a_private_key_out_of_range_is_refused(ours):
    write_keys(ours, "a", K283, d=(K283.order + 1).to_bytes(36))
    assert "out of range" in ours.fails("dgst -sha256 -sign a.key message")


def test_explicit_parameters_of_no_known_curve_are_refused(ours, plain):
    plain.keygen("a", "K-283", "-pkeyopt ec_param_enc:explicit")
    plain("ec -in a.key -no_public -outform DER -out a.der")
    other_generator = sec1(K283.multiply(2, K283.generator))
    plain.write("b.key", plain.read("a.der").replace(sec1(K283.generator), other_generator))
    plain("dgst -sha256 -sign b.key -out sig message")
    assert "no known curve" in ours.fails("dgst -sha256 -sign b.key -out sig message")


def test_a_log_that_cannot_be_written_is_an_error(plain):
    ours = plain.with_provider(KLEINIAN_LOG="absent/log")
    assert "absent/log" in ours.fails("genpkey -algorithm EC -pkeyopt group:K-283")


def test_the_limits_say_how_to_make_an_sm2_key(ours, plain):
    limits = (ROOT / "docs/using/provider.md").read_text().partition("## Limits")[2]
    failing, working = re.findall("`(genpkey [^`]*SM2)`", limits)
    assert "Error writing key" in ours.fails(failing)
    assert "ASN1 OID: SM2" in plain("pkey -text -check", ours(working))


def test_a_number_is_read_at_the_length_that_openssl_returns(tmp_path):
    options = ["-ffunction-sections", "-fdata-sections"]
    options += ["-Wl,--gc-sections", ROOT / "build/host/libkleinian.a", *LIBCRYPTO]
    subprocess.run([compile_c("short_number.c", tmp_path / "program", *options)], check=True)
