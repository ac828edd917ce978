"""Arithmetic modulo n against Python's integers, with the limbs of 64-bit and 32-bit targets."""

from random import Random

import pytest
from kleinian_model.curves import CURVES, TOY_CURVES

from .programs import CLANG, HERE, ROOT, build, output


def operands(n, capacity, rng):
    """Long runs of equal bits reach the carries, and the slowest inversions."""
    top = 1 << 8 * capacity
    yield from (0, 1, 2, n - 2, n - 1, n, n + 1, n // 2, n // 2 + 1, top - 1)
    for bit in range(0, 8 * capacity, 3):
        yield from (1 << bit, (1 << bit) - 1, (n - (1 << bit)) % top)
    yield from (rng.randrange(top) for _ in range(200))
    yield from range(min(n, 2003) if capacity < 3 else 0)


@pytest.mark.parametrize("limbs", ["-UKLN_NARROW_LIMBS", "-DKLN_NARROW_LIMBS"])
def test_sums_products_and_quotients_are_right(tmp_path, limbs):
    calculator = build(
        CLANG,
        tmp_path / "calculator",
        *("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", limbs),
        HERE / "scalar_calculator.c",
        *(ROOT / f"host/src/protocol/{name}.c" for name in ("scalar", "division")),
        *(ROOT / f"build/host/generated/toy/{name}.c" for name in ("curves", "orders")),
    )
    rng, lines, expected = Random(1), [], []
    for curve in CURVES + TOY_CURVES:
        n, capacity = curve.order, (curve.m + 7) // 8
        values = list(operands(n, capacity, rng))
        for a, b in zip(values, values[:10] + rng.sample(values, len(values) - 10), strict=True):
            lines.append(f"{curve.name} {a:0{2 * capacity}x} {b:0{2 * capacity}x}")
            expected += [a % n, (a + b) % n, a * b % n, b * pow(a, -1, n) % n if a % n else 0]
    assert [
        int(word, 16) for word in output(calculator, input="\n".join(lines)).split()
    ] == expected
