"""Routes each design of docs/routed.md, and writes that page and its plot.

The flow keeps what it has routed, so a run that was stopped goes on where it was.
"""

from dataclasses import dataclass, field

from kleinian_fpga import flow
from kleinian_fpga.boards import board_by_name
from kleinian_fpga.design import make_design
from kleinian_fpga.netlist import Netlist
from kleinian_fpga.report import Report
from kleinian_microcode.locking import locked
from kleinian_microcode.profiles import make_build
from kleinian_microcode.toolchain import ROOT

from .cycles import mean_cycles
from .markdown import table
from .plot import BLUE, GREEN, ORANGE, figure

SAMPLES = 1000
PAGE = """\
# Routed designs

`make routed-table` writes this page. Each row is a whole [board design](boards.md), UART bridge
included, after routing with seed 1, at speed grade 6 on ECP5. None has run on a board.

LUT4 counts nextpnr's logic cells. Times run from the accepted request to the result, conversion and
point checks included: latency cycles from the simulated RTL, as a mean over {samples:,} scalars for
`public`. `secret` is the fastest constant-time method. Without a converter, both are the ladder.

## Bitstreams

These meet timing. A clock is given as the bitstream sets it, with what nextpnr reports in brackets.
Times are at the clocks as set.

{bitstreams}
## Area against time

K-163 on the ulx3s-85f. Here both clocks are scaled together, to the most that the routed design
allows.

![Area against time](area-time.svg)

{trade_off}"""


@dataclass(frozen=True)
class Entry:
    board: str
    curve: str
    profile: str
    overrides: dict[str, str | int] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return " ".join([self.profile, *(f"{k}={v}" for k, v in self.overrides.items())])


def k163(profile: str, **overrides: str | int) -> Entry:
    return Entry("ulx3s-85f", "K-163", profile, overrides)


BITSTREAMS = [
    k163("fast"),
    k163("fast", cores=3),
    k163("paper"),
    Entry("ulx3s-85f", "K-283", "fast"),
    Entry("ulx3s-12f", "K-283", "small"),
    Entry("icebreaker", "K-163", "small"),
]
TRADE_OFF = [
    k163("small", digit=1),
    k163("small"),
    k163("small", digit=12),
    k163("small", digit=12, recoder="window"),
    k163("paper"),
    k163("fast", digit=41),
    k163("fast"),
]


@dataclass(frozen=True)
class Routed:
    entry: Entry
    report: Report
    flip_flops: int
    secret_cycles: float
    public_cycles: float

    @property
    def set_mhz(self) -> float:
        return self.report.clocks["core"].constraint_mhz

    @property
    def most_mhz(self) -> float:
        """Of the core, while the converter keeps its ratio to it."""
        clocks = self.report.clocks.values()
        return self.set_mhz * min(clock.achieved_mhz / clock.constraint_mhz for clock in clocks)

    def times(self, mhz: float) -> list[str]:
        return [f"{cycles / mhz:,.1f}" for cycles in (self.secret_cycles, self.public_cycles)]

    def clock(self, name: str) -> str:
        clock = self.report.clocks.get(name)
        return f"{clock.constraint_mhz:.0f} ({clock.achieved_mhz:.1f})" if clock else ""


def route(entry: Entry, must_meet_timing: bool) -> Routed:
    build = make_build(entry.curve, entry.profile, entry.overrides)
    design = make_design(board_by_name(entry.board), build)
    design.directory.mkdir(parents=True, exist_ok=True)
    with locked(design.directory / "lock"):
        flow.check_fit(design, flow.measure_area(design))
        report = flow.route(design)
    if must_meet_timing:
        flow.check_timing(design, report)
    core = entry.curve, entry.profile, entry.overrides
    secret = mean_cycles(*core, "secret", 1).latency
    public = mean_cycles(*core, "public", SAMPLES).latency if build.has_converter else secret
    flip_flops = Netlist(design.directory / flow.NETLIST).flip_flops
    return Routed(entry, report, flip_flops, secret, public)


def bitstream_table(designs: list[Routed]) -> str:
    heading = ["board", "curve", "profile", "LUT4", "flip-flops", "block RAMs", "core MHz"]
    rows = (
        [
            *(d.entry.board, d.entry.curve, f"`{d.entry.label}`"),
            *(f"{n:,}" for n in (d.report.logic_cells, d.flip_flops, d.report.block_rams)),
            *(d.clock("core"), d.clock("converter"), *d.times(d.set_mhz)),
        ]
        for d in designs
    )
    return table([*heading, "converter MHz", "`secret` µs", "`public` µs"], rows, names=3)


def trade_off_table(designs: list[Routed]) -> str:
    rows = (
        [f"`{d.entry.label}`", f"{d.report.logic_cells:,}", f"{d.most_mhz:.1f}"]
        + d.times(d.most_mhz)
        for d in designs
    )
    return table(["profile", "LUT4", "core MHz", "`secret` µs", "`public` µs"], rows)


def draw(designs: list[Routed]) -> None:
    colours = {"fast": BLUE, "paper": ORANGE, "small": GREEN}
    with figure(ROOT / "docs/area-time.svg", 7, 4.2) as axes:
        for d in designs:
            area, colour = d.report.logic_cells, colours[d.entry.profile]
            secret, public = d.secret_cycles / d.most_mhz, d.public_cycles / d.most_mhz
            axes.plot([area, area], [secret, public], ":", color=colour)
            axes.plot(area, public, "o", color=colour, markerfacecolor="white")
            axes.plot(area, secret, "o", color=colour)
            axes.annotate(
                d.entry.label, (area, secret), (6, 2), textcoords="offset points", color=colour
            )
        axes.plot([], [], "ko", label="secret scalar")
        axes.plot([], [], "ko", markerfacecolor="white", label="public scalar")
        axes.set(xlabel="LUT4", ylabel="µs for a checked kP on K-163", yscale="log")
        axes.set_xlim(0, 1.1 * max(d.report.logic_cells for d in designs))
        axes.yaxis.set_major_formatter("{x:,g}")
        axes.grid(alpha=0.3)
        axes.legend(frameon=False)


def main() -> None:
    bitstreams = [route(entry, must_meet_timing=True) for entry in BITSTREAMS]
    trade_off = [route(entry, must_meet_timing=False) for entry in TRADE_OFF]
    draw(trade_off)
    page = PAGE.format(
        samples=SAMPLES,
        bitstreams=bitstream_table(bitstreams),
        trade_off=trade_off_table(trade_off),
    )
    (ROOT / "docs/routed.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
