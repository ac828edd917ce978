"""Runs the driver bare-metal on a PicoRV32 beside the core, and compares with portable C there."""

import argparse
import hashlib
import shutil
import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from kleinian_builder.cache import cached_file
from kleinian_builder.generate import generate
from kleinian_builder.processes import run_tool
from kleinian_builder.toolchain import ToolError
from kleinian_builder.verilate import HARNESS, compile_design
from kleinian_model.curve import Curve
from kleinian_model.curves import curve_by_name
from kleinian_model.profiles import PROFILES, Build, make_build
from kleinian_testing.zigbee_reference import compressed

from . import credentials
from .image import DRIVER, PROTOCOLS, SEC1, SLOTS, ZIGBEE, Firmware

HERE = Path(__file__).parent
CPU = Path(str(files("pythondata_cpu_picorv32"))) / "verilog/picorv32.v"
WRONG_SIGNATURE = 33  # KLN_ERR_SIGNATURE
TITLES = {
    "zigbee": "Zigbee key establishment, one side",
    "aes": "of which AES",
    "slot_zigbee": "The same exchange with its key in a slot",
}
# What portable C does in place of a call on a slot.
WITHOUT_SLOTS = {
    "kln_slot_sign": "kln_ecdsa_sign",
    "kln_slot_ecdh": "kln_ecdh",
    "slot_zigbee": "zigbee",
}


class Measurement(NamedTuple):
    cycles: int
    stack: int
    result: int


def simulator(build: Build, scratch: Path) -> Path:
    sources = [*generate(build, scratch), HERE / "kln_soc.sv", CPU]

    def make(directory: Path) -> Path:
        shutil.copy(HERE / "harness.cpp", directory)
        (directory / "cpu.vlt").write_text('`verilator_config\nlint_off -file "*picorv32.v"\n')
        options = ["-Wall", "-O3", "--x-assign", "fast", "--timescale", "1ns/1ps"]
        options += ["--top-module", "kln_soc", "-LDFLAGS", "-static-libstdc++ -static-libgcc"]
        return compile_design(options, [directory / "cpu.vlt", *sources], directory, "program")

    return cached_file(f"soc-{build.name}", [*sources, HERE / "harness.cpp", HARNESS], make)


def simulate(program: Path, firmware: Firmware) -> tuple[int, dict[str, dict[str, Measurement]]]:
    """The private key, and the measurements by engine and operation."""
    image = firmware.image()
    words = (int.from_bytes(image[i : i + 4], "little") for i in range(0, len(image), 4))
    (firmware.directory / "image.hex").write_text("".join(f"{word:08x}\n" for word in words))
    console = run_tool([program, "+firmware=image.hex"], firmware.directory)
    if not console.endswith("done\n"):
        raise ToolError("the firmware stopped early", console)
    (_, key), *rows, _ = (line.split() for line in console.splitlines())
    engines: dict[str, dict[str, Measurement]] = {"core": {}, "software": {}}
    for engine, operation, *numbers in rows:
        engines[engine][operation] = Measurement(*(int(number, 16) for number in numbers))
    return int(key, 16), engines


def is_right(curve: Curve, d: int, measured: dict[str, Measurement]) -> bool:
    """By the affine model. The firmware multiplies its own public key by d."""
    n, width = curve.order, 8 * ((curve.m + 7) // 8)
    x, y = curve.multiply(d * d % n, curve.generator) or (0, 0)
    r, s = divmod(measured["kln_ecdsa_sign"].result, 256 ** ((n.bit_length() + 7) // 8))
    e = int.from_bytes(hashlib.sha256(b"sample").digest()) >> max(0, 256 - n.bit_length())
    commitment = s and curve.multiply((e + r * d) * pow(s, -1, n) % n, curve.generator)
    expected = dict.fromkeys(["kln_mul", "kln_mul_vartime"], (4 << width | x) << width | y)
    expected |= {"kln_ecdh": x, "kln_ecdsa_verify": WRONG_SIGNATURE}
    expected["kln_point_encode_on"] = int.from_bytes(compressed(curve, d))
    if outcome := credentials.outcome(curve):
        expected["zigbee"] = int.from_bytes(outcome)
    for with_slot in WITHOUT_SLOTS.keys() & measured.keys():
        expected[with_slot] = measured[WITHOUT_SLOTS[with_slot]].result  # itself checked here
    signed = isinstance(commitment, tuple) and commitment[0] % n == r
    return signed and all(measured[name].result == value for name, value in expected.items())


def report(build: Build, scratch: Path) -> None:
    program = simulator(build, scratch)
    firmware = Firmware(build.curve, scratch / "firmware")
    d, engines = simulate(program, firmware)
    for engine, measured in engines.items():
        if not is_right(build.curve, d, measured):
            raise ToolError(f"a result from the {engine} is wrong", repr(measured))

    print(f"{build.name} beside a PicoRV32; every result agrees with the reference model\n")
    print(
        "| call | cycles, core | cycles, portable C | speed-up | stack, core | stack, portable C |"
    )
    print("|---" + "|--:" * 5 + "|")
    for name, core in engines["core"].items():
        soft = engines["software"][WITHOUT_SLOTS.get(name, name)]
        cycles = f"{core.cycles:,} | {soft.cycles:,} | {soft.cycles / core.cycles:,.0f}"
        stack = f"{core.stack:,} | {soft.stack:,}" if core.stack else "|"
        print(f"| {TITLES.get(name, f'`{name}`')} | {cycles} | {stack} |")
    print("\n| linked | flash bytes |\n|---|--:|")
    for title, functions in {
        "Driver and `kln_mul`": [*DRIVER, "kln_curve_by_name", "kln_mul"],
        "Driver and protocols": DRIVER + PROTOCOLS,
        "Driver, protocols and SEC 1": DRIVER + PROTOCOLS + SEC1,
        "Driver and Zigbee key establishment": DRIVER + ZIGBEE,
        "Driver and slot keys": DRIVER + SLOTS,
        "Portable C, protocols and SEC 1": ["kln_software", *PROTOCOLS, *SEC1],
        "`kln_sha256`": ["kln_sha256"],
    }.items():
        print(f"| {title} | {firmware.flash_bytes(functions):,} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="soc", description=__doc__)
    parser.add_argument("curve")
    parser.add_argument("profile", choices=PROFILES)
    parser.add_argument("overrides", nargs="*", metavar="NAME=VALUE")
    arguments = parser.parse_args()
    overrides = dict(item.partition("=")[::2] for item in arguments.overrides)
    try:
        build = make_build(curve_by_name(arguments.curve), arguments.profile, overrides)
    except ValueError as error:
        parser.error(str(error))
    try:
        with tempfile.TemporaryDirectory() as scratch:
            report(build, Path(scratch))
    except ToolError as error:
        sys.exit(f"{error.log}\nsoc: {error}")


if __name__ == "__main__":
    main()
