"""Counts the cycles of kln_mul on a simulated core, from its first write to its last read.

Run as a program, it prints that column of docs/results/performance.md.
"""

import argparse
import ctypes
import random
from statistics import fmean

import kleinian
from kleinian_builder.model_cache import model_path
from kleinian_model.profiles import make_build

from .bus_host import Host, Move, Status


def mean_cycles(build, method, count):
    """The driver blinds what it can, and sleeps until the interrupt. Each result is checked."""
    rng, curve, library, cycles = random.Random(1), build.curve, kleinian.software(), []
    with Host(build, model_path(build)) as host:
        reads = []

        def read(*arguments):
            status = host.link.read(*arguments)
            reads.append(host.cycles())
            return status

        assert host.attach(read=Move(read)) == Status.OK
        host.blind_with(lambda _, out, size: bool(ctypes.memmove(out, rng.randbytes(size), size)))
        for _ in range(count):
            k, multiple = rng.randrange(1, curve.order), rng.randrange(1, curve.order)
            point = library.mul(curve.name, multiple)
            while host.status()["busy"]:  # with wiping, after the reset or the last request
                pass
            start = host.cycles()
            assert host.mul(k, point, method) == library.mul(curve.name, k, point)
            cycles.append(reads[-1] - start)
    return fmean(cycles)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("curve")
    parser.add_argument("profile")
    parser.add_argument("--count", type=int, default=1000)
    options = parser.parse_args()
    build = make_build(options.curve, options.profile)
    print("method    cycles from the first write to the last read")
    for command in build.commands:
        if command.row.method and len(command.row.scalars) == 1:
            name = command.row.method.name
            # Every constant-time request takes the same time.
            count = 3 if command.row.secret else options.count
            print(f"{name:9} {mean_cycles(build, name, count):,.1f}", flush=True)


if __name__ == "__main__":
    main()
