"""Contracts: named assertions in the RTL, about what its modules expect of each other.

They stand between OPENING and the next `endif. Simulation defines the macro; synthesis does not.
"""

import re

MACRO = "KLN_CONTRACTS"
OPENING = f"`ifdef {MACRO}"

_BLOCK = re.compile(rf"^\n?[ ]*{OPENING}\n.*?^[ ]*`endif\n", re.DOTALL | re.MULTILINE)


def removed(source: str) -> str:
    return _BLOCK.sub("", source)


def lines(source: str) -> set[int]:
    """The numbers, from 1, of the lines that `removed` takes out."""
    return {
        source.count("\n", 0, block.start()) + offset + 1
        for block in _BLOCK.finditer(source)
        for offset in range(block[0].count("\n"))
    }
