"""The frames of docs/integrating/boards.md, written from that page and not from the C code."""

POLYNOMIAL = 0x1_04C1_1DB7


def header(sequence, write, offset, count):
    return sequence << 24 | write << 16 | count - 1 << 12 | offset


def symbols(group):
    return [group >> shift & 0x7F for shift in range(28, -1, -7)]


def crc(groups):
    """By long division. A register that starts at all ones inverts the first 32 bits."""
    length = 35 * len(groups)
    message = sum(group << 35 * i for i, group in enumerate(reversed(groups)))
    rest = (message ^ 0xFFFFFFFF << length - 32) << 32
    while rest >> 32:
        rest ^= POLYNOMIAL << rest.bit_length() - 33
    return rest


def frame(head, words=()):
    groups = [head, *words]
    data = bytearray(symbol for group in [*groups, crc(groups) << 3] for symbol in symbols(group))
    data[0] |= 0x80
    return bytes(data)


def groups_of(data):
    groups = [data[i : i + 5] for i in range(0, len(data), 5)]
    return [sum((byte & 0x7F) << 7 * i for i, byte in enumerate(group[::-1])) for group in groups]


def words_of(reply, head):
    """The data of a reply, which must be whole and have this header."""
    words = groups_of(reply)[1:-1]
    assert reply == frame(head, words)
    return words
