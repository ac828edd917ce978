"""The grids of the parts that are large enough to need a floorplan, in nextpnr's coordinates."""

from dataclasses import dataclass
from typing import NamedTuple


class Site(NamedTuple):
    x: int
    y: int
    name: str


@dataclass(frozen=True)
class Part:
    width: int
    height: int
    block_rams: list[Site]


def _ecp5_85f() -> Part:
    """Block RAMs stand in four lines, in groups of four."""
    groups = [*range(4, 59, 9), *range(69, 115, 9)]
    places = [(x + 2 * i, y, i) for y in (22, 46, 70, 82) for x in groups for i in range(4)]
    return Part(127, 96, [Site(x, y, f"X{x}/Y{y}/EBR{i}") for x, y, i in places])


# By the argument that names the part to nextpnr.
PARTS = dict.fromkeys(("--85k", "--um-85k", "--um5g-85k"), _ecp5_85f())
