"""The `stream` profile: its ports, the order of its results, wiping, and constant time."""

import re
from collections.abc import Iterable
from pathlib import Path

import pytest
from kleinian_builder.generate import generate
from kleinian_model.profiles import make_build
from kleinian_testing.state import registers

from . import stream_exemptions
from .generated import agreement
from .sby import FORMAL, INDUCTION, prove
from .witness import reach_covers

HERE = FORMAL / "stream"
SHORT_RING = {"Places": 8, "Turns": 4}  # no proof here runs the compiled programs
ANY_PROGRAM_AND_CONVERTER = [
    HERE / "abstract/kln_stream_bundle_rom.sv",
    HERE / "abstract/kln_stream_operation_rom.sv",
    FORMAL / "engine/abstract/kln_converter.sv",
]


def test_stream_receiver(tmp_path: Path) -> None:
    top = "kln_receiver_proof"
    prove("stream-receiver", top, sources(tmp_path, top))


def test_stream_sender(tmp_path: Path) -> None:
    top = "kln_sender_proof"
    prove("stream-sender", top, sources(tmp_path, top), engine=INDUCTION, depth=2)


@pytest.mark.slow
def test_stream_rotation(tmp_path: Path) -> None:
    top = "kln_rotation_proof"
    files = sources(tmp_path, top, [HERE / "abstract/kln_stream_engine.sv"], cores=2)
    prove("stream-rotation", top, files)


def test_stream_places(tmp_path: Path) -> None:
    top = "kln_places_proof"
    files = sources(tmp_path, top, ANY_PROGRAM_AND_CONVERTER, cores=1)
    prove("stream-places", top, files, engine=INDUCTION, depth=1, cover_depth=0)
    reach_covers("stream-places", top, files, cycles=250)


@pytest.mark.slow
def test_stream_constant_time(tmp_path: Path) -> None:
    top = "kln_stream_timing_proof"
    files = sources(tmp_path, top, ANY_PROGRAM_AND_CONVERTER, cores=2, queue=4)
    state = registers("kln_stream_top", files[:-1])
    files.append(agreement(tmp_path, state, stream_exemptions.SECRET))
    # Any value may come in place of these, so the solver need not look at the datapath.
    script = ["cutpoint w:*.result_word_o w:*.u_verdicts.holds_q w:*.u_window.stored", "opt_clean"]
    prove("stream-timing", top, files, engine=INDUCTION, depth=1, cover_depth=0, script=script)
    reach_covers("stream-timing", top, files, cycles=200)


def sources(
    directory: Path, top: str, abstract: Iterable[Path] = (), **overrides: int
) -> list[Path]:
    replacements = {path.name: path for path in abstract}
    design = generate(make_build("toy11", "stream", overrides), directory)
    package = directory / "kln_stream_code_pkg.sv"
    text, changed = re.subn(
        rf"\b({'|'.join(SHORT_RING)}) = \d+;",
        lambda match: f"{match[1]} = {SHORT_RING[match[1]]};",
        package.read_text(),
    )
    assert changed == len(SHORT_RING)
    package.write_text(text)
    return [*(replacements.get(path.name, path) for path in design), HERE / f"{top}.sv"]
