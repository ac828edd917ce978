"""The constants of software/tau/tau.h."""

from functools import cache

from kleinian_model.curve import Curve
from kleinian_model.k4 import K4_149
from kleinian_model.tau import delta

from .literals import array, boolean, struct
from .ring import DigitSet, Element, Part, digit_set, short_basis

LIMB_BITS = 28
WIDTHS = {2: range(2, 9), 4: range(2, 5)}
REGULAR_WIDTHS = {2: range(4, 8), 4: range(2, 5)}


def subfield_size(curve: Curve) -> int | None:
    """q, for a Koblitz curve over GF(q)."""
    return 4 if curve is K4_149 else 2 if curve.is_koblitz else None


@cache
def digit_sets(q: int) -> str:
    """Defines digits_Q_W for each width."""
    text = ""
    for width in WIDTHS[q]:
        digits = digit_set(q, width)
        packed = [value.x % 256 | value.y % 256 << 8 for value in digits.values]
        fours = (
            hex(sum(value << 16 * i for i, value in enumerate(packed[start : start + 4])))
            for start in range(0, len(packed), 4)
        )
        steps = [array((index, _part(one), _part(two))) for index, one, two in digits.steps()]
        members = struct(
            bits=digits.bits,
            count=len(packed),
            root=digits.root,
            values=f"(const uint64_t[]){array(fours)}",
            steps=f"(const kln_digit_step[]){array(steps or ['{0}'])}",
            shares=array(_shares(digits) if digits.bits == 5 else [0]),
        )
        text += f"static const kln_digit_set digits_{q}_{width} = {members};\n"
    return text


def tau(curve: Curve, q: int, converter: str) -> str:
    """The initialiser of a kln_tau."""
    n, log_q = curve.order, q.bit_length() - 1
    sign = curve.mu if q == 2 else -1  # of tau against the Frobenius map
    vanishing = Element(q, 0, sign) ** (curve.m // log_q) - Element(q, 1)
    eigenvalue = -vanishing.x * pow(vanishing.y, -1, n) % n
    if q == 2:  # the converter's basis
        first = Element(q, delta(curve).x, delta(curve).y)
        second = first * Element(q, 0, 1)
    else:
        first, second = short_basis(q, n, eigenvalue)
    determinant = first.x * second.y - first.y * second.x
    radius = max(abs(first + second), abs(first - second)) / 2 + abs(first)
    point = -(-8 * curve.field.byte_length // LIMB_BITS) + 1
    one = 1 << LIMB_BITS * point
    leap = Element(q, 1, -1) ** (LIMB_BITS // log_q)

    def width(w: int) -> str:
        shape = digit_set(q, w).regular_shape(radius, n) if w in REGULAR_WIDTHS[q] else (0, 0)
        return f"[{w}] = {array((f'&digits_{q}_{w}', *shape))}"

    return struct(
        log_q=log_q,
        limbs=max(3, (int(2 * radius).bit_length() + 1) // LIMB_BITS + 1),
        negated=boolean(sign < 0),
        leap=array((leap.x, leap.y)),
        basis=array(array(map(_integer, (vector.x, vector.y))) for vector in (first, second)),
        quotient=array(_integer(y * one // determinant) for y in (second.y, -first.y)),
        point=point,
        eigenvalue=_integer(sign * eigenvalue % n),
        order=_integer(n),
        reciprocal=_integer(one * one // n),
        widths=array(map(width, WIDTHS[q])),
        converter=converter,
    )


def _shares(digits: DigitSet) -> list[int]:
    conjugate = Element(digits.q, 1, -1) ** (digits.width - 1)
    signed = [*(-value for value in reversed(digits.values)), *digits.values]
    wide = [value * conjugate for value in signed]
    rows = [[e.x // 16 + 2 for e in wide], [e.y // 16 + 2 for e in wide]]
    assert all(0 <= share < 4 for row in rows for share in row)
    return [sum(share << 2 * i for i, share in enumerate(row)) for row in rows]


def _part(part: Part) -> str:
    return array((part.digit, part.shift, boolean(part.negative)))


def _integer(value: int) -> str:
    half, limbs = 1 << LIMB_BITS - 1, list[int]()
    while value or not limbs:
        value, limb = divmod(value + half, 2 * half)
        limbs.append(limb - half)
    return f"{{(const int32_t[]){array(limbs)}, {len(limbs)}}}"
