"""Every back end against OpenSSL's EC_POINT_mul."""

import pytest
from kleinian_model.curves import CURVES

from .openssl import check_every_method


@pytest.mark.parametrize("count", [2, pytest.param(25, marks=pytest.mark.slow)])
@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_every_method_agrees_with_openssl(engine, curve, count):
    check_every_method(engine, curve, count)
