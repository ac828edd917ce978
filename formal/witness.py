"""Reaches covers by simulation, where they lie too deep for a solver's search."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path

from kleinian_builder.toolchain import plain_names, tool_environment

from .sby import OUTPUT


def reach_covers(name: str, top: str, sources: Iterable[Path], cycles: int) -> None:
    """Fails unless every cover is reached and no assertion or assumption is broken.

    With COVER defined, `top` has to drive its own inputs, but for the clocks.
    """
    directory = OUTPUT / f"{name}_witness"
    directory.mkdir(parents=True, exist_ok=True)
    files = " ".join(plain_names(sources, directory))
    script = [
        f"read_slang -D FORMAL -D COVER --unroll-limit 1000000 --top {top} {files}",
        "opt_clean",
        "async2sync",
        "chformal -lower",
        "tee -q -o covers.txt select -list t:$cover",
        f"sim -q -zinit -clock clk_i -n {cycles} -summary summary.json",
    ]
    command = ["yosys", "-q", "-l", "yosys.log", "-p", "; ".join(script)]
    subprocess.run(command, cwd=directory, env=tool_environment(), check=True, capture_output=True)

    events = json.loads((directory / "summary.json").read_text())["assertions"]
    broken = [event for event in events if event["type"] != "$cover"]
    assert not broken, broken[0]
    reached = {event["path"][-1]: event["src"] for event in events}
    covers = (directory / "covers.txt").read_text().split()
    assert len(reached) == len(covers) > 0, f"of {len(covers)} covers, reached only {reached}"
