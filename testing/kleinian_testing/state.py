"""Lists the registers and memories of a design, so that a claim about all of them misses none."""

import json
import re
import subprocess
import tempfile
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from kleinian_builder.toolchain import plain_names, tool_environment

_DRIVER = "$driver$"  # how read_slang names the flip-flop behind a variable
_PATH = re.compile(r"(?P<scope>(?:(?:u|gen)_[^.]+\.)*)(?P<variable>\w+)")


@dataclass(frozen=True)
class Register:
    path: str  # below the top level
    width: int
    depth: int = 0  # of a memory
    offset: int = field(default=0, compare=False)  # of its lowest bit, within its variable

    @property
    def scope(self) -> str:
        """The instances and generate blocks that it stands in."""
        return _split(self.path)[0]

    @property
    def variable(self) -> str:
        """What it was declared as, or as a member or an entry of."""
        return _split(self.path)[1]

    @property
    def words(self) -> list[str]:
        return [f"{self.path}[{i}]" for i in range(self.depth)] or [self.path]

    @property
    def name(self) -> str:
        """The path without its indices, which the instances of one declaration share."""
        return re.sub(r"\[[\d:]+\]", "", self.path)


def _split(path: str) -> tuple[str, str]:
    match = _PATH.match(path)
    assert match, path
    return match["scope"].rstrip("."), match["variable"]


def named(state: Iterable[Register], names: Collection[str]) -> set[Register]:
    """The registers with exactly these names. Each name has to be that of some register."""
    found = {register for register in state if register.name in names}
    if unknown := set(names) - {register.name for register in found}:
        raise LookupError(f"the design has no register {', '.join(sorted(unknown))}")
    return found


def registers(top: str, sources: Iterable[Path]) -> list[Register]:
    """Everything in `top` that holds state. ROMs are left out."""
    with tempfile.TemporaryDirectory() as directory:
        files = " ".join(plain_names(map(Path, sources), Path(directory)))
        script = f"read_slang --unroll-limit 1000000 --top {top} {files}; "
        script += "delete t:* t:$*dff* %d t:$memwr* %d; write_json state.json"
        subprocess.run(
            ["yosys", "-q", "-p", script], cwd=directory, env=tool_environment(), check=True
        )
        module = json.loads(Path(directory, "state.json").read_text())["modules"][top]

    found = set()
    for name, cell in module["cells"].items():
        if cell["type"].startswith("$memwr"):
            path = cell["parameters"]["MEMID"].removeprefix("\\")
            memory = module["memories"][path]
            found.add(Register(path, memory["width"], memory["size"]))
        else:
            assert name.startswith(_DRIVER), name
            path, bits = name.removeprefix(_DRIVER), cell["connections"]["Q"]
            whole = module["netnames"][".".join(filter(None, _split(path)))]["bits"]
            found.add(Register(path, len(bits), offset=whole.index(bits[0])))
    return sorted(found, key=lambda register: register.path)
