"""The datapath of a build: how long a product takes, and how registers hold their values."""

from dataclasses import dataclass

from .normal_basis import normal_basis
from .profiles import Build

LANES = 2  # sums that each multiplier works on in turn, since an addition outlasts its products


@dataclass(frozen=True)
class Timing:
    latency: int  # cycles from start_i to the product
    interval: int  # cycles from start_i to the next load_a_i or start_i


def digits(build: Build) -> int:
    """How many digits an operand has."""
    return -(-build.curve.m // build.parameters.digit)


def multiplier_timing(build: Build) -> Timing:
    count = digits(build)
    match build.parameters.multiplier:
        case "karatsuba":
            return Timing(build.parameters.depth + count - 1, count)
        case "massey_omura":
            return Timing(count + 2, count)
        case _:
            return Timing(count + 1, count + 1)


def operands_stream(build: Build) -> bool:
    """Whether the multiplier takes two operands in every cycle, which are zero when it is idle."""
    return (
        build.parameters.datapath != "serial"
        and multiplier_timing(build).interval == 1
        and not build.normal_basis
    )


def step_places(build: Build) -> int:
    """In one step of Horner's rule, each multiplier takes a window of the scalar."""
    return build.parameters.width * build.parameters.multipliers


def dense_roots(build: Build) -> int:
    """The square roots that the dense Frobenius map takes at once; 0 if there is no such map."""
    return LANES * step_places(build) if build.table_first else 0


def to_basis(build: Build, value: int) -> int:
    """The register bits of an element given in polynomial basis."""
    return normal_basis(build.curve.field).from_polynomial(value) if build.normal_basis else value


def from_basis(build: Build, value: int) -> int:
    """The element, in polynomial basis, that these register bits stand for."""
    return normal_basis(build.curve.field).to_polynomial(value) if build.normal_basis else value


def bits_for(count: int) -> int:
    """The width, at least 1, of an index below `count`."""
    return max(1, (count - 1).bit_length())
