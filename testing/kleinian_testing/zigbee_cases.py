"""Key establishments to test against: the standard's, and the reference's, which need no file."""

import json
from functools import cache
from types import SimpleNamespace
from typing import Any

import pytest
from kleinian_model.curves import curve_by_name

from . import vector_files, zigbee_reference
from .zigbee_reference import ROLES

every_source = pytest.mark.parametrize("source", ["reference", "standard"])
both_suites = pytest.mark.parametrize("suite", [1, 2])
both_roles = pytest.mark.parametrize("role", ROLES)

# Where a certificate of each suite has these fields.
ISSUER_AT, SUBJECT_AT, POINT_AT = {1: 30, 2: 11}, {1: 22, 2: 28}, {1: 0, 2: 37}
KEY_USAGE_AT = 36


def _from_hex(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: bytes.fromhex(value) if isinstance(value, str) and name != "curve" else value
        for name, value in values.items()
        if name != "note"
    }


@cache
def case(suite: int, role: str = "initiator", source: str = "reference") -> SimpleNamespace:
    """The values under the vector file's names, with `own` and `peer` as `role` sees them."""
    if source == "reference":
        values = zigbee_reference.exchange(suite)
    else:
        published = json.loads(vector_files.read("zigbee/cbke.json"))[f"suite{suite}"]
        values = _from_hex(published) | {name: _from_hex(published[name]) for name in ROLES}
    parties = [
        SimpleNamespace(**values[name], mac=values[mac])
        for name, mac in zip(ROLES, ("MACU", "MACV"), strict=True)
    ]
    for party in parties:
        party.subject = party.certificate[SUBJECT_AT[suite] :][:8]
    own, peer = parties if role == "initiator" else parties[::-1]
    values |= dict(zip(ROLES, parties, strict=True))
    return SimpleNamespace(**values, own=own, peer=peer, role=role, suite=suite)


def changed(data: bytes, at: int, new: bytes) -> bytes:
    return data[:at] + new + data[at + len(new) :]


def flipped(data: bytes, at: int) -> bytes:
    return changed(data, at, bytes([data[at] ^ 1]))


def bad_points(suite: int) -> dict[str, bytes]:
    """Of the right length, by the status that refuses each."""
    curve = curve_by_name(zigbee_reference.CURVES[suite])
    width = curve.field.byte_length
    no_y = next(x for x in range(1, 100) if curve.lift(x) is None)
    of_even_order, _ = curve.add(curve.generator, curve.lift(0)) or (0, 0)
    return {
        "POINT_FORMAT": b"\4" + curve.generator[0].to_bytes(width),
        "RANGE": b"\2" + b"\xff" * width,
        "OFF_CURVE": b"\2" + no_y.to_bytes(width),
        "SUBGROUP": b"\3" + of_even_order.to_bytes(width),
    }
