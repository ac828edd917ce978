"""A device that computes the wrong point gets no signature released."""

import hashlib

import pytest
from kleinian_testing.spoiled_model import FAULTS, spoiled_core

from . import reference
from .c_api import Api, Refused, pointer, system_hash

D, DIGEST = 0x123456789ABCDEF, hashlib.sha256(b"message").digest()


def test_a_signature_from_the_spoiled_point_would_give_the_key_away(open_api, tmp_path):
    api = open_api("K-163", spoiled_core(tmp_path))
    n, e = api.n, reference.leftmost(DIGEST, 163)
    k = next(reference.nonces(api.model, D, DIGEST, "sha256"))
    api.check(wrong := api.public_key(k))
    good_r, good_s = reference.sign(api.model, D, DIGEST, k)
    bad_r = wrong[0] % n
    bad_s = (e + bad_r * D) * pow(k, -1, n) % n
    assert e * (bad_s - good_s) * pow(good_s * bad_r - bad_s * good_r, -1, n) % n == D


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("nonce", ["deterministic", "hedged", "drawn"])
def test_no_signature_is_released_after_a_fault(open_api, tmp_path, fault, nonce):
    api = open_api("K-163", spoiled_core(tmp_path, fault))
    hash = None if nonce == "drawn" else system_hash("sha256")
    with pytest.raises(Refused, match="FAULT"):  # `call` asserts that nothing was written
        if nonce == "deterministic":
            api.sign(D, DIGEST, hash)
        else:
            api.sign_randomized(D, DIGEST, hash, pointer("system_random"))


def test_the_device_signs_again_after_a_passing_fault(open_api, tmp_path):
    api, hash = open_api("K-163", spoiled_core(tmp_path, "one flip")), system_hash("sha256")
    with pytest.raises(Refused, match="FAULT"):
        api.sign(D, DIGEST, hash)
    assert api.sign(D, DIGEST, hash) == Api("K-163").sign(D, DIGEST, hash)


@pytest.mark.parametrize("target", ["K-163 fast", "B-163 small"])
def test_a_sound_device_passes_the_check_with_the_extreme_nonces(api):
    for k in 1, 2, api.n - 1:
        expected = api.signature(*reference.sign(api.model, D, DIGEST, k))
        assert api.sign_with_nonce(D, DIGEST, k) == expected
