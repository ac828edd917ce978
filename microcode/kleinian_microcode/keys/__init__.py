"""The key unit's program: its instruction set, assembler, check of secrecy and simulator."""

from functools import cache

from kleinian_model.profiles import Build

from . import secrecy
from .assembler import Assembler
from .commands import Commands
from .isa import Program


@cache
def key_program(build: Build) -> Program:
    """The program of this build. It has passed the checks of secrecy.py."""
    assembler = Assembler(build)
    Commands(assembler).write()
    program = assembler.program()
    secrecy.check(program)
    return program
