"""Z[tau] against the curves on which it acts."""

import pytest
from kleinian_model.curves import KOBLITZ_CURVES, TOY_CURVES, curve_by_name
from kleinian_model.tau import ONE, TAU, ZERO, Kleinian, delta, disc


@pytest.mark.parametrize("curve", KOBLITZ_CURVES + TOY_CURVES, ids=lambda curve: curve.name)
def test_the_norm_of_delta_is_the_order(curve):
    assert delta(curve).norm == curve.order


@pytest.mark.parametrize("curve", TOY_CURVES, ids=lambda curve: curve.name)
def test_delta_annihilates_the_subgroup(curve):
    g, d = curve.generator, delta(curve)
    image = curve.multiply(curve.mu * d.y, curve.frobenius(g))
    assert curve.add(curve.multiply(d.x, g), image) is None


def test_delta_needs_a_koblitz_curve():
    with pytest.raises(ValueError, match="not a Koblitz curve"):
        delta(curve_by_name("B-163"))


def test_unsigned_digits_sum_to_the_element():
    for element in disc(300):
        digits = element.digits()
        assert sum((TAU**i for i, digit in enumerate(digits) if digit), ZERO) == element


@pytest.mark.parametrize("width", range(2, 8))
def test_signed_powers_of_tau_minus_one_are_the_odd_residues(width):
    powers = [(TAU - ONE) ** b for b in range(2 ** (width - 2))]
    residues = [digit.residue(width) for power in powers for digit in (power, -power)]
    assert sorted(residues) == list(range(1, 2**width, 2))
    assert (TAU**width).residue(width) == 0


def test_a_disc_misses_nothing():
    square = (Kleinian(x, y) for x in range(-30, 31) for y in range(-30, 31))
    assert set(disc(112)) == {element for element in square if element.norm <= 112}
