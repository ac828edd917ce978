"""What the simulated SoC and the board's have in common: the core, and the firmware in the ROM."""

from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

from kleinian.litex import add_kleinian
from kleinian_builder.processes import run_tool
from kleinian_builder.toolchain import ROOT
from kleinian_model.packets import result_words
from kleinian_model.profiles import Build
from litex.soc.integration.builder import Builder

from . import inputs

_FIRMWARE = Path(__file__).parent / "firmware"
_STRINGS = ROOT / "sim/soc/firmware"
_LITEX = Path(str(files("litex"))) / "soc"


def settings(build: Build) -> dict[str, Any]:
    """For SoCCore. A batch's packets lie in block RAM, since the firmware starts no SDRAM."""
    packet_bytes = 4 * (1 + 4 * build.words + result_words(build.words))
    batch_bytes = len(inputs.of(build).scalars) * packet_bytes
    return {
        "cpu_type": "vexriscv",
        "integrated_rom_size": 0x10000,
        "integrated_rom_init": [0],  # so that LiteX names a file for it, and builds no BIOS
        "integrated_sram_size": 0x4000,
        "integrated_main_ram_size": 1 << batch_bytes.bit_length() if build.streams else 0,
        "timer_uptime": True,
    }


def generate(soc: Any, build: Build, directory: Path, **toolchain: Any) -> Path:
    """Adds the core, and writes everything up to LiteX's build script, whose folder it returns."""
    add_kleinian(soc, build.curve.name, build.profile, asdict(build.parameters))
    builder = Builder(soc, output_dir=str(directory), compile_software=False)
    builder.build(run=False, **toolchain)

    image = _firmware(build, directory)
    words = (int.from_bytes(image[i : i + 4], "little") for i in range(0, len(image), 4))
    gateware = Path(builder.gateware_dir)
    rom = gateware / f"{soc.get_build_name()}_rom.init"
    rom.write_text("".join(f"{word:08x}\n" for word in words))
    return gateware


def _firmware(build: Build, directory: Path) -> bytes:
    """The driver comes from the export, as it would for a user."""
    (directory / "software/include/inputs.h").write_text(inputs.header(build))
    cpu = _LITEX / "cores/cpu/vexriscv"
    command: list[str | Path] = [ROOT / ".tools/llvm/bin/clang", "--target=riscv32-unknown-elf"]
    command += ["-march=rv32im_zicsr", "-std=gnu11", "-O2", "-ffreestanding", "-nostdlib"]
    command += ["-Wall", "-Wextra", "-Werror", "-ffunction-sections", "-fdata-sections"]
    command += ["-Ikln/include", f"-I{_STRINGS}"]
    for folder in "software/include", _LITEX / "software/include", cpu:
        command += ["-isystem", folder]
    command += ["-fuse-ld=lld", "-Wl,--gc-sections,--oformat=binary", "-Lsoftware/include"]
    command += ["-T", _FIRMWARE / "link.ld", "-o", "software/firmware.bin"]
    command += [cpu / "crt0.S", _STRINGS / "string.c", *sorted(_FIRMWARE.glob("*.c"))]
    run_tool([*command, *sorted(directory.glob("kln/driver/*/*.c"))], directory)
    return (directory / "software/firmware.bin").read_bytes()
