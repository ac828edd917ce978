"""K-163 cores that multiply by the wrong scalar, which no check of the resulting point can see."""

import subprocess
from pathlib import Path

from kleinian_builder.model_cache import model_path
from kleinian_builder.toolchain import ROOT
from kleinian_model.curves import curve_by_name
from kleinian_model.profiles import make_build

# What arrives in place of a word of the scalar, as C.
FAULTS = {
    "one flip": "word ^ (index == 2 && request == 0)",
    "one flip in the second request": "word ^ (index == 2 && request == 1)",
    "the same flip every time": "word ^ (index == 2)",
    "a stuck word": "index == 2 ? 0xffffffff : word",
    "the scalar is lost": "0",
    "the point comes back as it went in": "index == 0",
}


def spoiled_core(directory: Path, fault: str = "the same flip every time") -> str:
    """The address of such a core, built in `directory`."""
    real, spoiled = model_path(make_build(curve_by_name("K-163"), "fast")), directory / "spoiled.so"
    options = [f'-DMODEL="{real}"', f"-DSPOIL(word, index, request)=({FAULTS[fault]})"]
    options += [f"-I{ROOT}/host/include", f"-I{ROOT}/build/host/generated"]
    options += ["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o", str(spoiled)]
    subprocess.run(["cc", Path(__file__).with_suffix(".c"), *options, "-ldl"], check=True)
    return f"sim:{spoiled}"
