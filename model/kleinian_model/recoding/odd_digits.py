"""Signed odd digits of the plain integer, as kln_digit_feeder gives them."""

from .term import Term, terminated


def odd_digits(k: int, bits: int, width: int) -> list[Term]:
    """Lowest first. A term stands for ±(2b + 1), and its `a` is not used.

    The first is empty, and its sign says whether k is even. The others are the digits of
    k | 1 to the base 2^width. None of them is 0, and each depends only on its own window of bits.
    """
    count, half = -(-bits // width), 1 << width - 1
    windows = k >> 1 | 1 << count * width - 1
    terms = [Term(0, negative=not k & 1, empty=True)]
    for index in range(count):
        window = windows >> index * width
        negative = not window & half
        terms.append(Term(0, (~window if negative else window) % half, negative))
    return terminated(terms)
