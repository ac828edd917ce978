"""SHA-256's constants and rounds (FIPS 180-4). The first word of each number is its highest."""

from math import isqrt

_PRIMES = [p for p in range(2, 312) if all(p % q for q in range(2, p))]
_WORD = 0xFFFFFFFF


def _cube_root(x: int) -> int:
    root = 0
    for bit in reversed(range(x.bit_length() // 3 + 1)):
        if (root | 1 << bit) ** 3 <= x:
            root |= 1 << bit
    return root


def _joined(words: list[int]) -> int:
    return sum((word & _WORD) << 32 * i for i, word in enumerate(reversed(words)))


def _split(number: int, count: int) -> list[int]:
    return [number >> 32 * i & _WORD for i in reversed(range(count))]


def _rotations(x: int, *amounts: int) -> int:
    total = 0
    for amount in amounts:
        total ^= (x << 32 | x) >> amount & _WORD
    return total


ROUND_CONSTANTS = [_cube_root(p << 96) & _WORD for p in _PRIMES]
INITIAL_STATE = _joined([isqrt(p << 64) for p in _PRIMES[:8]])


def rounds(state: int, block: int) -> int:
    """What kln_sha256 does: the 64 rounds, without the sum that ends a block."""
    w = _split(block, 16)
    for _ in range(48):
        low, high = _rotations(w[-15], 7, 18) ^ w[-15] >> 3, _rotations(w[-2], 17, 19) ^ w[-2] >> 10
        w.append(w[-16] + low + w[-7] + high & _WORD)
    a, b, c, d, e, f, g, h = _split(state, 8)
    for word, constant in zip(w, ROUND_CONSTANTS, strict=True):
        first = h + _rotations(e, 6, 11, 25) + (e & f ^ ~e & g) + constant + word
        second = _rotations(a, 2, 13, 22) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = first + second & _WORD, a, b, c, d + first & _WORD, e, f, g
    return _joined([a, b, c, d, e, f, g, h])


def compress(state: int, block: int) -> int:
    pairs = zip(_split(state, 8), _split(rounds(state, block), 8), strict=True)
    return _joined([before + after for before, after in pairs])
