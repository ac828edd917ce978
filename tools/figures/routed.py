"""Routes each design of docs/results/routed.md, and writes that page and its plot."""

from dataclasses import dataclass, field
from functools import partial

from kleinian_builder.locking import locked
from kleinian_builder.toolchain import ROOT
from kleinian_fpga import flow
from kleinian_fpga.boards import board_by_name
from kleinian_fpga.design import Design, make_design
from kleinian_fpga.netlist import Netlist
from kleinian_model.profiles import make_build

from .cycles import mean_cycles
from .kept import Row, kept
from .markdown import table
from .plot import BLUE, GREEN, ORANGE, figure

SAMPLES = 1000
PAGE = """\
# Routed designs

`make routed-table` writes this page. Each design is [a whole board's](../integrating/boards.md),
UART bridge included, after routing with seed 1, at speed grade 6 on ECP5. None has run on a board.

LUT4 counts nextpnr's logic cells. Times run from the accepted request to the result, conversion and
point checks included: latency cycles from the simulated RTL, as a mean over {samples:,} scalars for
`public`. `secret` is the fastest constant-time method. Without a converter, both are the ladder.

## Bitstreams

These meet timing with 3% to spare. A clock is given as the bitstream sets it, with what nextpnr
reports in brackets. Times are at the clocks as set.

{bitstreams}
## Area against time

K-163 on the ulx3s-85f. Here both clocks are scaled together, to the most that the routed design
allows with 3% to spare.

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
    figures: Row

    @property
    def area(self) -> float:
        return self.figures["LUT4"]

    @property
    def set_mhz(self) -> float:
        return self.figures["core set"]

    @property
    def most_mhz(self) -> float:
        """Of the core, while the converter keeps its ratio to it."""
        clocks = (name for name in ("core", "converter") if name in self.figures)
        scale = min(self.figures[c] / self.figures[f"{c} set"] for c in clocks)
        return self.set_mhz * scale / (1 + flow.MARGIN)

    def microseconds(self, mhz: float) -> list[float]:
        return [self.figures[scalar] / mhz for scalar in ("secret", "public")]

    def times(self, mhz: float) -> list[str]:
        return [f"{time:,.1f}" for time in self.microseconds(mhz)]

    def clock(self, name: str) -> str:
        if name not in self.figures:
            return ""
        return f"{self.figures[f'{name} set']:.0f} ({self.figures[name]:.1f})"


def measure(entry: Entry, design: Design) -> Row:
    flow.check_fit(design, flow.measure_area(design))
    report = flow.route(design)
    if entry in BITSTREAMS:
        flow.pack_bitstream(design, report)
    core = entry.curve, entry.profile, entry.overrides
    secret = public = mean_cycles(*core, "secret", 1).latency
    if design.build.has_converter:
        public = mean_cycles(*core, "public", SAMPLES).latency
    return {
        "LUT4": report.logic_cells,
        "flip-flops": Netlist(design.directory / flow.NETLIST).flip_flops,
        "block RAMs": report.block_rams,
        **{name: clock.achieved_mhz for name, clock in report.clocks.items()},
        **{f"{name} set": clock.constraint_mhz for name, clock in report.clocks.items()},
        "secret": secret,
        "public": public,
    }


def route(entry: Entry) -> Routed:
    build = make_build(entry.curve, entry.profile, entry.overrides)
    design = make_design(board_by_name(entry.board), build)
    design.directory.mkdir(parents=True, exist_ok=True)
    with locked(design.directory / "lock"):
        return Routed(entry, kept("routed", design, partial(measure, entry)))


def bitstream_table(designs: list[Routed]) -> str:
    heading = ["board", "curve", "profile", "LUT4", "flip-flops", "block RAMs", "core MHz"]
    rows = (
        [
            *(d.entry.board, d.entry.curve, f"`{d.entry.label}`"),
            *(f"{d.figures[cells]:,}" for cells in ("LUT4", "flip-flops", "block RAMs")),
            *(d.clock("core"), d.clock("converter"), *d.times(d.set_mhz)),
        ]
        for d in designs
    )
    return table([*heading, "converter MHz", "`secret` µs", "`public` µs"], rows, names=3)


def trade_off_table(designs: list[Routed]) -> str:
    rows = (
        [f"`{d.entry.label}`", f"{d.area:,}", f"{d.most_mhz:.1f}"] + d.times(d.most_mhz)
        for d in designs
    )
    return table(["profile", "LUT4", "core MHz", "`secret` µs", "`public` µs"], rows)


def draw(designs: list[Routed]) -> None:
    colours = {"fast": BLUE, "paper": ORANGE, "small": GREEN}
    with figure(ROOT / "docs/results/area-time.svg", 8.5, 4.5) as axes:
        for d in designs:
            area, colour = d.area, colours[d.entry.profile]
            secret, public = d.microseconds(d.most_mhz)
            axes.plot([area, area], [secret, public], ":", color=colour)
            axes.plot(area, public, "o", color=colour, markerfacecolor="white")
            axes.plot(area, secret, "o", color=colour)
            axes.annotate(
                d.entry.label, (area, secret), (6, 2), textcoords="offset points", color=colour
            )
        axes.plot([], [], "ko", label="secret scalar")
        axes.plot([], [], "ko", markerfacecolor="white", label="public scalar")
        axes.set(xlabel="LUT4", ylabel="µs for a checked kP on K-163", yscale="log")
        axes.set_xlim(0, 1.1 * max(d.area for d in designs))
        axes.yaxis.set_major_formatter("{x:,g}")
        axes.grid(alpha=0.3)
        axes.legend(frameon=False)


def main() -> None:
    bitstreams = [route(entry) for entry in BITSTREAMS]
    trade_off = [route(entry) for entry in TRADE_OFF]
    draw(trade_off)
    page = PAGE.format(
        samples=SAMPLES,
        bitstreams=bitstream_table(bitstreams),
        trade_off=trade_off_table(trade_off),
    )
    (ROOT / "docs/results/routed.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
