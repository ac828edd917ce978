"""kleinian.litex, up to the files that LiteX writes. `make litex` runs such a SoC."""

import re
from pathlib import Path

import kleinian
import pytest
from kleinian.litex import add_kleinian
from kleinian_testing.exports import run
from litex.soc.integration.builder import Builder
from litex_boards.targets.radiona_ulx3s import BaseSoC


@pytest.fixture
def soc(folder):
    return BaseSoC(integrated_main_ram_size=0x1000, integrated_rom_size=0x1000)


def test_two_cores_get_their_own_region_interrupt_constants_and_roms(soc):
    add_kleinian(soc, "K-163", "small")
    add_kleinian(soc, "B-163", "small", {"queue": 2}, name="second", origin=0x9000_0000)
    output = Path('a "folder" \\ $HOME `x` é').absolute()
    Builder(soc, output_dir=str(output), compile_software=False).build(run=False)

    headers = "".join(path.read_text() for path in output.glob("software/include/generated/*.h"))
    defined = dict(re.findall(r"#define (\w+) (.+)", headers))
    assert (defined["KLN_CURVE"], defined["SECOND_CURVE"]) == ('"sect163k1"', '"sect163r2"')
    assert (defined["KLN_QUEUE_DEPTH"], defined["SECOND_QUEUE_DEPTH"]) == ("1", "2")
    assert defined["SECOND_BASE"] == "0x90000000L" != defined["KLN_BASE"]
    assert defined["SECOND_INTERRUPT"] != defined["KLN_INTERRUPT"]
    assert "second_litex_init" in (output / "second/include/second_litex.h").read_text()

    # Yosys stops if it does not find a ROM's image, here by a path that needs escapes.
    Path("cores.v").write_text("".join(path.read_text() for path in output.glob("*/*_litex.v")))
    run("yosys", "-q", "-p", "read_verilog cores.v; hierarchy -check")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"name": "a b"}, "name"),
        ({"name": "uart"}, "already has"),
        ({"overrides": {"digit": 999}}, "digit"),
    ],
)
def test_a_bad_choice_is_refused_and_leaves_the_soc_as_it_was(soc, options, named):
    before = list(soc.bus.slaves)
    with pytest.raises(kleinian.Error, match=named):
        add_kleinian(soc, "K-163", "small", **options)
    assert list(soc.bus.slaves) == before
