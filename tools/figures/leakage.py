"""Tests what simulated power traces of a build tell of a secret, and draws them."""

import argparse
import json
import random
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kleinian_builder.toolchain import ROOT
from kleinian_model.profiles import make_build
from kleinian_testing.leakage import THRESHOLD, Assessment, assess
from kleinian_testing.open_model import OpenModel
from kleinian_testing.power_traces import Multiplication, Recorder, Signing

from .plot import BLUE, GREY, ORANGE, figure

FOLDER = ROOT / "build/leakage"


def summary(found: Assessment) -> dict[str, Any]:
    return {
        "cycles": len(found.control),
        "max_t": [float(abs(t).max()) for t in found.t],
        "control_max_t": float(abs(found.control).max()),
        "leaking_cycles": found.leaking_cycles,
        "guesses": {choice: asdict(guesses) for choice, guesses in found.guesses.items()},
    }


def describe(report: dict[str, Any]) -> str:
    lines = [
        f"{report['build']}, {report['operation']}: two sets of {report['traces']:,} traces, "
        f"each of {report['cycles']:,} cycles and {report['bits']:,} bits of state",
        f"largest |t|: {' and '.join(f'{t:.1f}' for t in report['max_t'])}; "
        f"random against random: {report['control_max_t']:.1f}",
        f"cycles over {THRESHOLD} in both sets: {len(report['leaking_cycles']):,}",
    ]
    lines += [
        f"from one trace, {choice}: {shares['right']:.1%} right, and {shares['blind']:.1%} blind"
        for choice, shares in report["guesses"].items()
    ]
    return "\n".join(lines)


def draw(found: Assessment, folder: Path) -> None:
    with figure(folder / "traces.svg", 9, 3) as axes:
        axes.plot(found.varied[0], color=GREY, linewidth=0.4, label="one trace")
        axes.plot(found.fixed.mean(axis=0), color=ORANGE, linewidth=0.6, label="mean, fixed secret")
        axes.plot(found.varied.mean(axis=0), color=BLUE, linewidth=0.6, label="mean, random secret")
        axes.set(xlabel="cycle", ylabel="bits that toggle")
        axes.legend(frameon=False, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    with figure(folder / "t.svg", 9, 3) as axes:
        axes.plot(found.control, color=GREY, linewidth=0.4, label="random against random")
        for t, colour, label in zip(found.t, (BLUE, ORANGE), ("first", "second"), strict=True):
            axes.plot(t, color=colour, linewidth=0.6, label=f"fixed against random, {label} set")
        for level in (-THRESHOLD, THRESHOLD):
            axes.axhline(level, color="black", linewidth=0.6, linestyle=":")
        axes.set(xlabel="cycle", ylabel="Welch's t")
        axes.legend(frameon=False, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("curve")
    parser.add_argument("profile")
    parser.add_argument("--set", nargs="*", default=[], metavar="NAME=VALUE", help="overrides")
    parser.add_argument("--traces", type=int, default=10_000, help="in each of the two sets")
    parser.add_argument("--method", default="secret", help="of kP; or sign, with a key in a slot")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    try:
        overrides = dict(item.partition("=")[::2] for item in options.set)
        build = make_build(options.curve, options.profile, overrides)
        if options.method == "sign" and not build.parameters.keys:
            raise ValueError("signing needs key slots, as from SET=keys=1")
    except ValueError as error:
        sys.exit(f"error: {error}")

    rng = random.Random(options.seed)
    with OpenModel(build, read_only=True) as core:
        signs = options.method == "sign"
        operation = Signing(core, rng) if signs else Multiplication(core, rng, options.method)
        found = assess(Recorder(core, operation, rng), options.traces, rng)
        name = "signing" if signs else f"kP by {options.method}"
        report: dict[str, Any] = {"build": build.name, "operation": name}
        report |= {"traces": options.traces, "bits": sum(map(len, core.bits.values()))}
    report |= summary(found)
    draw(found, FOLDER)
    (FOLDER / "report.json").write_text(json.dumps(report, indent=2) + "\n")
    print(f"{describe(report)}\nWrote report.json, traces.svg and t.svg in {FOLDER}")


if __name__ == "__main__":
    main()
