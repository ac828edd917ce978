"""Runs SymbiYosys jobs from pytest. Logs and traces stay in build/formal/NAME_{proof,cover}."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from kleinian_builder.toolchain import ROOT, plain_names, tool_environment

FORMAL = ROOT / "formal"
OUTPUT = ROOT / "build/formal"

PDR = "abc pdr"  # unbounded; finds its own invariants
# Unbounded, by k-induction over `depth` steps. The covers show that the assumptions can hold, and
# checking that beforehand would keep Yices from merging the two copies of a design.
INDUCTION = "smtbmc --nopresat --unroll yices"
ABC_BMC = "abc bmc3"  # for bounded=True only

# A ROM has to become logic, or the induction step would start from any contents.
ROMS_AS_LOGIC = ["memory_map", "setundef -zero -undriven", "opt -fast"]


def prove(
    name: str,
    top: str,
    sources: Iterable[Path],
    *,
    parameters: Mapping[str, int] | None = None,
    engine: str = PDR,
    bounded: bool = False,
    depth: int = 20,
    cover_depth: int = 60,
    multiclock: bool = False,
    script: Iterable[str] = (),
    timeout: int = 600,
) -> None:
    """Fails unless every assertion holds and every cover is reached, with at least one of each.

    `bounded` checks only `depth` steps. With `multiclock` the clocks are free inputs, sampled at
    every step. `script` has Yosys commands to run on the elaborated design. COVER is defined for
    the covers alone: assumptions under it shorten their search and do not weaken the proof.
    With `cover_depth=0` the caller has to reach the covers by other means.
    """
    overrides = "".join(f" -G {key}={value}" for key, value in (parameters or {}).items())
    stem = re.sub(r"[^A-Za-z0-9]+", "_", name)
    names = plain_names(sources, OUTPUT / f"{stem}_sources")
    files = " ".join(f"../../{stem}_sources/{name}" for name in names)  # from TASK/src
    design = f"-D FORMAL --unroll-limit 1000000 --top {top}{overrides} {files}"
    lines = [
        "[tasks]",
        "proof",
        "cover",
        "[options]",
        f"proof: mode {'bmc' if bounded else 'prove'}",
        f"proof: depth {depth}",
        "cover: mode cover",
        f"cover: depth {cover_depth}",
        f"multiclock {'on' if multiclock else 'off'}",
        f"timeout {timeout}",
        "[engines]",
        f"proof: {engine}",
        f"cover: {INDUCTION}",
        "[script]",
        f"proof: read_slang {design}",
        f"cover: read_slang -D COVER {design}",
        f"prep -flatten -top {top}",
        *script,
        "select -assert-min 1 t:$assert r:FLAVOR=assert",
        "select -assert-min 1 t:$cover r:FLAVOR=cover",
        "cover: chformal -assert -remove",
    ]
    job = OUTPUT / f"{stem}.sby"
    job.write_text("\n".join(lines) + "\n")
    for task in ("proof", "cover") if cover_depth else ("proof",):
        _run(job, task)


def _run(job: Path, task: str) -> None:
    scripts = Path(sys.executable).parent
    environment = tool_environment()
    environment["PATH"] = f"{scripts}{os.pathsep}{environment['PATH']}"
    tools = ["--yosys", "yosys", "--smtbmc", "yosys-smtbmc", "--witness", "yosys-witness"]
    done = subprocess.run(
        [str(scripts / "yowasp-sby"), *tools, "-f", job.name, task],
        cwd=job.parent,
        env=environment,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise AssertionError(f"{job.stem}, {task}:\n{done.stdout[-4000:]}{done.stderr[-2000:]}")
