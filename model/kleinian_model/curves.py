"""The curve table, and look-up by name."""

import tomllib
from importlib.resources import files

from .curve import Curve
from .field import Field


def _load(filename: str) -> tuple[Curve, ...]:
    rows = tomllib.loads(files(__package__).joinpath(filename).read_text())
    return tuple(
        Curve(
            name=name,
            field=Field(tuple(row["polynomial"])),
            a=int(row["a"], 16),
            b=int(row["b"], 16),
            generator=(int(row["gx"], 16), int(row["gy"], 16)),
            order=int(row["order"], 16),
            cofactor=row["cofactor"],
            nist=row.get("nist"),
            oid=row.get("oid"),
            wtls=row.get("wtls"),
        )
        for name, row in rows.items()
    )


CURVES = _load("curves.toml")
KOBLITZ_CURVES = tuple(curve for curve in CURVES if curve.is_koblitz)
_TOYS = _load("toy_curves.toml")
TOY_CURVES = tuple(curve for curve in _TOYS if curve.is_koblitz)
RANDOM_TOY_CURVES = tuple(curve for curve in _TOYS if not curve.is_koblitz)


def aliases(curve: Curve) -> list[str]:
    """The curve's names and OIDs, in lower case."""
    names = [curve.name]
    if curve.nist:
        short = curve.nist.lower().replace("-", "")
        names += [curve.nist.lower(), short, f"nist{short}"]
    if curve.name.startswith("sect"):
        names.append(curve.name.replace("sec", "ansi"))  # X9.63
    if curve.oid:
        names.append(curve.oid)
    if number := curve.wtls:
        names += [f"wtls{number}", f"wap-wsg-idm-ecid-wtls{number}", f"2.23.43.1.4.{number}"]
    return names


def curve_by_name(name: str) -> Curve:
    for curve in CURVES + _TOYS:
        if name.lower() in aliases(curve):
            return curve
    known = ", ".join(curve.name for curve in CURVES)
    raise ValueError(f"unknown curve {name!r}; the curves are {known}")
