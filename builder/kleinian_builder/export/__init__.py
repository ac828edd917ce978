"""Writes one build of the core as a folder that needs nothing else."""

import re
import tempfile
from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from kleinian_model.clocks import clocks
from kleinian_model.profiles import Build

from .. import contracts, register_map
from ..generate import generate
from ..toolchain import ROOT
from . import descriptions, entropy_pins, steps, verilog
from .crossings import CROSSINGS, converter_path
from .folder import write_folder
from .options import STREAM_TOP, TOPS, Options

__all__ = ["TOPS", "Options", "export_core"]

_COMMENT = re.compile(r"//.*?$|/\*.*?\*/", re.DOTALL | re.MULTILINE)
_PREFIXED = re.compile(r"(?<![A-Za-z0-9])(kln|KLN)(?![A-Za-z0-9])")


def export_core(
    build: Build,
    directory: Path,
    options: Options | None = None,
    library: Mapping[str, str] | None = None,
) -> None:
    """`library` has the files of the C library, which stands above the builder."""
    options = options or Options()
    prefix = options.prefix

    def rename(text: str) -> str:
        return _PREFIXED.sub(lambda match: prefix if match[0] == "kln" else prefix.upper(), text)

    files = {**_files(build, options), **(library or {})}
    write_folder(directory, {rename(name): rename(text) for name, text in files.items()})


def _files(build: Build, options: Options) -> dict[str, str]:
    top = options.top(build)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        design = {path.stem: contracts.removed(_read(path)) for path in generate(build, scratch)}
        design[top] = entropy_pins.fitted(design[top], build)
        design[top] = _with_defaults(design[top], options.parameters())
        sources = _used_by(top, design)
        images = {f"rom/{path.name}": _read(path) for path in sorted(scratch.glob("*.hex"))}
        listings = {f"rom/{path.name}": _read(path) for path in scratch.glob("*.lst")}
        header = _read(register_map.write_header(scratch))
    if options.verilog:
        # Beside rom/, since some tools look for an image from the file that reads it.
        rtl = {f"{top}.v": verilog.convert(sources, top)}
    else:
        rtl = {f"rtl/{module}.sv": text for module, text in sources.items()}
    used = "".join(rtl.values())
    images = {name: text for name, text in images.items() if f"module {Path(name).stem} " in used}
    script = steps.text(build, with_packets=top == STREAM_TOP)
    facts = {
        "build": build,
        "options": options,
        "parameters": asdict(build.parameters),
        "clocks": clocks(build),
        "converter": converter_path(build),
        "crossings": CROSSINGS if build.has_converter and not options.single_clock else (),
        "top": top,
        "has_streams": top == STREAM_TOP,
        "has_entropy": build.takes_entropy,
        "top_parameters": options.parameters(),
        "sources": list(rtl),
        "images": list(images),
        "packet_word": steps.PACKET_WORD,
        "patience": 64 * build.curve.m**2 + 50_000 + 1000 * (options.clocks_per_bit or 0),
        "actions": steps.Action,
        "step_count": len(_COMMENT.sub("", script).split()),
        "registers": register_map.tables(),
        "at": register_map.offsets(),
        "rom_empty_bit": register_map.fields()["status"]["rom_empty"][0],
        "version": version("kleinian"),
    }
    return {
        **rtl,
        **images,
        **listings,
        **_rendered(facts),
        **descriptions.files(build, version("kleinian")),
        "kln.f": "".join(f"{name}\n" for name in rtl),
        "bench/kln_steps.hex": script,
        f"include/{register_map.HEADER}": header,
        "LICENSE": _read(ROOT / "LICENSE"),
    }


def _with_defaults(top: str, parameters: Mapping[str, int]) -> str:
    for name, value in parameters.items():
        top = re.sub(rf"(parameter \w+ {name} += (?:1'b)?)\d+", rf"\g<1>{value}", top)
    return top


def _rendered(facts: Mapping[str, Any]) -> dict[str, str]:
    templates = Environment(
        loader=PackageLoader(__name__),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    return {
        name.removesuffix(".j2"): templates.get_template(name).render(facts)
        for name in templates.list_templates(["j2"])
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
