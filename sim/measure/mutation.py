"""Plants faults in a copy of the tree, one at a time, and sees whether the tests notice."""

import argparse
import functools
import json
import os
import resource
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from kleinian_builder.toolchain import ROOT

from .mutants import Mutant, program_mutants, rtl_mutants
from .suites import Suite, suites_for

OUTPUT = ROOT / "build/mutation"
TREE = OUTPUT / "tree"
RESULTS = OUTPUT / "results.json"
EXPLANATIONS = Path(__file__).with_name("survivors.toml")

RTL_FAULTS, PROGRAM_FAULTS, LEAST_SHARE = 100, 20, 0.95
CPU_SECONDS = 120  # for one process, so that a fault that hangs it counts as caught

_COPIED = [
    *("rtl", "microcode", "model", "builder", "testing"),
    *("sim", "formal", "host", "tools", "docs"),
]
_SHARED = [".tools", "build/host"]
_NOT_BUILT = ("verilator failed", "ToolError", "CompileError", "errors during collection")
SURVIVED, UNBUILDABLE = "survived", "does not build"


def copy_tree() -> None:
    (TREE / "build").mkdir(parents=True, exist_ok=True)
    for name in _COPIED:
        shutil.rmtree(TREE / name, ignore_errors=True)
        shutil.copytree(ROOT / name, TREE / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "conftest.py"):
        shutil.copy(ROOT / name, TREE)
    for name in _SHARED:
        (TREE / name).unlink(missing_ok=True)
        (TREE / name).symlink_to(ROOT / name)


def run(suite: Suite) -> subprocess.CompletedProcess[str]:
    pytest = [sys.executable, "tools/from_source.py", "pytest"]  # with the copy's packages
    environment = os.environ | {
        "KLEINIAN_CACHE": str(TREE / "build"),
        "COCOTB_MAX_FAILURES": "1",
    }
    return subprocess.run(
        [*pytest, "-xq", "--tb=short", "-p", "sim.measure.lenient", *suite.arguments],
        cwd=TREE,
        env=environment,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS)),
    )


@functools.cache
def require_pass(suite: Suite) -> None:
    done = run(suite)
    if done.returncode:
        sys.exit(f"{suite} fails without any fault:\n{done.stdout[-4000:]}{done.stderr[-2000:]}")


def verdict(mutant: Mutant) -> str:
    """The suite that caught the fault, or SURVIVED, or UNBUILDABLE."""
    path = TREE / mutant.path
    original = path.read_text()
    for suite in suites_for(mutant.path):
        require_pass(suite)
        try:
            replace(path, mutant.plant(original))
            done = run(suite)
        finally:
            replace(path, original)
        (OUTPUT / f"{mutant.name}.log").write_text(done.stdout + done.stderr)
        if done.returncode:
            broken = any(
                f"{sign}:" in done.stdout or f" {sign} " in done.stdout for sign in _NOT_BUILT
            )
            return UNBUILDABLE if broken else f"{suite.file} {suite.keywords}".strip()
    return SURVIVED


def replace(path: Path, text: str) -> None:
    """Python would take a file of the same size and second for the one that it has compiled."""
    path.write_text(text)
    shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)


def sample(mutants: list[Mutant], count: int, known: dict[str, str]) -> dict[Mutant, str]:
    verdicts: dict[Mutant, str] = {}
    for mutant in mutants:
        if len(verdicts) == count:
            break
        if known.get(mutant.name, SURVIVED) == SURVIVED:
            known[mutant.name] = verdict(mutant)
            RESULTS.write_text(json.dumps(known, indent=1))
        print(f"{mutant.name} {mutant.path}:{mutant.line}: {known[mutant.name]}", flush=True)
        if known[mutant.name] != UNBUILDABLE:
            verdicts[mutant] = known[mutant.name]
    return verdicts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resume", action="store_true", help="skip what the last run caught")
    known = json.loads(RESULTS.read_text()) if parser.parse_args().resume else {}
    copy_tree()
    verdicts = sample(program_mutants(TREE), PROGRAM_FAULTS, known)
    verdicts |= sample(rtl_mutants(TREE), RTL_FAULTS, known)

    reasons = tomllib.loads(EXPLANATIONS.read_text())
    survivors = [mutant for mutant, result in verdicts.items() if result == SURVIVED]
    for mutant in survivors:
        print(f"\n{mutant.name} {mutant.path}:{mutant.line}")
        print(f"  - {mutant.before.strip()}\n  + {mutant.after.strip()}")
        print(f"  {reasons.get(mutant.name, 'UNEXPLAINED')}")
    caught = len(verdicts) - len(survivors)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    minutes = (usage.ru_utime + usage.ru_stime) / 60
    print(f"\ncaught {caught} of {len(verdicts)} in {minutes:.1f} CPU-minutes")
    explained = all(mutant.name in reasons for mutant in survivors)
    return 0 if explained and caught >= LEAST_SHARE * len(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
