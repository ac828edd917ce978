"""Flips one bit of the engine or the scalar store during a request, and sees what comes back.

Run as a program, it prints the table in docs/verification.md.
"""

import argparse
import ctypes
import functools
import random
import re
import shutil
import tempfile
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

from kleinian_builder import verilate
from kleinian_builder.cache import cached_file
from kleinian_builder.generate import generate
from kleinian_model.profiles import make_build

from .bus_host import Host, Status
from .requests_of import random_point
from .state import registers

HARNESS = Path(__file__).with_suffix(".cpp")
METHODS = ("ladder", "regular", "kleinian")

_ENGINE = "u_core.gen_engine.u_engine."
_FAP, _LANE = f"{_ENGINE}u_fap.", "u_core.u_queue.gen_lane.u_lane."

# A register is of the first kind that matches its name. One that matches none is not flipped.
DATAPATH = {
    "register file": [f"{_FAP}gen_bank.*"],
    "multiplier": [f"{_FAP}u_multiplier.*"],
    "adder, accumulator, Frobenius": [
        f"{_FAP}gen_parallel.*",
        f"{_FAP}gen_frobenius.u_unit.value_o",
        f"{_ENGINE}u_transfer.gen_converted.u_converter.*",
    ],
}
KINDS = DATAPATH | {
    "scalar store": [f"{_LANE}u_scalars.*"],
    "converter": [f"{_ENGINE}u_scalars.gen_converter.u_converter.*"],
    "bit feeder, term issue": [f"{_ENGINE}u_scalars.*"],
    "sequencer": [f"{_ENGINE}u_sequencer.*"],
    "other control": [f"{_ENGINE}*"],
}
_SCOPE = re.compile(r"((?:(?:u|gen)_[^.]+\.)*)(\w+)")


def _kind(register):
    for kind, patterns in KINDS.items():
        if any(fnmatchcase(register.name, pattern) for pattern in patterns):
            return kind
    return None


@functools.cache
def model(build):
    """The model, and for each kind its variables as (scope, name)."""
    with tempfile.TemporaryDirectory() as directory:
        sources = generate(build, Path(directory))
        variables = {kind: set() for kind in KINDS}
        for register in registers("kln_top", sources):
            if kind := _kind(register):
                scope, name = _SCOPE.match(register.path).groups()
                variables[kind].add((f"TOP.kln_top.{scope}".rstrip("."), name))

        names = sorted({name for found in variables.values() for _, name in found})
        public = Path(directory, "public.vlt")
        lines = [f'public_flat_rw -module "*" -var "{name}"\n' for name in names]
        public.write_text("`verilator_config\n" + "".join(lines))

        def make(work):
            shutil.copy(verilate.HARNESS / "core.cpp", work)
            top = ["--top-module", "kln_top"]
            return verilate._build(build, top, HARNESS, [public, *sources], work)

        inputs = [public, *sources, verilate.HARNESS, HARNESS]
        return cached_file(f"flips-{build.name}", inputs, make), variables


class Campaign(Host):
    def __init__(self, build):
        path, self.variables = model(build)
        super().__init__(build, path)
        self.model.kln_model_find.restype = ctypes.c_void_p
        self.model.kln_model_ignore_contracts(self.context)
        self.rng = random.Random(1)
        curve = build.curve
        jobs = [(self.rng.randrange(curve.order), random_point(curve, self.rng)) for _ in range(16)]
        self.jobs = [(job, curve.multiply(*job)) for job in jobs]
        self.restart()

    def restart(self):
        assert self.attach(max_polls=16) == Status.OK
        self.blind_with(
            lambda _, out, size: bool(ctypes.memmove(out, self.rng.randbytes(size), size))
        )

    def bits(self, kind):
        found = []
        for scope, name in sorted(self.variables[kind]):
            address = self.model.kln_model_find(self.context, scope.encode(), name.encode())
            assert address, f"the model has no {scope}.{name}"
            variable = ctypes.c_void_p(address)
            found += [(variable, bit) for bit in range(self.model.kln_model_bits(variable))]
        return found

    def request(self, method, flip=None, cycle=0):
        job, expected = self.rng.choice(self.jobs)
        assert self.submit(*job, method) == Status.OK
        if flip:
            self.run(cycle)
            self.model.kln_model_flip(*flip)
        outcome = self.collect()
        if isinstance(outcome, Status):
            return "time-out" if outcome == Status.TIMEOUT else "refused"
        return "right" if outcome == expected else "wrong"

    def flips(self, method, kind, count, chosen=lambda bit: True):
        """Counts the outcomes of requests with a flip, and as "next ..." of those after them."""
        self.rng.seed(f"{method} {kind}")  # so that a row does not depend on those before it
        assert self.request(method) == "right"
        latency, outcomes = self.timing[1], Counter()
        bits = [(variable, bit) for variable, bit in self.bits(kind) if chosen(bit)]
        for _ in range(count):
            first = self.request(method, self.rng.choice(bits), self.rng.randrange(latency))
            following = self.request(method)
            outcomes.update([first, f"next {following}"])
            if following != "right" or kind not in DATAPATH:
                self.reset_after(0)
                self.run(1)
                self.restart()
        return outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("curve")
    parser.add_argument("profile")
    parser.add_argument("count", type=int, help="flips for each method and kind of register")
    parser.add_argument("--kind", action="append", choices=KINDS, help="only these rows")
    options = parser.parse_args()
    columns = [
        "right",
        "refused",
        "wrong",
        "time-out",
        "next refused",
        "next wrong",
        "next time-out",
    ]
    print(f"| method | registers | bits | {' | '.join(columns)} |\n|---|---|{'--:|' * 8}")
    with Campaign(make_build(options.curve, options.profile)) as campaign:
        for method in filter(campaign.methods().__contains__, METHODS):
            for kind in filter(campaign.bits, options.kind or KINDS):
                outcomes = campaign.flips(method, kind, options.count)
                cells = [method, kind, len(campaign.bits(kind)), *(outcomes[c] for c in columns)]
                print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
