"""An exported core as a LiteX module."""

import os
from pathlib import Path
from typing import Any

from kleinian_builder.export import Options
from kleinian_model.profiles import Build
from litex.gen import LiteXModule
from litex.soc.cores.dma import WishboneDMAReader, WishboneDMAWriter
from litex.soc.interconnect import axi, wishbone
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourceLevel
from migen import ClockSignal, If, Instance, Mux, ResetSignal, Signal

from .._export import write_export

_HEADER = Path(__file__).with_name("kln_litex.h")
_AS_IN_MEMORY = "big"  # LiteX's DMA swaps the bytes of a word for "little", whatever the CPU


class Core(LiteXModule):
    """Its members, of which add_kleinian connects the first three:

    bus                      the registers
    ev                       the events `core`, which is irq_o, and on `stream` also `dma`
    reader, writer           on `stream`: the DMA of requests, and of results
    busy, error              outputs, such as for LEDs
    entropy, entropy_valid   inputs, for a build that takes random words
    """

    def __init__(
        self, platform: Any, build: Build, name: str = "kln", converter_domain: str | None = None
    ) -> None:
        bus = "axi" if build.streams else "wishbone"
        self._platform, self._build = platform, build
        self._options = Options(name, bus, verilog=True, single_clock=converter_domain is None)
        self._top = self._options.top(build).replace("kln", name, 1)

        self.busy, self.error = Signal(), Signal()
        self.ev = EventManager()
        self.ev.core = EventSourceLevel(name="core", description="The core's own interrupt.")
        ports = {
            "i_clk_i": ClockSignal(),
            "i_rst_i": ResetSignal(),
            "i_conv_clk_i": ClockSignal(converter_domain) if converter_domain else 0,
            "o_irq_o": self.ev.core.trigger,
            "o_busy_o": self.busy,
            "o_error_o": self.error,
        }
        # No error is passed to the bus, where many of LiteX's CPUs would wait for ever for an
        # acknowledgement. The driver finds a refusal in STATUS.
        if build.streams:
            ports |= self._axi_lite() | self._requests() | self._results()
        else:
            ports |= self._wishbone()
        if build.takes_entropy:
            self.entropy, self.entropy_valid = Signal(32), Signal()
            ports |= {"i_entropy_i": self.entropy, "i_entropy_valid_i": self.entropy_valid}
        self.ev.finalize()
        self.specials += Instance(self._top, **ports)

    def _wishbone(self) -> dict[str, Any]:
        self.bus = bus = wishbone.Interface(data_width=32, address_width=32, addressing="word")
        ack, err = Signal(), Signal()
        self.comb += bus.ack.eq(ack | err)
        return {
            **{f"i_s_wb_{pin}": getattr(bus, pin) for pin in ("cyc", "stb", "we", "dat_w", "sel")},
            "i_s_wb_adr": bus.adr[:10],
            "o_s_wb_ack": ack,
            "o_s_wb_err": err,
            "o_s_wb_dat_r": bus.dat_r,
        }

    def _axi_lite(self) -> dict[str, Any]:
        self.bus = bus = axi.AXILiteInterface(data_width=32, address_width=32)
        ports = {
            "i_s_axil_wdata": bus.w.data,
            "i_s_axil_wstrb": bus.w.strb,
            "o_s_axil_rdata": bus.r.data,
        }
        for name in "aw", "ar":
            ports[f"i_s_axil_{name}addr"] = getattr(bus, name).addr[:12]
            ports[f"i_s_axil_{name}prot"] = Signal(3)
        for name in "aw", "ar", "w":
            ports[f"i_s_axil_{name}valid"] = getattr(bus, name).valid
            ports[f"o_s_axil_{name}ready"] = getattr(bus, name).ready
        for name in "b", "r":
            ports[f"o_s_axil_{name}valid"] = getattr(bus, name).valid
            ports[f"i_s_axil_{name}ready"] = getattr(bus, name).ready
            ports[f"o_s_axil_{name}resp"] = Signal(2)
        return ports

    def _requests(self) -> dict[str, Any]:
        """LiteX's FIFO would keep old scalars, and go on sending after the DMA is stopped. One
        register stands in its place, which is zero whenever it is empty."""
        self.reader = WishboneDMAReader(_master(), _AS_IN_MEMORY, fifo_depth=0, with_csr=True)
        words = self.reader.source
        valid, ready, last, data = Signal(), Signal(), Signal(), Signal(32)
        arriving = words.valid & self.reader.enable
        self.comb += words.ready.eq(ready | ~valid)
        self.sync += If(
            words.ready | ~self.reader.enable,
            valid.eq(arriving),
            last.eq(words.last),
            data.eq(Mux(arriving, words.data, 0)),
        )
        return {
            "i_s_axis_tvalid": valid,
            "o_s_axis_tready": ready,
            "i_s_axis_tlast": last,
            "i_s_axis_tdata": data,
        }

    def _results(self) -> dict[str, Any]:
        """The writer ends by its length, and not by TLAST. While it is off, it drops all words."""
        self.writer = WishboneDMAWriter(_master(), _AS_IN_MEMORY, with_csr=True)
        self.ev.dma = EventSourceLevel(name="dma", description="The last result is in memory.")
        self.comb += self.ev.dma.trigger.eq(self.writer.done)
        return {
            "o_m_axis_tvalid": self.writer.sink.valid,
            "i_m_axis_tready": self.writer.sink.ready,
            "o_m_axis_tlast": Signal(),
            "o_m_axis_tdata": self.writer.sink.data,
        }

    def do_finalize(self) -> None:
        """Only now has LiteX's builder named its output folder."""
        name = self._options.prefix
        directory = Path(self._platform.output_dir or "build", name).absolute()
        header = {f"include/{_HEADER.name}": _HEADER.read_text("utf-8")}
        write_export(self._build, directory, self._options, header)
        # In the same file, since tools differ on whether a macro reaches the next.
        source = directory / f"{name}_litex.v"
        macro = f"`define {name.upper()}_ROM_DIRECTORY {_verilog_string(directory / 'rom')}\n"
        source.write_text(macro + (directory / f"{self._top}.v").read_text("utf-8"), "utf-8")
        self._platform.add_source(str(source))


def _master() -> Any:
    return wishbone.Interface(data_width=32, address_width=32, addressing="word")


def _verilog_string(path: Path) -> str:
    letters = (
        chr(byte) if bytes([byte]).isalnum() or byte in b"/._-" else f"\\{byte:03o}"
        for byte in os.fsencode(path)
    )
    return f'"{"".join(letters)}"'
