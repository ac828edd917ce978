"""kln_residues_rom: what each window adds to the checksum of a hardened engine."""

from pathlib import Path

from kleinian_microcode.compiler import compile_build
from kleinian_model import converter
from kleinian_model.profiles import Build
from kleinian_model.seals import seals
from kleinian_model.tau import Kleinian

from . import rom


def write(build: Build, directory: Path) -> list[Path]:
    """An address is the step, and then a window_t: valid, negative and the entry."""
    checksum, mu = seals(build.curve), build.curve.mu
    tau, prime = checksum.residue(Kleinian(0, mu)), checksum.prime
    entries = converter.entries(build)
    image = [
        sign * pow(tau, build.parameters.width * step + a, prime) * (tau - mu) ** b % prime
        for step in range(2 ** compile_build(build).sizes["StepBits"])
        for sign in (0, 0, 1, -1)
        for a, b in entries
    ]
    return [rom.write(directory, "residues", checksum.bits, image, block=True)]
