"""Chooses a site for each block RAM, before nextpnr places the logic around them.

Left to itself, nextpnr gives each block RAM in turn some free site near where it wanted to be. When
a design has many, the later ones land far from their logic and drag it after them. So this makes a
rough placement of the whole design, in which the block RAMs share out the sites all at once.

Wires pull cells together, and crowded cells repel each other as electric charges do. The repulsion
grows step by step, until the cells are spread as thinly as nextpnr will spread them. There is no
power or exponential here, since their last bits differ between machines, and the sites would too.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from math import prod, sqrt

import numpy
from numpy.typing import NDArray
from scipy import fft, optimize

from .netlist import Netlist
from .parts import Part, Site

Reals = NDArray[numpy.float64]
Indices = NDArray[numpy.intp]

_STEPS = 1400
_FIRST_REPULSION, _GROWTH = 2e-3, 1.005
_MOMENTUM = 0.95
_FILLER_LUTS = 4
_LUTS_IN_A_TILE = 4.9  # nextpnr fills the chip to 70%, and not every tile holds logic
_TILES_IN_A_BIN = 2
_STEPS_BETWEEN_ASSIGNMENTS = 5
_MOST_READERS = 400  # a wider net, such as a clock, spans the design wherever its cells stand
_ADDRESS_WEIGHT = 3  # a block RAM's address is always late, so a memory should stay together

# Few wires join a stream engine's converter to the memory that feeds it. On a crowded chip it would
# be pushed far away, with one of its own paths stretched over the gap. So a made-up net ties them.
_SCALAR_PATH = re.compile(r"(.*\.u_engine\.u_scalars)\.(u_words|u_converter)\.")
_TIE_WEIGHT = 48

# Few wires join a sequencer to the queue and the converter as well, yet each must answer within a
# cycle. These memories show where the three stand. They are tied only if they land far apart, since
# a made-up net lengthens the real ones.
_CONTROL = re.compile(
    r"\.(u_engine\.u_sequencer|u_recoder|u_reducer|u_lane\.u_scalars|u_records)\."
)
_CONTROL_SPAN = 64  # in tiles, across and down together


@dataclass(frozen=True)
class _Wires:
    """For each pin: its cell, its net, and how hard it pulls."""

    cell: Indices
    net: Indices
    weight: Reals

    def pull(self, at: Reals, softness: float) -> Reals:
        """The slope of the wires' length along one axis, with each net as a star.

        Softness rounds the length off near zero, which lets tangled cells slide past each other.
        """
        pins = numpy.bincount(self.net)

        def from_mean(values: Reals) -> Reals:
            return values - (numpy.bincount(self.net, values) / pins)[self.net]

        offset = from_mean(at[self.cell])
        slope = from_mean(self.weight * offset / numpy.sqrt(offset * offset + softness))
        return numpy.bincount(self.cell, slope, len(at)).astype(float)


def place_block_rams(netlist: Netlist, part: Part, seed: int) -> dict[str, Site]:
    engines = _grouped(netlist, _SCALAR_PATH)
    if len(engines) > 1:
        return _place(netlist, part, seed, engines)
    sites = _place(netlist, part, seed, [])
    control = _grouped(netlist, _CONTROL)
    centres = [numpy.mean([sites[name][:2] for name in names], axis=0) for names in control]
    if not centres or numpy.ptp(centres, axis=0).sum() <= _CONTROL_SPAN:
        return sites
    return _place(netlist, part, seed, [[names[0] for names in control]])


def _place(netlist: Netlist, part: Part, seed: int, ties: list[list[str]]) -> dict[str, Site]:
    number = {name: i for i, name in enumerate(netlist.cells)}
    rams = numpy.array([number[name] for name in netlist.block_rams()], dtype=numpy.intp)
    luts = numpy.array([netlist.luts(name) for name in netlist.cells], dtype=float)
    # Cells without wires take up the rest of the chip, or the design would spread over all of it.
    fillers = max(0, int(part.width * part.height * _LUTS_IN_A_TILE - luts.sum()) // _FILLER_LUTS)
    luts = numpy.append(luts, [_FILLER_LUTS] * fillers)
    wires = _wires(netlist, number, ties)
    stiffness = numpy.bincount(wires.cell, wires.weight, len(luts)).astype(float) + 1

    size = numpy.array([[part.width], [part.height]], dtype=float)
    sites = numpy.array([(site.x, site.y) for site in part.block_rams], dtype=float).T
    at = numpy.random.default_rng(seed).random((2, len(luts))) * (size - 1)
    at[:, : len(number)] = size / 2 + (at[:, : len(number)] - size / 2) / 50
    speed, repulsion = numpy.zeros_like(at), _FIRST_REPULSION
    for step in range(_STEPS):
        if step % _STEPS_BETWEEN_ASSIGNMENTS == 0:
            chosen = _assign(at[:, rams], stiffness[rams], sites)
        progress = step / _STEPS
        softness = 1 + 9 * (1 - progress) * (1 - progress)
        slope = numpy.array([wires.pull(axis, softness) for axis in at])
        slope += repulsion * luts * _crowding(at, luts, part)
        speed = _MOMENTUM * speed - slope / (stiffness + repulsion * luts)
        at = numpy.clip(at + speed, 0, size - 1)
        # The sites draw the block RAMs only late, once the design has found its shape.
        at[:, rams] += prod([progress] * 6) * (sites[:, chosen] - at[:, rams])
        repulsion *= _GROWTH
    return dict(zip(netlist.block_rams(), (part.block_rams[i] for i in chosen), strict=True))


def _wires(netlist: Netlist, number: dict[str, int], ties: list[list[str]]) -> _Wires:
    readers: defaultdict[int, set[int]] = defaultdict(set)
    drivers, late = {}, set()
    for name, cell in netlist.cells.items():
        for port, bits in cell["connections"].items():
            for bit in (bit for bit in bits if isinstance(bit, int)):
                if cell["port_directions"][port] == "output":
                    drivers[bit] = number[name]
                else:
                    readers[bit].add(number[name])
                if port.startswith("AD"):
                    late.add(bit)
    pins: list[tuple[int, int, float]] = []
    nets = (bit for bit in drivers if 0 < len(readers[bit]) <= _MOST_READERS)
    for net, bit in enumerate(nets):
        weight = _ADDRESS_WEIGHT if bit in late else 1
        pins.append((drivers[bit], net, weight))
        # A net with r readers needs about the square root of r times the wire of a net with one.
        pins += [(cell, net, weight / sqrt(len(readers[bit]))) for cell in sorted(readers[bit])]
    for net, tied in enumerate(ties, start=pins[-1][1] + 1):
        pins += [(number[name], net, _TIE_WEIGHT) for name in tied]
    return _Wires(*map(numpy.array, zip(*pins, strict=True)))


def _grouped(netlist: Netlist, pattern: re.Pattern[str]) -> list[list[str]]:
    """The block RAMs whose names match, in one list for each value of the pattern's first group."""
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for name in netlist.block_rams():
        if found := pattern.search(name):
            groups[found[1]].append(name)
    return list(groups.values())


def _crowding(at: Reals, luts: Reals, part: Part) -> Reals:
    """At each cell, the slope of the potential that all the cells make as charges."""
    shape = part.width // _TILES_IN_A_BIN + 1, part.height // _TILES_IN_A_BIN + 1
    x, y = (at / _TILES_IN_A_BIN).astype(numpy.intp)
    held = numpy.bincount(x * shape[1] + y, luts, shape[0] * shape[1]).reshape(shape)
    room = _LUTS_IN_A_TILE * _TILES_IN_A_BIN**2
    charge = held / room

    u, v = (numpy.pi * numpy.arange(bins) / bins for bins in shape)
    frequencies = numpy.add.outer(u * u, v * v)
    frequencies[0, 0] = numpy.inf  # the mean charge pushes nowhere
    potential = fft.idctn(fft.dctn(charge) / frequencies)
    return numpy.array([slope[x, y] for slope in numpy.gradient(potential)])


def _assign(at: Reals, stiffness: Reals, sites: Reals) -> Indices:
    """A different site for each, at the least cost in all."""
    dx, dy = (numpy.subtract.outer(own, other) for own, other in zip(at, sites, strict=True))
    _, chosen = optimize.linear_sum_assignment((dx * dx + dy * dy) * stiffness[:, None])
    return numpy.asarray(chosen)
