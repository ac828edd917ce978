"""Builds the C library and the firmware for RV32, and measures what goes into flash."""

import sys
from collections.abc import Iterable
from pathlib import Path

from kleinian_builder import register_map
from kleinian_builder.processes import run_tool
from kleinian_builder.toolchain import ROOT
from kleinian_model.curve import Curve

from . import credentials

FIRMWARE = Path(__file__).parent / "firmware"
CLANG = [str(ROOT / ".tools/llvm/bin/clang"), "--target=riscv32-unknown-elf", "-march=rv32imc"]

PROTOCOLS = ["kln_curve_by_name", "kln_keygen", "kln_ecdh", "kln_ecdsa_sign", "kln_ecdsa_verify"]
PROTOCOLS += ["kln_ecmqv", "kln_ecqv_public_key", "kln_point_decompress", "kln_point_set"]
SEC1 = ["kln_point_decode_on", "kln_point_encode_on"]
ZIGBEE = ["kln_zigbee_curve", "kln_zigbee_start", "kln_zigbee_receive", "kln_zigbee_confirm"]
DRIVER = ["kln_mmio_transport", "kln_device_init", "kln_device_engine"]
SLOTS = ["kln_curve_by_name", "kln_slot_generate", "kln_slot_open", "kln_slot_lock"]
SLOTS += ["kln_slot_sign", "kln_slot_ecdh"]


class Firmware:
    """The objects for one curve, compiled in `directory`."""

    def __init__(self, curve: Curve, directory: Path) -> None:
        self.directory = directory
        directory.mkdir(parents=True)
        run_tool([sys.executable, "-m", "kleinian_codegen", ".", "--curve", curve.name], directory)
        register_map.write_header(directory)
        (directory / "credentials.h").write_text(credentials.header(curve))

        sources = [*directory.glob("*.c"), *FIRMWARE.glob("*.c")]
        for part in "core", "software", "protocol", "device", "options":
            sources += (ROOT / "host/src" / part).glob("*.c")
        flags = ["-std=gnu11", "-Os", "-ffreestanding", "-Wall", "-Wextra", "-Werror"]
        flags += ["-ffunction-sections", "-fdata-sections", f"-I{FIRMWARE}", "-I."]
        flags += [f"-I{ROOT}/host/include", f"-I{ROOT}/host/src"]
        for source in sources:
            name = f"{source.parent.name}-{source.stem}.o"
            run_tool([*CLANG, *flags, "-c", source, "-o", name], directory)

    def image(self) -> bytes:
        return self._link(self.directory.glob("*.o"))

    def flash_bytes(self, functions: list[str]) -> int:
        """Code and constants of these functions and all that they call."""
        objects = (path for path in self.directory.glob("*.o") if path.name != "firmware-main.o")
        return len(self._link(objects, "-e0", *(f"--undefined={name}" for name in functions)))

    def _link(self, objects: Iterable[Path], *options: str) -> bytes:
        linker = ROOT / ".tools/llvm/bin/ld.lld", "--gc-sections", "--oformat=binary", "-oimage"
        script = f"--script={FIRMWARE}/link.ld"
        run_tool([*linker, script, *options, *sorted(objects)], self.directory)
        return (self.directory / "image").read_bytes()
