"""The choices of an export, other than its build."""

import re
from dataclasses import dataclass

from kleinian_model.profiles import Build

TOPS = {
    "axi": "kln_top",
    "apb": "kln_apb_top",
    "wishbone": "kln_wishbone_top",
    "uart": "kln_uart_top",
}
STREAM_TOP = "kln_stream_top"  # AXI4-Lite with AXI4-Stream beside it
FEWEST_CLOCKS_PER_BIT, MOST_CLOCKS_PER_BIT = 8, 2**20

_PREFIX = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,31}")


@dataclass(frozen=True)
class Options:
    """Raises ValueError, naming the options, for a set that makes no sense."""

    prefix: str = "kln"  # replaces kln in every name, so that several builds can share a design
    bus: str = "axi"
    verilog: bool = False  # Verilog-2005, in which the two choices below are final
    single_clock: bool = False
    clocks_per_bit: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "prefix", self.prefix.removesuffix("_"))
        if not _PREFIX.fullmatch(self.prefix):
            raise ValueError("a prefix is a letter and up to 31 letters, digits or underscores")
        if self.bus not in TOPS:
            raise ValueError(f"the bus must be one of {', '.join(TOPS)}, not {self.bus!r}")
        if self.clocks_per_bit is None:
            return
        if self.bus != "uart":
            raise ValueError(f"--clocks-per-bit needs --bus uart, not --bus {self.bus}")
        if not FEWEST_CLOCKS_PER_BIT <= self.clocks_per_bit <= MOST_CLOCKS_PER_BIT:
            raise ValueError(
                f"--clocks-per-bit {self.clocks_per_bit} is outside "
                f"{FEWEST_CLOCKS_PER_BIT} to {MOST_CLOCKS_PER_BIT}"
            )

    def top(self, build: Build) -> str:
        return STREAM_TOP if build.streams and self.bus == "axi" else TOPS[self.bus]

    def parameters(self) -> dict[str, int]:
        """Those of the top level."""
        uart = {"ClocksPerBit": self.clocks_per_bit or FEWEST_CLOCKS_PER_BIT}
        return {"SingleClock": int(self.single_clock), **(uart if self.bus == "uart" else {})}
