"""What the flow has to know about each FPGA family."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    name: str
    synthesis: str  # the Yosys command
    placer: str
    constraint_option: str
    pin_constraint: str
    pulled_up_constraint: str
    clock_constraint: str
    layout_option: str  # makes nextpnr write what the packer reads
    packer: tuple[str, ...]
    bitstream: str
    reference_mhz: tuple[float, float]  # the oscillators that kln_pll accepts
    vco_mhz: tuple[float, float]
    dividers: Sequence[int]
    output_mhz: tuple[float, float]  # of the PLL
    plls: int
    logic_cell: str  # nextpnr's names, from here on
    block_ram: str
    dsp: str


ECP5 = Family(
    name="ecp5",
    # Wide LUTs would nearly double the area of the multiplexers.
    synthesis="synth_ecp5 -nowidelut",
    # Its wires are a fifth shorter than those of the default placer, and route in half the time.
    placer="static",
    constraint_option="--lpf",
    pin_constraint='LOCATE COMP "{port}" SITE "{pin}";\nIOBUF PORT "{port}" IO_TYPE=LVCMOS33;',
    pulled_up_constraint=(
        'LOCATE COMP "{port}" SITE "{pin}";\nIOBUF PORT "{port}" PULLMODE=UP IO_TYPE=LVCMOS33;'
    ),
    clock_constraint='FREQUENCY PORT "{port}" {mhz} MHZ;',
    layout_option="--textcfg",
    packer=("ecppack", "--compress"),
    bitstream="kleinian.bit",
    reference_mhz=(10, 400),
    vco_mhz=(400, 800),
    dividers=range(1, 129),
    output_mhz=(3.125, 400),
    plls=2,
    logic_cell="TRELLIS_COMB",
    block_ram="DP16KD",
    dsp="MULT18X18D",
)

ICE40 = Family(
    name="ice40",
    synthesis="synth_ice40 -device u",
    placer="heap",
    constraint_option="--pcf",
    pin_constraint="set_io {port} {pin}",
    pulled_up_constraint="set_io -pullup yes {port} {pin}",
    clock_constraint="set_frequency {port} {mhz}",
    layout_option="--asc",
    packer=("icepack",),
    bitstream="kleinian.bin",
    reference_mhz=(10, 17),
    vco_mhz=(533, 1066),
    dividers=(2, 4, 8, 16, 32, 64),
    output_mhz=(16, 275),
    plls=1,
    logic_cell="ICESTORM_LC",
    block_ram="ICESTORM_RAM",
    dsp="ICESTORM_DSP",
)

FAMILIES = {family.name: family for family in (ECP5, ICE40)}
