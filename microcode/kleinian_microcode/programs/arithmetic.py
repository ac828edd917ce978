"""Field functions built from products and squarings."""

from collections.abc import Callable
from functools import cache, partial
from heapq import heapify, heappop, heappush
from itertools import pairwise
from math import prod
from typing import TypeVar

from ..formula import Value
from ..machine import IMAGE_LATENCY, Machine

_Factor = TypeVar("_Factor")

_MOST_IMAGES = 17  # in an inversion


def _chain(n: int) -> list[int]:
    """The binary addition chain for n."""
    return [1] if n == 1 else [*_chain(n - 1 if n % 2 else n // 2), n]


def _squaring_cycles(machine: Machine, times: int) -> int:
    return min(times, 2 + machine.frobenius_cycles(0, times))


def _inversion_cycles(machine: Machine, k: int) -> int:
    """An estimate for `inverse` with this k."""
    squaring = partial(_squaring_cycles, machine)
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
    if 0 < machine.dense_roots <= exponent:
        first, *others = inverse_factors(machine, a)
        return prod(others, start=first)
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


def inverse_factors(machine: Machine, a: Value) -> list[Value]:
    """1/a as a product of one or two factors, of which the last is ready last.

    Squaring m times changes nothing, so a^(2^(m - i)) is also the i-th square root of a. Where
    there is a dense map, it walks down through the images of B(k) while the squarings walk up.
    """
    exponent, roots = machine.curve.m - 1, machine.dense_roots
    if not 0 < roots <= exponent:
        return [inverse(machine, a)]

    @cache
    def power(n: int) -> Value:
        if n == 1:
            return a
        before = _chain(n)[-2]
        return power(before).frobenius(n - before) * power(n - before)

    def plan_cycles(plan: tuple[int, int]) -> int:
        times = [(time, index) for index, time in enumerate(_image_times(machine, *plan))]
        *early, late = (time for time, _ in _all_but_the_last_product(machine, times, max))
        return max([late, *(time + machine.product_latency for time in early)])

    # Images take registers while they wait, and a narrow map's steps between them take more.
    most = min(_MOST_IMAGES, 2 * roots - 3)
    lengths = [k for k in range(roots, exponent + 1, roots) if exponent <= k * most]
    k, down = min(((k, n) for k in lengths for n in range(exponent // k + 1)), key=plan_cycles)
    runs, rest = divmod(exponent, k)
    images, image = [], power(k)
    for _ in range(down):
        for _ in range(k // roots):
            image = image.dense()
        images.append(image)
    for run in range(runs - down):
        images.append(images[-1].frobenius(k) if run else power(k).frobenius(rest + 1))
    if rest:
        images.append(power(rest) ** 2)
    timed = list(zip(_image_times(machine, k, down), images, strict=True))
    return [factor for _, factor in _all_but_the_last_product(machine, timed, Value.__mul__)]


def _image_times(machine: Machine, k: int, down: int) -> list[int]:
    """An estimate of when each of those images is ready, if so many come from the dense map."""

    def power(n: int) -> int:
        steps = (after - before for before, after in pairwise(_chain(n)))
        return sum(_squaring_cycles(machine, step) + machine.product_latency for step in steps)

    runs, rest = divmod(machine.curve.m - 1, k)
    first_up = power(k) + _squaring_cycles(machine, rest + 1)
    return [
        *(power(k) + IMAGE_LATENCY * k // machine.dense_roots * (i + 1) for i in range(down)),
        *(first_up + machine.frobenius_cycles(0, k) * i for i in range(runs - down)),
        *([power(rest) + 1] if rest else []),
    ]


def _all_but_the_last_product(
    machine: Machine,
    factors: list[tuple[int, _Factor]],
    multiply: Callable[[_Factor, _Factor], _Factor],
) -> list[tuple[int, _Factor]]:
    """Each factor comes with its time. The two earliest are multiplied until two are left."""
    heap = [(time, index, factor) for index, (time, factor) in enumerate(factors)]
    heapify(heap)
    while len(heap) > 2:
        (_, _, first), (time, index, second) = heappop(heap), heappop(heap)
        heappush(heap, (time + machine.product_latency, index, multiply(first, second)))
    return [(time, factor) for time, _, factor in sorted(heap)]


def half_trace(machine: Machine, c: Value) -> Value:
    """The sum of c^(4^i) for i up to (m - 1)/2. It solves z^2 + z = c if Tr(c) = 0."""
    chain = _chain((machine.curve.m + 1) // 2)
    total = c
    for before, after in zip(chain, chain[1:], strict=False):
        total = total.frobenius(2 * (after - before)) + (total if after == 2 * before else c)
    return total
