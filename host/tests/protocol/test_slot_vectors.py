"""The public vectors through the commands of a core's key unit: all of them on three curves, and a
sample on K-163."""

import hashlib

import pytest
from asn1crypto import algos
from kleinian_testing import vector_files

from .c_api import COFACTOR, HALF_FIELD
from .slot_api import ECMQV, EPHEMERAL, Slots
from .test_vectors import digest, number, point, rfc6979_keys

CURVES = ["K-163", "K-283", "B-233"]
pytestmark = pytest.mark.parametrize(
    ("curve", "step"), [("K-163", 9), *(pytest.param(c, 1, marks=pytest.mark.slow) for c in CURVES)]
)


@pytest.fixture
def target(curve):
    return f"{curve} {'small' if curve == 'K-283' else 'fast'} keys=4"


def test_rfc6979_comes_out_bit_for_bit(api, curve, step):
    private, public, cases = vector_files.rfc6979(curve)
    d, q = rfc6979_keys(api, private, public)
    key = Slots(api).load(0, d)
    assert key.point == q

    def read(case):
        name = case.get("DigestSign") or case["DigestVerify"]
        pair = algos.DSASignature.load(bytes.fromhex(case["Output"])).native
        hashed = hashlib.new(name, case["Input"].strip('"').encode()).digest()
        return hashed, api.signature(pair["r"], pair["s"])

    signing = [read(case) for case in cases if case.get("DigestSign") == "SHA256"]
    verifying = [case for case in cases if "DigestVerify" in case]
    assert (len(signing), len(verifying)) == (2, 20)
    for hashed, signature in signing:
        assert Slots(api).sign(key, hashed) == signature
    for case in verifying[::step]:
        hashed, signature = read(case)
        assert api.verifies(signature, q, hashed) == ("Result" not in case)


def test_signature_verification(api, curve, step):
    cases = vector_files.cavp("SigVer.rsp", curve)
    assert len(cases) == 75
    verdicts = set()
    for case in cases[::step]:
        signature = api.key(number(case, "R")) + api.key(number(case, "S"))
        verdicts.add(valid := case["Result"].startswith("P"))
        assert api.verifies(signature, point(case, "Q"), digest(case)) == valid
    assert verdicts == {True, False}


def test_cofactor_ecdh(api, curve, step):
    cases = vector_files.cavp("KAS_ECC_CDH_PrimitiveTest.txt", curve)
    assert len(cases) == 25
    for case in cases[::step]:
        key = Slots(api).load(1, bytes.fromhex(case["dIUT"]))
        assert key.point == point(case, "QIUT")
        assert Slots(api).ecdh(key, point(case, "QCAVS"), COFACTOR).hex() == case["ZIUT"]


@pytest.mark.parametrize("scheme", ["FullMQV", "OnePassMQV"])
def test_mqv_from_both_sides(api, curve, step, scheme):
    case, slots = vector_files.key_agreement_example(scheme, curve), Slots(api)
    names = {"U": "eU", "V": "eV" if scheme == "FullMQV" else "sV"}
    for own, peer in "UV", "VU":
        static = ephemeral = slots.load(2, number(case, f"ds{own}"), ECMQV)
        if names[own] != "sV":
            ephemeral = slots.load(3, number(case, f"d{names[own]}"), EPHEMERAL)
        assert ephemeral.point == point(case, f"Q{names[own]}_")
        theirs = point(case, f"Qs{peer}_"), point(case, f"Q{names[peer]}_")
        assert slots.ecmqv(static, ephemeral, *theirs, flags=HALF_FIELD) == bytes.fromhex(case["Z"])
