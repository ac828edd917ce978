"""Every binary-curve case of the public vectors in software, and a sample on simulated cores."""

import hashlib

import pytest
from asn1crypto import algos, keys, pem
from kleinian_testing import vector_files

from .c_api import COFACTOR, HALF_FIELD, Refused, system_hash

SOFTWARE = [f"{kind}-{m}" for kind in "KB" for m in (163, 233, 283, 409, 571)]
SLOW_CORES = ["K-163 paper", "K-163 small", "K-283 fast"]
pytestmark = pytest.mark.parametrize(
    "target",
    [*SOFTWARE, "K-163 fast", *(pytest.param(core, marks=pytest.mark.slow) for core in SLOW_CORES)],
)


def sample(target, cases, expected):
    assert len(cases) == expected
    return cases[:: max(1, expected // 7)] if " " in target else cases


def cavp(target, name, expected):
    return sample(target, vector_files.cavp(name, target.split()[0]), expected)


def number(case, name):
    return int(case[name], 16)


def point(case, name):
    return number(case, f"{name}x"), number(case, f"{name}y")


def digest(case):
    return hashlib.new(case["hash"], bytes.fromhex(case["Msg"])).digest()


def test_key_pairs(api, target):
    for case in cavp(target, "KeyPair.rsp", 10):
        assert api.public_key(number(case, "d")) == point(case, "Q")


def test_public_key_validation(api, target):
    for case in cavp(target, "PKV.rsp", 12):
        if case["Result"].startswith("P"):
            api.check(point(case, "Q"))
        else:
            reason = "RANGE" if "out of range" in case["Result"] else "OFF_CURVE"
            with pytest.raises(Refused, match=reason):
                api.check(point(case, "Q"))


def test_signature_generation(api, target):
    for case in cavp(target, "SigGen.txt", 75):
        signature = api.sign_with_nonce(number(case, "d"), digest(case), number(case, "k"))
        assert signature == api.signature(number(case, "R"), number(case, "S"))


def test_signature_verification(api, target):
    for case in cavp(target, "SigVer.rsp", 75):
        signature = api.key(number(case, "R")) + api.key(number(case, "S"))
        valid = case["Result"].startswith("P")
        assert api.verifies(signature, point(case, "Q"), digest(case)) == valid


def test_cofactor_ecdh(api, target):
    for case in cavp(target, "KAS_ECC_CDH_PrimitiveTest.txt", 25):
        d = bytes.fromhex(case["dIUT"])
        assert api.public_key(d) == point(case, "QIUT")
        assert api.ecdh(d, point(case, "QCAVS"), COFACTOR).hex() == case["ZIUT"]


def rfc6979_keys(api, private, public):
    inner = keys.PrivateKeyInfo.load(pem.unarmor(private)[2])["private_key"].parsed
    encoded = keys.PublicKeyInfo.load(pem.unarmor(public)[2])["public_key"].native
    return inner["private_key"].native, api.decode(encoded)


def test_rfc6979(api, target):
    private, public, cases = vector_files.rfc6979(target.split()[0])
    d, q = rfc6979_keys(api, private, public)
    for case in sample(target, cases, 30):
        name = case.get("DigestSign") or case["DigestVerify"]
        hashed = hashlib.new(name, case["Input"].strip('"').encode()).digest()
        pair = algos.DSASignature.load(bytes.fromhex(case["Output"])).native
        signature = api.signature(pair["r"], pair["s"])
        if "DigestSign" in case:
            assert api.sign(d, hashed, system_hash(name)) == signature
        else:
            assert api.verifies(signature, q, hashed) == ("Result" not in case)


@pytest.mark.parametrize("scheme", ["FullMQV", "OnePassMQV"])
def test_mqv_from_both_sides(api, target, scheme):
    case = vector_files.key_agreement_example(scheme, target.split()[0])
    ephemeral = {"U": "eU", "V": "eV" if scheme == "FullMQV" else "sV"}
    for own, peer in "UV", "VU":
        secret = api.ecmqv(
            number(case, f"ds{own}"),
            number(case, f"d{ephemeral[own]}"),
            point(case, f"Q{ephemeral[own]}_"),
            point(case, f"Qs{peer}_"),
            point(case, f"Q{ephemeral[peer]}_"),
            flags=HALF_FIELD,
        )
        assert secret == bytes.fromhex(case["Z"])
