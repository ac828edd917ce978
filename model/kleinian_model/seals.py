"""The checksum by which a hardened core follows a scalar from the host to the terms that it uses.

It is a residue modulo a prime 2^bits - 1, so doubling is a rotation. Modulo these primes the
equation of tau has a root, which gives every Kleinian integer a residue as well.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from .curve import Curve
from .tau import Kleinian

_BITS = (19, 13, 7)


@dataclass(frozen=True)
class Seals:
    bits: int

    @property
    def prime(self) -> int:
        return (1 << self.bits) - 1

    def of_request(self, command: int, scalars: Iterable[int], scalar_bits: int) -> int:
        """The number whose digits they are, taken from 1 to the prime."""
        for scalar in scalars:
            command = command << scalar_bits | scalar
        return (command - 1) % self.prime + 1

    def residue(self, number: Kleinian) -> int:
        root_of_minus_seven = pow(-7, (self.prime + 1) // 4, self.prime)
        tau = (1 + root_of_minus_seven) * pow(2, -1, self.prime)
        return (number.x + number.y * tau) % self.prime


def seals(curve: Curve) -> Seals:
    """A seal travels as a field element, so a toy curve has a short one."""
    return Seals(next(bits for bits in _BITS if bits <= curve.m))
