"""kln_mul_batch against affine arithmetic in Python."""

import pytest
from kleinian_model.curves import CURVES


@pytest.mark.parametrize("curve", CURVES[:1], ids=lambda curve: curve.name)
def test_a_bad_point_fails_alone(engine, curve):
    g = curve.generator
    results = engine.batch([1, 2, 3, 4], [g, (1, 2), None, g])
    assert results == [g, "OFF_CURVE", "INFINITY", curve.multiply(4, g)]
    assert engine.batch([0, 2]) == [None, curve.multiply(2, g)]
    assert engine.batch([1, 2], method="none") == ["METHOD"] * 2
