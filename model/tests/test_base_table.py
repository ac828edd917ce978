"""The windows of a scalar and the table for G, against integers and the affine reference."""

import random

import pytest
from kleinian_model.base_table import window_points
from kleinian_model.base_windows import Window, deal_windows, layout
from kleinian_model.curves import curve_by_name
from kleinian_model.recoding.odd_digits import odd_digits


def scalars(bits):
    rng = random.Random(bits)
    return range(2**bits) if bits <= 10 else [0, 2**bits - 1, *map(rng.getrandbits, [bits] * 50)]


@pytest.mark.parametrize("tables", [1, 2])
@pytest.mark.parametrize(
    ("bits", "widest"), [(8, 2), (10, 3), (16, 5), (168, 7), (168, 8), (168, 9), (576, 10)]
)
def test_the_windows_add_up_to_the_scalar(bits, widest, tables):
    dealt = deal_windows(bits, widest, tables)
    assert len(dealt) == tables and len({len(windows) for windows in dealt}) == 1
    assert max(window.width for windows in dealt for window in windows) <= widest
    for k in scalars(bits):
        total = 0
        for window in sum(dealt, []):
            index, negative = window.digit(k)
            total += (-1) ** negative * window.multiples(bits)[index]
        assert total == k


@pytest.mark.parametrize(("name", "bits", "widest"), [("toy11", 16, 5), ("B-163", 168, 3)])
def test_each_entry_is_its_multiple_of_the_generator(name, bits, widest):
    curve = curve_by_name(name)
    (windows,) = deal_windows(bits, widest, 1)
    for window in {*windows[:3], windows[-1]}:
        points = window_points(curve, bits, window)
        assert points == tuple(curve.multiply(k, curve.generator) for k in window.multiples(bits))


def test_a_table_that_would_hold_infinity_is_refused():
    curve, window = curve_by_name("toy11"), Window(0, 8)
    assert any(k % curve.order == 0 for k in window.multiples(16))
    with pytest.raises(ValueError, match="base_window"):
        window_points(curve, 16, window)


def test_a_layout_holds_every_entry_in_the_fewest_block_rams():
    assert layout(163, deal_windows(168, 7, 1)) == (37, 1, 1600)
    assert layout(163, deal_windows(168, 8, 1)) == (55, 3, 1024)
    assert layout(163, deal_windows(168, 9, 2)) == (74, 1, 1920)
    assert layout(11, deal_windows(16, 4, 1)) == (1, 1, 40)


@pytest.mark.parametrize(("bits", "width"), [(8, 2), (8, 3), (8, 4), (168, 4), (168, 5)])
def test_odd_digits_add_up_to_the_scalar(bits, width):
    for k in scalars(bits):
        parity, *digits = odd_digits(k, bits, width)
        assert len(digits) == -(-bits // width) and not any(digit.empty for digit in digits)
        values = [digit.sign * (2 * digit.b + 1) << width * i for i, digit in enumerate(digits)]
        assert parity.empty and sum(values) - parity.negative == k
