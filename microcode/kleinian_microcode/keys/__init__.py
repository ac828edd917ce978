"""The key unit's program: its instruction set, assembler, check of secrecy and simulator."""

from functools import cache

from kleinian_model.profiles import Build

from . import secrecy
from .assembler import Assembler
from .commands import Commands
from .isa import Program
from .masked_commands import MaskedCommands


@cache
def key_program(build: Build) -> Program:
    """The program of this build. It has passed the checks of secrecy.py."""
    assembler = Assembler(build)
    (MaskedCommands if build.hardened else Commands)(assembler).write()
    program = assembler.program()
    secrecy.check(program)
    return program
