"""The bus side of the core around a stub in its engines' place, and what the stub computes."""

import functools
import tempfile
from pathlib import Path

from kleinian_builder import verilate
from kleinian_builder.cache import cached_file
from kleinian_builder.generate import shell_sources

STUBS = Path(__file__).parent / "stub"


def sources(build, directory):
    shell = shell_sources(build, directory)
    if build.streams:
        return [STUBS / "kln_stream_code_pkg.sv", *shell, STUBS / "kln_stream_engines.sv"]
    return [*shell, STUBS / "kln_engine.sv"]


@functools.cache
def model(build, builder=verilate.build_model):
    with tempfile.TemporaryDirectory() as directory:
        files = sources(build, Path(directory))
        inputs = [*files, verilate.HARNESS, Path(verilate.__file__)]
        name = f"stub-{builder.__name__}-{build.name}"
        return cached_file(name, inputs, lambda work: builder(build, files, work))


def result(build, px=0, py=0, qx=0, qy=0, blind=0, u=0, v=0):
    mask = 2**build.curve.m - 1
    return (px ^ qx ^ u) & mask, (py ^ qy ^ blind ^ v) & mask
