import json
import os
import random
from pathlib import Path

import pytest
from kleinian_model.curves import KOBLITZ_CURVES, TOY_CURVES, curve_by_name
from kleinian_model.normal_basis import lowest_type, multiplication_table, normal_basis

ROOT = Path(__file__).resolve().parents[2]
VECTORS = Path(os.environ.get("KLEINIAN_VECTORS", ROOT / "../shared/vectors"))


def rotate_left(value, places, m):
    return (value << places | value >> (m - places)) % 2**m


def test_types_are_those_of_the_standards():
    types = {m: lowest_type(m) for m in (163, 233, 239, 283, 409, 571)}
    assert types == {163: 4, 233: 2, 239: 2, 283: 6, 409: 4, 571: 10}


def test_a_type_that_does_not_exist_is_refused():
    with pytest.raises(ValueError, match="no Gaussian normal basis of type 2"):
        multiplication_table(163, 2)


@pytest.mark.parametrize("curve", KOBLITZ_CURVES + TOY_CURVES, ids=lambda curve: curve.name)
def test_conversion_is_an_isomorphism(curve):
    field, m = curve.field, curve.m
    basis, rng = normal_basis(field), random.Random(m)
    assert basis.from_polynomial(1) == 2**m - 1
    for _ in range(5):
        x, y = rng.getrandbits(m), rng.getrandbits(m)
        a, b = basis.from_polynomial(x), basis.from_polynomial(y)
        product = 0
        for i, row in enumerate(basis.table):
            for j in row:
                product ^= rotate_left(a, m - i, m) & rotate_left(b, m - j, m)
        assert basis.to_polynomial(product) == field.mul(x, y)
        assert basis.to_polynomial(rotate_left(a, 1, m)) == field.square(x)


@pytest.mark.parametrize("m", [163, 233, 283, 409, 571])
def test_the_bases_are_those_of_fips_186(m):
    """The standard starts at another conjugate and prints the bits in reverse."""
    path = VECTORS / "curves/normal_basis.json"
    if not path.exists():
        pytest.skip(f"no vectors at {path}; set KLEINIAN_VECTORS")
    vectors = json.loads(path.read_text())[str(m)]
    basis = normal_basis(curve_by_name(f"K-{m}").field)
    assert basis.type == vectors["gnb_type"]
    first = basis.conjugates.index(int(vectors["theta_in_polynomial_basis"], 16))

    pairs = [(value["polynomial"], value["normal"]) for value in vectors["values"].values()]
    for polynomial, printed in [*pairs, ("2", vectors["t_in_normal_basis"])]:
        normal = rotate_left(int(f"{int(printed, 16):0{m}b}"[::-1], 2), first, m)
        assert basis.from_polynomial(int(polynomial, 16)) == normal
        assert basis.to_polynomial(normal) == int(polynomial, 16)
