"""The Python API, against the affine model and pyca/cryptography's types."""

import ctypes
import hashlib
import pickle
import random
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import kleinian
import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import utils
from kleinian import _native, ec, serialization
from kleinian.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from kleinian_builder.toolchain import ROOT
from kleinian_model.curves import CURVES, curve_by_name

K163 = curve_by_name("K-163")
G = K163.generator


def test_the_curves_are_those_of_the_table():
    for curve, model in zip(kleinian.curves(), CURVES, strict=True):
        facts = (curve.name, curve.nist_name, curve.oid, curve.degree, curve.order, curve.cofactor)
        assert facts == (model.name, model.nist, model.oid, model.m, model.order, model.cofactor)
        assert curve.generator == model.generator
        assert pickle.loads(pickle.dumps(curve)) == curve == getattr(ec, model.name.upper())()


def test_the_structures_have_the_layout_of_the_c_headers():
    structures = {
        "kln_point": _native.CPoint,
        "kln_device_info": _native.CDeviceInfo,
        "kln_timing": _native.CTiming,
        "kln_hash": _native.CHash,
    }
    claims = [f"KLN_MAX_FIELD_BYTES == {_native.MAX_FIELD_BYTES}"]
    claims += [f"KLN_{n} == {v}" for n, v in vars(_native).items() if re.match("ERR|METH|ECDH", n)]
    for name, mirror in structures.items():
        claims.append(f"sizeof({name}) == {ctypes.sizeof(mirror)}")
        claims += [
            f"offsetof({name}, {f}) == {getattr(mirror, f).offset}" for f, _ in mirror._fields_
        ]
    source = "#include <kleinian.h>\n" + "".join(f'_Static_assert({c}, "");\n' for c in claims)
    command = ["cc", "-fsyntax-only", "-I", ROOT / "host/include", "-x", "c", "-"]
    subprocess.run(command, input=source, text=True, check=True)


def test_the_prototypes_have_as_many_arguments_as_the_c_headers():
    headers = "".join(path.read_text() for path in (ROOT / "host/include").rglob("*.h"))
    declared = dict(re.findall(r"KLN_API [^(;]*\bkln_(\w+)\(([^)]*)\);", headers))
    for name, (_, *arguments) in _native._PROTOTYPES.items():
        assert len(arguments) == (declared[name] != "void") + declared[name].count(","), name


@pytest.mark.parametrize("backend", kleinian.backends())
def test_group_and_field_operations_agree_with_the_model(backend):
    engine, field = kleinian.software(backend), K163.field
    u, v = (random.Random(seed).getrandbits(163) for seed in (1, 2))
    p = K163.multiply(u, G)
    assert engine.mul("K-163", u) == engine.mul("K-163", u.to_bytes(30), G, "public") == p
    assert engine.double_mul("K-163", 3, None, v, p) == K163.multiply(3 + u * v, G)
    assert engine.add("K-163", p, K163.negate(p)) is None
    assert engine.field_mul("K-163", u, v) == field.mul(u, v)
    assert engine.field_square("K-163", u, 5) == field.square(u, 5)
    assert engine.field_invert("K-163", u) == field.inverse(u)


def test_values_out_of_range_are_refused():
    engine = kleinian.software()
    for k in (-1, 2**168):
        with pytest.raises(kleinian.InputError, match="scalar"):
            engine.mul("K-163", k)
    for x in (-1, 2**163, 2**1000):
        with pytest.raises(kleinian.CoordinateOutOfRange):
            engine.mul("K-163", 1, (x, 1))
    for d in (-1, 0, K163.order, 2**200):
        with pytest.raises(ValueError, match="from 1 to n - 1"):
            ec.derive_private_key(d, ec.SECT163K1())
    with pytest.raises(kleinian.Unsupported):
        kleinian.Curve("K-163\0more")


def test_a_program_for_pyca_cryptography_runs():
    key, peer = (ec.generate_private_key(ec.SECT283K1()) for _ in range(2))
    pem = key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
    key = serialization.load_pem_private_key(pem, password=None, backend=None)
    assert isinstance(key, ec.EllipticCurvePrivateKey) and key.key_size == 283
    assert isinstance(key.curve, ec.SECT283K1) and not isinstance(key.curve, ec.SECT283R1)
    assert key.exchange(ec.ECDH(), peer.public_key()) == peer.exchange(ec.ECDH(), key.public_key())

    public, sha256 = key.public_key(), hashes.SHA256()
    signature = key.sign(b"data", ec.ECDSA(sha256))
    assert signature != key.sign(b"data", ec.ECDSA(sha256))
    assert utils.encode_dss_signature(*utils.decode_dss_signature(signature)) == signature
    public.verify(signature, hashlib.sha256(b"data").digest(), ec.ECDSA(utils.Prehashed(sha256)))
    for bad_signature, data in ((signature, b"other"), (b"junk", b"data")):
        with pytest.raises(InvalidSignature):
            public.verify(bad_signature, data, ec.ECDSA(sha256))

    point = public.public_bytes(Encoding.X962, PublicFormat.CompressedPoint)
    der = public.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    assert ec.EllipticCurvePublicKey.from_encoded_point(ec.SECT283K1(), point) == public
    assert serialization.load_der_public_key(der) == public != peer.public_key()
    assert key.private_numbers().private_key().public_key() == public
    with pytest.raises(ValueError, match="does not belong"):
        ec.EllipticCurvePrivateNumbers(5, public.public_numbers()).private_key()


def test_an_encrypted_key_without_its_password_is_a_type_error_as_in_pyca(openssl, key_pair):
    key_pair()
    locked = openssl("pkcs8 -topk8 -in key.pem -passout pass:sesame")
    with pytest.raises(TypeError):
        serialization.load_pem_private_key(locked, None)
    assert serialization.load_pem_private_key(locked, b"sesame").curve.name == "sect163k1"


def test_no_repr_shows_a_private_key():
    key = ec.derive_private_key(987654321, "K-163")
    assert not any(form in repr([key, key.private_numbers()]) for form in ("987654321", "3ade68b1"))


def test_mqv_follows_sec_1():
    def implicit(static, ephemeral):
        x = K163.multiply(ephemeral, G)[0]
        return ephemeral + (x % 2**82 + 2**82) * static

    a, a_once, b, b_once = (ec.derive_private_key(d, "K-163") for d in (11, 12, 13, 14))
    secret = K163.multiply(2 * implicit(11, 12) * implicit(13, 14), G)[0].to_bytes(21)
    assert a.exchange_mqv(a_once, b.public_key(), b_once.public_key()) == secret
    assert b.exchange_mqv(b_once, a.public_key(), a_once.public_key()) == secret


def test_an_implicit_certificate_gives_the_subjects_keys():
    issuer, request, nonce, digest = 1001, 1002, 1003, hashlib.sha256(b"certificate").digest()
    e = int.from_bytes(digest) >> 256 - 162
    contribution = (e * nonce + issuer) % K163.order
    expected = K163.multiply(e * (request + nonce) + issuer, G)
    points = (ec.derive_private_key(d, "K-163").public_key() for d in (request + nonce, issuer))
    assert ec.ecqv_public_key(*points, digest).point == expected
    key = ec.ecqv_private_key(ec.derive_private_key(request, "K-163"), contribution, digest)
    assert key.public_key().point == expected


def test_threads_share_the_software_engine():
    key, scheme = ec.derive_private_key(77, "K-233"), ec.ECDSA(hashes.SHA256(), True)
    messages = [bytes([i]) for i in range(200)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda message: key.sign(message, scheme), messages))
    assert together == [key.sign(message, scheme) for message in messages]
