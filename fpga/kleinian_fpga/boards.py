"""A board is a folder in fpga/boards that holds a board.toml."""

import re
import tomllib
from dataclasses import dataclass, field
from math import ceil, inf
from pathlib import Path

from kleinian_model.clocks import SPEED_GRADES

from .families import FAMILIES, Family

FPGA = Path(__file__).resolve().parents[1]
BOARDS = FPGA / "boards"
_HIGHEST_REFERENCE_MHZ = 25


@dataclass(frozen=True)
class Pins:
    oscillator: str
    button: str
    uart_rx: str
    uart_tx: str
    leds: list[str]
    pulled_up: list[str] = field(default_factory=list)  # unused, but they must not fall low

    @property
    def pulled_up_ports(self) -> dict[str, str]:
        """The pin of each input port that exists only to carry a pull-up."""
        return {f"pulled_up_{i}": pin for i, pin in enumerate(self.pulled_up)}


@dataclass(frozen=True)
class Pll:
    multiply: int
    divide: int
    mhz: float


@dataclass(frozen=True)
class Board:
    name: str
    family: Family
    pins: Pins
    device: list[str]  # arguments of nextpnr
    programmer: list[str]  # arguments of openFPGALoader
    oscillator_mhz: float
    speed_grade: int = 6  # picks the table of default clocks
    highest_mhz: float = inf
    logic_cells: float = inf
    button_active_low: bool = False
    leds_active_low: bool = False

    @property
    def predivide(self) -> int:
        """A PLL multiplies by a whole number, so a slow reference gives it finer steps."""
        return ceil(self.oscillator_mhz / _HIGHEST_REFERENCE_MHZ)

    def pll(self, mhz: float) -> Pll:
        """The fastest clock that is not above `mhz`."""
        low, high = self.family.vco_mhz
        reference = self.oscillator_mhz / self.predivide
        settings = [
            Pll(multiply, divide, reference * multiply / divide)
            for multiply in range(1, 129)
            if low <= reference * multiply <= high
            for divide in self.family.dividers
        ]
        slowest, fastest = self.family.output_mhz
        allowed = [pll for pll in settings if slowest <= pll.mhz <= mhz + 1e-6]
        if not allowed or mhz > fastest:
            raise ValueError(
                f"the PLL of {self.name} cannot make a clock as "
                f"{'fast' if allowed else 'slow'} as {mhz:g} MHz; "
                f"its output is {slowest:g} to {fastest:g} MHz"
            )
        middle = (low + high) / 2 / reference
        return max(allowed, key=lambda pll: (pll.mhz, -abs(pll.multiply - middle)))

    def constraints(self) -> str:
        """nextpnr derives the constraint of each PLL output from the oscillator's."""
        pins = self.pins
        ports = {
            "oscillator_i": pins.oscillator,
            "button_i": pins.button,
            "uart_rx_i": pins.uart_rx,
            "uart_tx_o": pins.uart_tx,
        }
        for i, pin in enumerate(pins.leds):
            ports[f"leds_o[{i}]" if len(pins.leds) > 1 else "leds_o"] = pin
        lines = [self.family.pin_constraint.format(port=p, pin=pin) for p, pin in ports.items()]
        lines += [
            self.family.pulled_up_constraint.format(port=port, pin=pin)
            for port, pin in pins.pulled_up_ports.items()
        ]
        clock = self.family.clock_constraint.format(port="oscillator_i", mhz=self.oscillator_mhz)
        return "\n".join([*lines, clock, ""])


def board_names() -> list[str]:
    return sorted(path.parent.name for path in BOARDS.glob("*/board.toml"))


def board_by_name(name: str) -> Board:
    for known in board_names():
        if known.lower() == name.lower():
            return read_board(BOARDS / known / "board.toml")
    raise ValueError(f"unknown board {name!r}; the boards are {', '.join(board_names())}")


def read_board(path: Path) -> Board:
    try:
        fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        family = fields.pop("family", None)
        if family not in FAMILIES:
            raise ValueError(f"family must be one of {', '.join(FAMILIES)}")
        pins = Pins(**fields.pop("pins", {}))
        board = Board(path.parent.name, FAMILIES[family], pins, **fields)
        _check(board)
    except (TypeError, ValueError) as error:
        reason = re.sub(r"^\w+\.__init__\(\) ", "", str(error))
        raise ValueError(f"{path}: {reason}") from None
    return board


def _check(board: Board) -> None:
    lists = {"device": board.device, "programmer": board.programmer, "leds": board.pins.leds}
    lists["pulled_up"] = board.pins.pulled_up
    for name, value in lists.items():
        if not isinstance(value, list):
            raise ValueError(f"{name} must be a list")
    if not 1 <= len(board.pins.leds) <= 4:
        raise ValueError("leds must list 1 to 4 pins")
    if board.speed_grade not in SPEED_GRADES:
        raise ValueError(f"speed_grade must be one of {', '.join(map(str, SPEED_GRADES))}")
    low, high = board.family.reference_mhz
    if not low <= board.oscillator_mhz <= high:
        raise ValueError(f"oscillator_mhz must be {low} to {high} on {board.family.name}")
