"""Writes one build of the core as a folder that needs nothing else."""

import re
import tempfile
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from kleinian_model.clocks import clocks
from kleinian_model.profiles import Build

from .. import contracts, register_map
from ..generate import generate
from ..toolchain import ROOT
from . import entropy_pins
from .crossings import CONVERTER, CROSSINGS
from .folder import write_folder

_PREFIX = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,31}")
TOPS = {"axi": "kln_top", "apb": "kln_apb_top", "uart": "kln_uart_top"}

_COMMENT = re.compile(r"//.*?$|/\*.*?\*/", re.DOTALL | re.MULTILINE)
_PREFIXED = re.compile(r"(?<![A-Za-z0-9])(kln|KLN)(?![A-Za-z0-9])")


def export_core(build: Build, directory: Path, prefix: str = "kln", bus: str = "axi") -> None:
    """`prefix` replaces kln in every name, so that several builds can share a design."""
    prefix = prefix.removesuffix("_")
    if not _PREFIX.fullmatch(prefix):
        raise ValueError("a prefix is a letter and up to 31 letters, digits or underscores")

    def rename(text: str) -> str:
        return _PREFIXED.sub(lambda match: prefix if match[0] == "kln" else prefix.upper(), text)

    files = _files(build, TOPS[bus])
    write_folder(directory, {rename(name): rename(text) for name, text in files.items()})


def _files(build: Build, top: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        design = {path.stem: contracts.removed(_read(path)) for path in generate(build, scratch)}
        design[top] = entropy_pins.fitted(design[top], build.parameters.keys > 0)
        sources = _used_by(top, design)
        images = [path for path in scratch.glob("*.hex") if path.stem in sources]
        roms = {f"rom/{path.name}": _read(path) for path in [*images, *scratch.glob("*.lst")]}
        header = _read(register_map.write_header(scratch))
    rtl = {f"rtl/{module}.sv": text for module, text in sources.items()}
    facts = {
        "build": build,
        "parameters": asdict(build.parameters),
        "clocks": clocks(build),
        "converter": CONVERTER,
        "crossings": CROSSINGS,
        "top": top,
        "sources": list(rtl),
        "registers": register_map.tables(),
        "version": version("kleinian"),
    }
    templates = Environment(
        loader=PackageLoader(__name__),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    rendered = {
        name.removesuffix(".j2"): templates.get_template(name).render(facts)
        for name in templates.list_templates(["j2"])
    }
    return {
        **rtl,
        **roms,
        **rendered,
        "kln.f": "".join(f"{name}\n" for name in rtl),
        f"include/{register_map.HEADER}": header,
        "LICENSE": _read(ROOT / "LICENSE"),
    }


def _used_by(top: str, sources: dict[str, str]) -> dict[str, str]:
    """The files that `top` reaches, in their order, so that a tool finds one top level."""
    used, waiting = {top}, [top]
    while waiting:
        names = set(re.findall(r"\w+", _COMMENT.sub("", sources[waiting.pop()])))
        found = (names & sources.keys()) - used
        used |= found
        waiting += found
    return {module: text for module, text in sources.items() if module in used}


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
