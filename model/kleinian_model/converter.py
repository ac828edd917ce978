"""The converter of a build: the terms that it must emit, and the sizes that they need."""

from math import isqrt

from .profiles import Build
from .recoding.block import Block, block
from .recoding.reduction import reduction
from .recoding.term import Term, for_curve
from .recoding.window import Window, window


def recoder(build: Build) -> Window | Block:
    p = build.parameters
    if p.recoder == "block":
        return block(p.width, p.max_b)
    if p.recoder == "window":
        # Only a multiplier that takes a product each cycle waits for a bucket in use.
        overlapped = p.multiplier == "karatsuba" and p.digit == build.curve.m
        return window(p.width, overlapped and p.width == 5)
    raise ValueError(f"{build.name} has no converter")


def terms(build: Build, k: int, regular: bool = False) -> list[Term]:
    """Exactly what kln_converter emits for k."""
    method, reduce = recoder(build), reduction(build.curve)
    if not regular:
        return for_curve(build.curve, method.recode(reduce(k)))
    return for_curve(build.curve, _window(build).recode_regular(reduce(k), reduce.max_norm))


def max_terms(build: Build) -> int:
    """No scalar has more terms, in either mode."""
    return recoder(build).max_terms(reduction(build.curve).max_norm)


def regular_terms(build: Build) -> int:
    """Every scalar has this many terms in regular mode."""
    return sum(_window(build).regular_slots(reduction(build.curve).max_norm))


def max_a(build: Build) -> int:
    return recoder(build).max_a(reduction(build.curve).max_norm)


def remainder_bits(build: Build) -> int:
    """Holds the remainder with a digit half taken off, and is wider than the tail's index."""
    largest_digit = 1 << (recoder(build).max_b + 1) // 2
    radius = isqrt(reduction(build.curve).max_norm) + 4 * largest_digit + 64
    # A coordinate is at most sqrt(8 / 7) times the absolute value.
    return (radius * 15 // 14).bit_length() + 1


def _window(build: Build) -> Window:
    method = recoder(build)
    if not isinstance(method, Window):
        raise ValueError(f"regular mode needs the window recoder, which {build.name} lacks")
    return method
