"""A single flipped bit in the datapath is nearly always harmless or caught, and never hangs."""

from collections import Counter

import pytest
from kleinian_model.profiles import make_build
from kleinian_testing.bit_flips import DATAPATH, KINDS, Campaign


@pytest.mark.parametrize("method", ["ladder", "regular"])
def test_the_core_withholds_a_result_that_a_flip_has_spoiled(method):
    with Campaign(make_build("toy17", "fast")) as campaign:
        outcomes = sum((campaign.flips(method, kind, 500) for kind in DATAPATH), Counter())
    assert outcomes["refused"] > 50  # most flips hit a value that is not in use
    assert outcomes["wrong"] <= outcomes["refused"] / 50
    assert outcomes["time-out"] == outcomes["next time-out"] == outcomes["next wrong"] == 0


@pytest.mark.slow
def test_only_the_lowest_bit_of_a_register_can_make_the_next_result_wrong():
    """An idle bucket holds zeros and ones, and that bit turns one into the other."""
    method = "kleinian"
    with Campaign(make_build("toy17", "fast", {"recoder": "window"})) as campaign:
        lowest = campaign.flips(method, "register file", 600, lambda bit: bit % 17 == 0)
        others = campaign.flips(method, "register file", 1000, lambda bit: bit % 17 != 0)
        for kind in DATAPATH.keys() - {"register file", "table of points"}:
            others += campaign.flips(method, kind, 200)
    assert lowest["next wrong"] > 0
    assert others["next wrong"] == 0 and others["next refused"] > 10


def test_a_flip_in_the_scalar_store_gives_a_valid_point_for_another_scalar():
    """The manual says so, and has the figures."""
    with Campaign(make_build("toy17", "fast")) as campaign:
        outcomes = campaign.flips("ladder", "scalar store", 300)
    assert outcomes["wrong"] > 0 and outcomes["refused"] == 0


def test_every_bit_of_state_is_of_some_kind_and_every_kind_has_bits():
    with Campaign(make_build("toy17", "fast", {"keys": 1})) as campaign:
        counts = [len(campaign.bits_of(kind)) for kind in KINDS]
        assert all(counts) and sum(counts) == sum(r.width * (r.depth or 1) for r in campaign.bits)
