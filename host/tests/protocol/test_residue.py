"""What the protocols leave on the stack."""

import os

import pytest
from kleinian_model.curves import curve_by_name
from kleinian_testing.zigbee_cases import both_suites, case

from . import reference
from .programs import HERE, ROOT, build, output

PIECE = 7  # bytes: short enough to lie within a limb, and too long to turn up by chance


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build("cc", tmp_path_factory.mktemp("residue") / "program", HERE / "residue.c")


def left_behind(program, task, known, **secrets):
    own, peer = known.own, known.peer
    values = known.ca_public, own.certificate, own.private, own.ephemeral_private
    values += peer.certificate, peer.ephemeral_public, peer.mac
    # Binding a symbol on first use would save the vector registers, whatever they hold.
    settings = {"LD_LIBRARY_PATH": str(ROOT / ".tools/hdl/lib"), "LD_BIND_NOW": "1"}
    stack = bytes.fromhex(output(program, task, *map(bytes.hex, values), env=os.environ | settings))
    return {
        name
        for name, secret in secrets.items()
        for order in (secret, secret[::-1])
        if any(order[at : at + PIECE] in stack for at in range(len(order) - PIECE + 1))
    }


@both_suites
def test_an_exchange_leaves_no_secret(program, suite):
    known = case(suite)
    secrets = {"private": known.own.private, "ephemeral": known.own.ephemeral_private}
    secrets |= {name: getattr(known, name) for name in ("Z", "MacKey", "KeyData")}
    assert left_behind(program, "exchange", known, **secrets) == set()
    assert left_behind(program, "abandon", known, **secrets) == {"ephemeral"}  # the control


@both_suites
def test_a_signature_leaves_neither_key_nor_nonce(program, suite):
    known = case(suite)
    curve, key = curve_by_name(known.curve), known.own.private
    k = next(reference.nonces(curve, int.from_bytes(key), known.peer.mac, "sha256"))
    assert left_behind(program, "sign", known, key=key, nonce=k.to_bytes(len(key))) == set()
