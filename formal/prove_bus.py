"""The bus side: the AXI4-Lite slave, the queue, secrecy and wiping, under any engine."""

from pathlib import Path

import pytest
from kleinian_builder.generate import shell_sources
from kleinian_model.profiles import Build, make_build
from kleinian_testing.state import registers

from . import exemptions
from .generated import agreement
from .sby import FORMAL, INDUCTION, prove
from .witness import reach_covers

HERE = FORMAL / "bus"
WIDE_AND_SERIAL = pytest.mark.parametrize("profile", ["fast", "paper"])
AND_WITH_KEYS = pytest.mark.parametrize(
    ("profile", "keys"),
    [("fast", 0), pytest.param("paper", 0, marks=pytest.mark.slow), ("fast", 2)],
    ids=["fast", "paper", "keys"],
)


@WIDE_AND_SERIAL
def test_axi_slave(tmp_path: Path, profile: str) -> None:
    top = "kln_axi_proof"
    prove(f"axi-{profile}", top, sources(tmp_path, make_build("toy11", profile), top))


def test_axi_slave_answers_in_time(tmp_path: Path) -> None:
    build, top = make_build("toy11", "fast", {"queue": 1}), "kln_axi_proof"
    prove(
        "axi-patience", top, sources(tmp_path, build, top), parameters={"Patience": 31}, timeout=240
    )


@pytest.mark.parametrize("slots", [1, 2, 3, 4])
def test_request_queue(tmp_path: Path, slots: int) -> None:
    build, top = make_build("toy11", "fast", {"queue": slots}), "kln_ring_proof"
    prove(f"queue-{slots}", top, sources(tmp_path, build, top), engine=INDUCTION, depth=3)


@AND_WITH_KEYS
def test_bus_secrecy(tmp_path: Path, profile: str, keys: int) -> None:
    name, top = f"bus-secrecy-{profile}-{keys}", "kln_secrecy_proof"
    build = make_build("toy19", profile, {"keys": keys})
    files = sources(tmp_path, build, top)
    secret = [f"u_top.{path}" for path in exemptions.secret_on_the_way_in(build)]
    files.append(agreement(tmp_path, registers("kln_bundled_top", files[:-1]), secret, secret))
    prove(name, top, files, engine=INDUCTION, depth=2, cover_depth=0)
    reach_covers(name, top, files, cycles=250)


@AND_WITH_KEYS
def test_bus_wipe(tmp_path: Path, profile: str, keys: int) -> None:
    name, top = f"bus-wipe-{profile}-{keys}", "kln_wipe_proof"
    files = sources(tmp_path, make_build("K-163", profile, {"keys": keys}), top)
    prove(name, top, files, engine=INDUCTION, depth=3, cover_depth=0, timeout=240)
    reach_covers(name, top, files, cycles=320)


def sources(directory: Path, build: Build, top: str) -> list[Path]:
    harness = ["kln_bus_proof_pkg", "kln_engine", "kln_bundled_top", "kln_script", top]
    wires = FORMAL / "keys/abstract/kln_key_unit.sv"
    return [
        *(wires if path.name == wires.name else path for path in shell_sources(build, directory)),
        *(HERE / f"{name}.sv" for name in harness),
    ]
