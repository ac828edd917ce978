"""The curve that a key file names by an OID, or spells out in explicit parameters."""

from typing import Any

from asn1crypto.keys import ECDomainParameters
from kleinian_model.curves import curve_by_name

from .curve import Curve, curves
from .errors import InputError, Unsupported, UnsupportedKey


def read_curve(der: bytes) -> Curve:
    parameters = ECDomainParameters.load(der)
    if parameters.name == "named":
        try:
            return Curve(parameters.chosen.dotted)
        except Unsupported:
            problem = f"the key is on {parameters.native:.40}, not on a binary curve of SEC 2"
            raise UnsupportedKey(problem) from None
    if parameters.name == "specified":
        stated = parameters.native
        for curve in curves():
            if _describes(stated, curve):
                return curve
        raise UnsupportedKey(
            "the key's explicit parameters are not those of a binary curve of SEC 2"
        )
    raise InputError("the key does not name its curve")


def _describes(stated: dict[str, Any], curve: Curve) -> bool:
    """Only compares, so that made-up parameters cause no arithmetic."""
    if stated["field_id"]["field_type"] != "characteristic_two_field":
        return False
    known, basis = curve_by_name(curve.name), stated["field_id"]["parameters"]
    middle = basis["parameters"]
    exponents = list(middle.values()) if isinstance(middle, dict) else [middle]
    compressed, whole = (curve.encode_point(curve.generator, form) for form in (True, False))
    hybrid = bytes([compressed[0] + 4]) + whole[1:]
    return (
        [basis["m"], *reversed(exponents), 0] == list(known.field.exponents)
        and int.from_bytes(stated["curve"]["a"]) == known.a
        and int.from_bytes(stated["curve"]["b"]) == known.b
        and stated["base"] in (compressed, whole, hybrid)
        and stated["order"] == known.order
        and stated["cofactor"] in (None, known.cofactor)
    )
