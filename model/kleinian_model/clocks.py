"""The clocks that a build's bitstream sets. The simulated device runs at the same ratio."""

from typing import NamedTuple

from .profiles import Build


class Clocks(NamedTuple):
    core_hz: int
    converter_hz: int


# By the ECP5's speed grade and the profile: the largest m of each entry, then the core's and the
# converter's clock in MHz. A profile that grade 8 does not list runs there as on grade 6.
_MEGAHERTZ: dict[int, dict[str, tuple[tuple[int, float, float], ...]]] = {
    6: {
        "fast": ((163, 100, 100), (283, 65, 65), (571, 60, 60)),
        "dual": ((163, 85, 85), (571, 60, 60)),
        "paper": ((163, 65, 80), (571, 50, 60)),
        "small": ((283, 90, 90), (571, 60, 60)),
        "stream": ((163, 100, 90), (283, 90, 80), (571, 70, 60)),
    },
    8: {
        "fast": ((163, 131.25, 131.25), (283, 110, 110), (571, 80, 80)),
        "dual": ((163, 131.25, 131.25), (571, 80, 80)),
        "stream": ((163, 160, 145), (283, 150, 120), (571, 100, 85)),
    },
}
SPEED_GRADES = tuple(_MEGAHERTZ)
_MEGAHERTZ_OF_SEVERAL_CORES = 80  # the shared queue has to reach across the chip
_MEGAHERTZ_OF_SMALL_WITH_KEYS = 85  # at 90, not every placement keeps the margin


def clocks(build: Build, speed_grade: int = 6) -> Clocks:
    """The clocks on an ECP5. A board with a slower part lowers them to its own limit."""
    rows = (_MEGAHERTZ[6] | _MEGAHERTZ[speed_grade])[build.profile]
    _, core, converter = next((row for row in rows if build.curve.m <= row[0]), rows[-1])
    if build.parameters.cores > 1 and not build.streams:
        core, converter = (min(mhz, _MEGAHERTZ_OF_SEVERAL_CORES) for mhz in (core, converter))
    if build.parameters.keys and build.profile == "small":
        core, converter = (min(mhz, _MEGAHERTZ_OF_SMALL_WITH_KEYS) for mhz in (core, converter))
    return Clocks(round(core * 1e6), round(converter * 1e6))
