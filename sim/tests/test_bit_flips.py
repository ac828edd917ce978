"""A single flipped bit in the datapath is nearly always harmless or caught, and never hangs."""

from collections import Counter

import pytest
from kleinian_model.profiles import make_build
from kleinian_testing.bit_flips import DATAPATH, METHODS, Campaign


@pytest.mark.parametrize("method", METHODS)
def test_the_core_withholds_a_result_that_a_flip_has_spoiled(method):
    with Campaign(make_build("toy17", "fast")) as campaign:
        outcomes = sum((campaign.flips(method, kind, 200) for kind in DATAPATH), Counter())
    assert outcomes["refused"] > 50  # most flips hit a value that is not in use
    assert outcomes["wrong"] <= outcomes["refused"] / 50
    assert outcomes["time-out"] == outcomes["next time-out"] == outcomes["next wrong"] == 0
