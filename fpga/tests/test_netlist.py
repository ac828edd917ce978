"""The synthesized netlist, on the cell models of Yosys, computes through its UART pins."""

import itertools
import random

import cocotb
import pytest
from cocotb.clock import Clock
from cocotb.triggers import Timer, with_timeout
from cocotbext.uart import UartSink, UartSource
from kleinian_builder.toolchain import cache_directory, find_tool
from kleinian_fpga.boards import board_by_name
from kleinian_fpga.design import BAUD, make_design
from kleinian_fpga.gate_level import write_gates
from kleinian_model.commands import Command, Error
from kleinian_model.profiles import make_build
from kleinian_testing import bench
from kleinian_testing.bus_host import AT, CLEAR, COLLECT, from_words, to_words, unpack
from kleinian_testing.serial_frames import frame, header, words_of

CELL_MODELS = {"ecp5": "lattice/cells_sim_ecp5.v", "ice40": "ice40/cells_sim.v"}


@pytest.mark.parametrize(
    ("board", "curve", "profile"),
    [
        pytest.param("icebreaker", "K-163", "small", marks=pytest.mark.slow),
        pytest.param("ulx3s-12f", "K-283", "small", marks=pytest.mark.slow),
        pytest.param("ulx3s-85f", "toy19", "fast", marks=pytest.mark.slow),
    ],
)
def test_the_netlist_multiplies_through_its_uart(board, curve, profile):
    build = make_build(curve, profile)
    directory = cache_directory() / "fpga/gates" / f"{board}-{build.name}"
    design = make_design(board_by_name(board), build, directory=directory)
    models = (
        find_tool("yosys").resolve().parents[1]
        / "share/yosys"
        / CELL_MODELS[design.board.family.name]
    )
    bench.run(
        __file__,
        "kln_board",
        [write_gates(design)],
        build=build,
        settings={"mhz": design.core.mhz, "button_up": design.board.button_active_low},
        # Neither the netlist nor the models are written to pass lint.
        flags=[
            "-Wno-fatal",
            "-Wno-lint",
            "-Wno-style",
            "--no-timing",
            f"-I{models.parent}",
            "-v",
            str(models),
        ],
        optimize="-O1",
    )


class Host:
    def __init__(self, dut):
        self.source = UartSource(dut.uart_rx_i, baud=BAUD)
        self.sink = UartSink(dut.uart_tx_o, baud=BAUD)
        self.sequence = itertools.cycle(range(1, 100))

    async def access(self, write, register, count, words=()):
        head = header(next(self.sequence), write, AT[register], count)
        await self.source.write(frame(head, words))
        reply = bytearray()
        while len(reply) < len(frame(head, [] if write else [0] * count)):
            reply += await with_timeout(self.sink.read(1), 2, "ms")
        return from_words(words_of(bytes(reply), head))

    async def read(self, register, count=1):
        return await self.access(0, register, count)

    async def write(self, register, value, count=1):
        await self.access(1, register, count, to_words(value, count))

    async def multiply(self, command, k, point):
        words = bench.current_build().words
        for register, value in (("u", k), ("px", point[0]), ("py", point[1])):
            await self.write(register, value, words)
        await self.write("command", command)
        while not (status := unpack("status", await self.read("status")))["done"]:
            pass
        result = await self.read("x", words), await self.read("y", words)
        await self.write("control", COLLECT)
        return status["error"], result


@cocotb.test(timeout_time=100, timeout_unit="ms")
async def multiplies_and_refuses(dut):
    build = bench.current_build()
    curve = build.curve
    dut.button_i.value = bench.setting("button_up")
    dut.uart_rx_i.value = 1
    Clock(dut.oscillator_i, 2 * round(5e5 / bench.setting("mhz")), "ps", impl="gpi").start()
    await Timer(100, "us")
    host = Host(dut)
    await host.write("control", CLEAR)

    x, y = point = curve.multiply(random.randrange(1, curve.order), curve.generator)
    for command in (Command.LADDER, Command.KLEINIAN, Command.REGULAR):
        if command in build.commands:
            k = random.randrange(1, curve.order)
            assert await host.multiply(command, k, point) == (Error.NONE, curve.multiply(k, point))
    assert await host.multiply(Command.LADDER, k, (x, y ^ 1)) == (Error.OFF_CURVE, (0, 0))
