"""Usage: python against_c.py LOOPS [--curve NAME]... [--rounds N] [--lines N]

What Python and the command line add to the C library's single calls. LOOPS is loops.c as a shared
library. All contenders take turns within each round, and each figure is the least of its rounds, in
processor time.
"""

import argparse
import ctypes
import hashlib
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import kleinian
from cryptography.hazmat.primitives.hashes import SHA256
from kleinian import ec
from kleinian.cli.console import print_table
from kleinian.signatures import signature_to_raw

REQUESTS = 256
TURNS = 10  # of the calls, for each run of the command line
MESSAGE = b"a meter reading"


class Contenders:
    """The same requests on one curve, in C, in Python and as batch files."""

    def __init__(self, curve: kleinian.Curve, loops: ctypes.CDLL) -> None:
        generator, self.curve, self.loops = random.Random(1), curve, loops
        self.scheme, self.engine = ec.ECDSA(SHA256()), kleinian.software()
        scalars = [generator.randrange(1, curve.order) for _ in range(REQUESTS)]
        self.keys = [ec.derive_private_key(k, curve) for k in scalars]
        self.signed = [
            (key.public_key(), key.sign(MESSAGE, self.scheme), MESSAGE) for key in self.keys
        ]
        self.peers = [key.public_key() for key in self.keys]
        self.requests = [(k, peer.point) for k, peer in zip(scalars, self.peers, strict=True)]

    def calls(self) -> dict[str, Callable[[], object]]:
        curve, scheme, mul = self.curve, self.scheme, self.engine.mul
        scalars = b"".join(k.to_bytes(curve.field_bytes) for k, _ in self.requests)
        signatures = b"".join(signature_to_raw(curve, der) for _, der, _ in self.signed)
        return {
            "kln_mul": self._in_c("mul", scalars),
            "mul": lambda: [mul(curve, k, point) for k, point in self.requests],
            "mul_many": lambda: list(self.engine.mul_many(curve, self.requests)),
            "exchange_many": lambda: list(ec.exchange_many(self.keys[0], self.peers)),
            "kln_mul_base": self._in_c("mul_base", scalars),
            "kln_ecdsa_sign_randomized": self._in_c("sign", scalars),
            "sign": lambda: [key.sign(MESSAGE, scheme) for key in self.keys],
            "kln_ecdsa_verify": self._in_c("verify", signatures),
            "verify": self._verify,
            "verify_many": lambda: list(ec.verify_many(self.signed, scheme)),
        }

    def lines(self) -> dict[str, list[str]]:
        return {
            "line with a point": [
                f"{k:x} {self.curve.encode_point(p).hex()}\n" for k, p in self.requests
            ],
            "line without": [f"{k:x}\n" for k, _ in self.requests],
        }

    def _verify(self) -> None:
        for key, signature, data in self.signed:
            key.verify(signature, data, self.scheme)

    def _in_c(self, name: str, items: bytes) -> Callable[[], None]:
        loop, size = self.loops[name], ctypes.c_size_t
        loop.restype = ctypes.c_bool
        points = b"".join(self.curve._pack(point) for _, point in self.requests)
        curve, digest = ctypes.c_void_p(self.curve._handle), hashlib.sha256(MESSAGE).digest()

        def run() -> None:
            if not loop(curve, items, size(len(items) // REQUESTS), points, digest, size(REQUESTS)):
                sys.exit(f"the C loop {name} failed")

        return run


def seconds_of_call(call: Callable[[], object]) -> float:
    start = time.thread_time()
    call()
    return time.thread_time() - start


def seconds_of_command(curve: kleinian.Curve, lines: list[str]) -> float:
    """Of all its threads, from the start of the interpreter to its end."""
    with tempfile.NamedTemporaryFile("w") as batch:
        batch.writelines(lines)
        batch.flush()
        command = [sys.executable, "-m", "kleinian", "mul", "--curve", curve.name]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*command, "--batch", batch.name], stdout=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(contenders: Contenders, rounds: int, line_count: int) -> dict[str, float]:
    """Microseconds for one request. A line's time leaves out that of a batch of one line."""
    calls, batches = contenders.calls(), contenders.lines()
    repeats = max(1, line_count // REQUESTS)
    command = partial(seconds_of_command, contenders.curve)
    seconds: dict[str, list[float]] = {name: [] for name in (*calls, *batches, "start")}
    for _ in range(rounds):
        for name, lines in batches.items():
            for call_name, call in [*calls.items()] * TURNS:
                seconds[call_name].append(seconds_of_call(call))
            seconds[name].append(command(lines * repeats))
            seconds["start"].append(command(lines[:1]))
    least = {name: min(times) for name, times in seconds.items()}
    least |= {name: (least[name] - least["start"]) / repeats for name in batches}
    return {name: 1e6 * least[name] / REQUESTS for name in (*calls, *batches)}


# Each contender, the C call beside it, and how they are compared.
COMPARISONS = [
    ("mul", "kln_mul", "more"),
    ("sign", "kln_ecdsa_sign_randomized", "more"),
    ("verify", "kln_ecdsa_verify", "more"),
    ("mul_many", "kln_mul", "times"),
    ("exchange_many", "kln_mul", "times"),
    ("verify_many", "kln_ecdsa_verify", "times"),
    ("line with a point", "kln_mul", "times"),
    ("line without", "kln_mul_base", "times"),
]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("loops", type=Path)
    parser.add_argument("--curve", action="append")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--lines", type=int, default=50_000)
    arguments = parser.parse_args()
    backend = kleinian.software().name  # loads the library that the loops need
    loops = ctypes.CDLL(str(arguments.loops.resolve()))
    rows = [["curve", "request", "us", "C's single call", "us", "against C"]]
    for name in arguments.curve or ["K-163", "K-233", "K-283"]:
        times = measure(Contenders(kleinian.Curve(name), loops), arguments.rounds, arguments.lines)
        for ours, theirs, kind in COMPARISONS:
            a, b = times[ours], times[theirs]
            verdict = f"{a - b:+.1f} us" if kind == "more" else f"{a / b:.2f} times"
            rows.append([name, ours, f"{a:.1f}", theirs, f"{b:.1f}", verdict])
    print(f"Python {sys.version.split()[0]}, back end {backend}")
    print_table(rows)


if __name__ == "__main__":
    main()
