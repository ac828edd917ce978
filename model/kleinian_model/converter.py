"""The converter of a build: the terms that it must emit, and the sizes that they need."""

from math import isqrt

from .datapath import LANES, step_places
from .profiles import Build
from .recoding.block import Block, block
from .recoding.fixed import FixedWindows, fixed_windows
from .recoding.reduction import Reduction, reduction
from .recoding.term import Term, for_curve
from .recoding.window import Window, window

_FIXED_ROW_BITS = 4


def recoder(build: Build) -> Window | Block | FixedWindows:
    p = build.parameters
    if p.recoder == "block":
        return block(p.width, p.max_b)
    if p.recoder == "fixed":
        return fixed_windows(p.width)
    if p.recoder == "window":
        # Only a multiplier that takes a product each cycle waits for a bucket in use.
        overlapped = p.multiplier == "karatsuba" and p.digit == build.curve.m and not build.streams
        return window(p.width, overlapped and p.width == 5)
    raise ValueError(f"{build.name} has no converter")


def twist(build: Build) -> int:
    """The terms add up to kP after this many Frobenius maps, which the program's own undo."""
    if not build.table_first:
        return 0
    return step_places(build) * max(steps(build) - LANES, 0)


def reducer(build: Build) -> Reduction:
    """Fixed windows take wider rows, since the engine waits for their first term."""
    if build.parameters.recoder == "fixed":
        return reduction(build.curve, _FIXED_ROW_BITS, twist(build))
    return reduction(build.curve)


def share_ports(build: Build) -> int:
    """The rows of shares that the reducer reads in one cycle."""
    return 2 if build.parameters.recoder == "fixed" else 1


def terms(build: Build, k: int, regular: bool = False) -> list[Term]:
    """Exactly what kln_converter emits for k."""
    method, reduce = recoder(build), reducer(build)
    if isinstance(method, FixedWindows):
        found = for_curve(build.curve, method.recode(reduce(k), reduce.max_norm))
        return [as_entry(method, term) for term in found]
    if not regular:
        return for_curve(build.curve, method.recode(reduce(k)))
    return for_curve(build.curve, window_recoder(build).recode_regular(reduce(k), reduce.max_norm))


def entries(build: Build) -> list[tuple[int, int]]:
    """The (a, b) of each point F^a (F - mu)^b P in the table that fixed windows draw on."""
    return fixed_windows(build.parameters.width).entries


def as_entry(method: FixedWindows, term: Term) -> Term:
    """A term of fixed windows names its entry in b. Its turn says where it stands."""
    return term._replace(a=0, b=method.entries.index((term.a % method.width, term.b)))


def max_terms(build: Build) -> int:
    """No scalar has more terms, in either mode."""
    return recoder(build).max_terms(reducer(build).max_norm)


def regular_terms(build: Build) -> int:
    """Every scalar has this many terms in regular mode."""
    return sum(window_recoder(build).regular_slots(reducer(build).max_norm))


def fixed_terms(build: Build) -> int:
    """Every scalar has this many terms in fixed windows."""
    max_norm = reduction(build.curve, _FIXED_ROW_BITS).max_norm  # the twist does not change it
    return fixed_windows(build.parameters.width).max_terms(max_norm)


def steps(build: Build) -> int:
    """Of Horner's rule over those terms."""
    return -(-fixed_terms(build) // build.parameters.multipliers)


def max_a(build: Build) -> int:
    method = recoder(build)
    return 0 if isinstance(method, FixedWindows) else method.max_a(reducer(build).max_norm)


def max_b(build: Build) -> int:
    method = recoder(build)
    return len(method.entries) - 1 if isinstance(method, FixedWindows) else method.max_b


def remainder_bits(build: Build) -> int:
    """Holds the remainder with a digit half taken off, and is wider than the tail's index."""
    largest_digit = 1 << (recoder(build).max_b + 1) // 2
    radius = isqrt(reducer(build).max_norm) + 4 * largest_digit + 64
    # A coordinate is at most sqrt(8 / 7) times the absolute value.
    return (radius * 15 // 14).bit_length() + 1


def window_recoder(build: Build) -> Window:
    method = recoder(build)
    if not isinstance(method, Window):
        raise ValueError(f"regular mode needs the window recoder, which {build.name} lacks")
    return method
