"""The register map of one build, for other tools: as SystemRDL, and as IP-XACT."""

import re
import tempfile
from pathlib import Path

from kleinian_model.profiles import Build
from peakrdl_ipxact.exporter import IPXACTExporter
from systemrdl.compiler import RDLCompiler

from .. import register_map
from ..packages.register_block import map_parameters

_DEFAULT = re.compile(r"(?<=longint unsigned )(\w+) = 0\b")
_WINDOW = re.compile(r"external mem \{\s+mementries = \d+;\s+memwidth = 32;\s+sw = \w;")


def files(build: Build, version: str) -> dict[str, str]:
    values = map_parameters(build)
    source = register_map.SOURCE.read_text("utf-8")
    source = _DEFAULT.sub(lambda match: f"{match[1]} = {values[match[1]]:#x}", source)
    source = source.replace("addrmap kln ", "addrmap kln_map ")  # a bare prefix could be a keyword
    with tempfile.TemporaryDirectory() as name:
        # PeakRDL leaves a memory out of IP-XACT, with its registers, unless it stands alone.
        rdl, xml = Path(name, "map.rdl"), Path(name, "map.xml")
        rdl.write_text(_WINDOW.sub("regfile {", source), "utf-8")
        compiler = RDLCompiler()
        compiler.compile_file(str(rdl))
        exporter = IPXACTExporter(vendor="kleinian", library="export", version=version)
        exporter.export(compiler.elaborate().top, str(xml))
        return {"map/kln_registers.rdl": source, "map/kln_registers.xml": xml.read_text("utf-8")}
