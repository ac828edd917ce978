"""Field functions built from products and squarings."""

from ..formula import Value
from ..machine import Machine


def _chain(n: int) -> list[int]:
    """The binary addition chain for n."""
    return [1] if n == 1 else [*_chain(n - 1 if n % 2 else n // 2), n]


def _inversion_cycles(machine: Machine, k: int) -> int:
    """An estimate for `inverse` with this k."""

    def squaring(times: int) -> int:
        return min(times, 2 + machine.frobenius_cycles(0, times))

    latency = machine.product_latency
    chain = _chain(k)
    steps = [after - before for before, after in zip(chain, chain[1:], strict=False)]
    runs, rest = divmod(machine.curve.m - 1, k)
    stride = machine.frobenius_cycles(0, k)
    streamed = (
        squaring(rest + 1) + (runs - 1) * max(stride, latency) + latency * (k < runs * k + rest)
    )
    return sum(squaring(step) + latency for step in steps) + streamed


def inverse(machine: Machine, a: Value) -> Value:
    """1/a = a^(2^m - 2), by Itoh and Tsujii; 0 for 0.

    With B(k) = a^(2^k - 1), B(i + j) = B(i)^(2^j) B(j), and the inverse is B(m - 1)^2.
    A chain that doubles all the way waits for each product. Where products are cheap it stops at
    some k, and multiplies up the images of B(k) while the squarings run on.
    """
    exponent = machine.curve.m - 1
    k = exponent
    if machine.parallel:
        usable = [k for k in range(1, exponent + 1) if exponent % k in (0, *_chain(k))]
        k = min(usable, key=lambda k: _inversion_cycles(machine, k))
    powers = {1: a}
    for before, after in zip(_chain(k), _chain(k)[1:], strict=False):
        powers[after] = powers[before].frobenius(after - before) * powers[after - before]

    runs, rest = divmod(exponent, k)
    image = powers[k].frobenius(rest + 1)
    total = powers[rest] ** 2 * image if rest else image
    for _ in range(runs - 1):
        image = image.frobenius(k)
        total = total * image
    return total


def half_trace(machine: Machine, c: Value) -> Value:
    """The sum of c^(4^i) for i up to (m - 1)/2. It solves z^2 + z = c if Tr(c) = 0."""
    chain = _chain((machine.curve.m + 1) // 2)
    total = c
    for before, after in zip(chain, chain[1:], strict=False):
        total = total.frobenius(2 * (after - before)) + (total if after == 2 * before else c)
    return total
