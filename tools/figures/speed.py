"""Prints the manual's tables of software speed, from one run of `kleinian-bench --json`."""

import json
import sys
from collections.abc import Iterable, Sequence
from statistics import geometric_mean
from typing import Any

Line = dict[str, Any]

PROTOCOLS = ("ECDH", "sign", "verify")

# Bluhm and Gueron, tables 10 and 11: their patch over OpenSSL 1.0.1e on Haswell, for ECDH,
# signing and verification.
PAPER = {
    "sect163k1": (10.18, 5.70, 8.39),
    "sect233k1": (7.70, 7.06, 6.43),
    "sect283k1": (9.81, 7.66, 8.12),
    "sect409k1": (6.66, 8.34, 5.77),
    "sect571k1": (7.77, 9.49, 6.88),
    "sect163r2": (9.52, 5.41, 8.18),
    "sect233r1": (7.22, 6.55, 6.00),
    "sect283r1": (9.22, 7.10, 7.70),
    "sect409r1": (6.24, 7.60, 5.54),
    "sect571r1": (7.45, 8.52, 6.60),
}


class Run:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.version = next(line["version"] for line in lines if line["section"] == "baseline")
        self.backends = [line["backend"] for line in lines if line["section"] == "summary"]
        keys = ("section", "subject", "operation", "method", "backend")
        self.lines = {tuple(line[key] for key in keys): line for line in lines if "ns" in line}
        self.curves = list(dict.fromkeys(key[1] for key in self.lines if key[0] == "batch"))
        self.standard = [curve for curve in self.curves if self.find("protocol", curve, "kG")]

    def find(
        self, section: str, curve: str, operation: str, method: str = "secret", backend: str = ""
    ) -> Line:
        return self.lines.get((section, curve, operation, method, backend or self.backends[0]), {})


def gain(line: Line) -> str:
    return f"{line['ratio']:.{1 if line['ratio'] < 10 else 0}f}×"


def time_and_gain(line: Line) -> str:
    return f"{line['ns'] / 1000:.1f} ({gain(line)})"


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n\n| curve | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |")


def print_products(run: Run) -> None:
    columns = {
        "`kln_mul`": ("product", "kP", "secret"),
        "in a batch": ("batch", "kP", "secret"),
        "`kln_mul_vartime`": ("product", "kP", "public"),
        "`kln_mul_base`": ("product", "kG", "secret"),
        "uG + vP": ("product", "uG+vP", "public"),
    }
    others = run.backends[1:]

    def row(curve: str) -> list[str]:
        cells = [time_and_gain(run.find(kind, curve, *what)) for kind, *what in columns.values()]
        cells += [gain(run.find("product", curve, "kP", backend=name)) for name in others]
        ladder = run.find("product", curve, "kP", "ladder")
        cycles = (ladder.get("cycles"), ladder.get("paper_cycles"))
        return [curve, *cells, *(f"{count:,}" if count else "" for count in cycles)]

    headings = [*columns, *(f"`kln_mul`, `{name}`" for name in others), "`ladder` cycles", "paper"]
    print_table("docs/design/software.md", headings, map(row, run.curves))
    print()
    for name in run.backends:
        ratios = (run.find("product", c, "kP", backend=name)["ratio"] for c in run.standard)
        print(f"The geometric mean of kln_mul's gain on {name} is {geometric_mean(ratios):.1f}.")


def print_protocols(run: Run) -> None:
    def row(curve: str) -> list[str]:
        def cell(operation: str, method: str) -> str:
            return time_and_gain(run.find("protocol", curve, operation, method))

        over_kg = run.find("protocol", curve, "kG")["ratio"]
        cells = [cell("ECDH", "single"), cell("ECDH", "batch"), cell("sign", "single")]
        return [curve, *cells, f"{over_kg:.2f}", cell("verify", "single"), cell("verify", "batch")]

    headings = ["ECDH", "in a batch", "sign", "over kG", "verify", "in a batch"]
    print_table("docs/using/c-api.md", headings, map(row, run.standard))


def print_provider(run: Run) -> None:
    def row(curve: str) -> list[str]:
        cells = [curve]
        for operation, paper in zip(PROTOCOLS, PAPER[curve], strict=True):
            line = run.find("protocol", curve, operation, "provider")
            cells += [time_and_gain(line), f"{paper:.1f}×"]
        return cells

    headings = [heading for operation in PROTOCOLS for heading in (operation, "paper")]
    print_table("docs/using/provider.md", headings, (row(c) for c in run.standard if c in PAPER))


def print_builds(run: Run) -> None:
    def row(curve: str) -> list[str]:
        lines = (run.find("builds", curve, "kP", backend=name) for name in run.backends)
        return [curve, *(f"{line['ratio']:.2f}×" if line else "" for line in lines)]

    if any(key[0] == "builds" for key in run.lines):
        print_table("kln_mul's speed over the other build's", run.backends, map(row, run.curves))


def main() -> None:
    run = Run([json.loads(line) for line in sys.stdin])
    print(f"Microseconds on {run.backends[0]}, and the gain over {run.version}")
    print_products(run)
    print_protocols(run)
    print_provider(run)
    print_builds(run)


if __name__ == "__main__":
    main()
