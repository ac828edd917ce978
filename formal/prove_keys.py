"""The key unit, under any program: secrecy, constant time, erasure and the rules of its slots."""

from pathlib import Path

import pytest
from kleinian_builder.generate import shell_sources
from kleinian_model.profiles import Build, make_build
from kleinian_testing.state import named, registers

from . import key_exemptions
from .generated import agreement, erased
from .sby import FORMAL, INDUCTION, prove
from .witness import reach_covers

HERE = FORMAL / "keys"
# With one place in the queue, a pointer could start out of range, as in prove_engine.py.
_SLOTS: dict[str, str | int] = {"keys": 2, "queue": 2}
BUILDS = pytest.mark.parametrize(
    "build",
    [
        *(make_build("toy11", profile, _SLOTS) for profile in ("fast", "small")),
        pytest.param(
            make_build("toy11", "small", _SLOTS | {"hardened": 1}), marks=pytest.mark.slow
        ),
    ],
    ids=lambda build: build.name,
)


@pytest.mark.slow
@BUILDS
def test_key_secrecy(tmp_path: Path, build: Build) -> None:
    top, files = "kln_key_secrecy_proof", sources(tmp_path, build)
    state = registers("kln_key_unit", files)
    files += [agreement(tmp_path, state, key_exemptions.secret(build)), HERE / f"{top}.sv"]
    prove(f"key-secrecy-{build.name}", top, files, engine=INDUCTION, depth=2, cover_depth=3)


@BUILDS
def test_key_erasure(tmp_path: Path, build: Build) -> None:
    name, top = f"key-erasure-{build.name}", "kln_key_erasure_proof"
    files = sources(tmp_path, build)
    # The lane has a proof of its own, and a second sequencer holds nothing but the program.
    apart = "u_lane.", "gen_hardened.u_checks.u_sequencer."
    state = [r for r in registers("kln_key_unit", files) if not r.path.startswith(apart)]
    files += [erased(tmp_path, "dut", state, key_exemptions.kept(build)), HERE / f"{top}.sv"]
    prove(name, top, files, engine=INDUCTION, depth=7, cover_depth=0)
    reach_covers(name, top, files, cycles=620)


@BUILDS
def test_key_lane_wipe(tmp_path: Path, build: Build) -> None:
    top, files = "kln_key_lane_proof", sources(tmp_path, build)
    state = named(registers("kln_key_lane", files), key_exemptions.wiped_in_the_lane(build))
    files += [erased(tmp_path, "dut", sorted(state, key=str), []), HERE / f"{top}.sv"]
    name = f"key-lane-{build.name}"
    prove(name, top, files, engine=INDUCTION, depth=5, cover_depth=0)
    reach_covers(name, top, files, cycles=80)


def sources(directory: Path, build: Build) -> list[Path]:
    any_program = HERE / "abstract/kln_key_program_rom.sv"
    paths = shell_sources(build, directory)
    return [any_program if path.name == any_program.name else path for path in paths]
