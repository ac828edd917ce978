"""Board files, clocks and the checks that guard a bitstream. No tool runs here but Verilator."""

import json
import re
import subprocess
from itertools import permutations

import pytest
from kleinian_builder.toolchain import ToolError, tool_environment
from kleinian_fpga import flow
from kleinian_fpga.__main__ import main
from kleinian_fpga.boards import BOARDS, Pll, board_by_name, board_names, read_board
from kleinian_fpga.design import make_design
from kleinian_fpga.report import read_report
from kleinian_model.clocks import clocks
from kleinian_model.profiles import make_build, standard_builds


def design_of(board, profile="fast", **options):
    return make_design(board_by_name(board), make_build("K-163", profile), **options)


def report_of(design, tmp_path, luts=1000, crossings=(2, 2), **fmax):
    cells = {"TRELLIS_COMB": luts, "DP16KD": 0, "MULT18X18D": 0}
    data = {
        "utilization": {cell: {"used": n, "available": 24288} for cell, n in cells.items()},
        "fmax": {
            f"$glbnet${net}": {"constraint": constraint, "achieved": achieved}
            for net, (constraint, achieved) in fmax.items()
        },
        "critical_paths": [
            {
                "from": f"posedge $glbnet${start}",
                "to": f"posedge $glbnet${end}",
                "path": [{"delay": 0.5}, {"delay": delay - 0.5}],
            }
            for (start, end), delay in zip(permutations(fmax, 2), crossings, strict=False)
        ],
    }
    (tmp_path / "report.json").write_text(json.dumps(data))
    return read_report(tmp_path / "report.json", design)


@pytest.mark.parametrize(("board", "grade"), [("ulx3s-85f", 6), ("ecpix5-85f", 8)])
def test_the_pll_makes_each_default_clock_exactly(board, grade):
    for build in standard_builds():
        design = make_design(board_by_name(board), build)
        made = design.core.mhz * 1e6, (design.converter or design.core).mhz * 1e6
        assert made == pytest.approx(clocks(build, grade)), build.name


@pytest.mark.parametrize(
    ("board", "mhz", "multiply", "divide"),
    [("ulx3s-85f", 110, 22, 5), ("ulx3s-85f", 100, 24, 6), ("icebreaker", 24, 64, 32)],
)
def test_pll_settings_are_those_of_ecppll_and_icepll(board, mhz, multiply, divide):
    pll = board_by_name(board).pll(mhz)
    assert (pll.multiply, pll.divide, pll.mhz) == (multiply, divide, mhz)


def test_a_clock_between_two_settings_is_rounded_down():
    assert board_by_name("icebreaker").pll(24.2).mhz == 24


def test_a_fast_oscillator_is_divided_first_so_that_the_steps_stay_fine():
    board = board_by_name("ecpix5-85f")
    assert (board.predivide, board.pll(155)) == (4, Pll(31, 5, 155))


@pytest.mark.parametrize("board", board_names())
def test_the_board_top_passes_lint(board, tmp_path):
    build = make_build("toy11", "small", {"recoder": "window"})
    sources = make_design(board_by_name(board), build, directory=tmp_path).write_sources()
    command = ["verilator", "--lint-only", "-Wall", "--top-module", "kln_board", *sources]
    subprocess.run(command, env=tool_environment(), check=True)


@pytest.mark.parametrize(
    ("fmax", "message"),
    [
        ({"core_clk": (100, 102.9), "converter_clk": (80, 90)}, "not met: the core clock"),
        ({"core_clk": (100, 104), "converter_clk": (80, 82.3)}, "not met: the converter clock"),
        ({"core_clk": (12, 101), "converter_clk": (80, 90)}, "core clock was not constrained"),
        ({"core_clk": (100, 104)}, "converter clock was not constrained"),
    ],
)
def test_no_bitstream_is_packed_unless_both_clocks_meet_timing(fmax, message, tmp_path):
    design = design_of("ulx3s-85f", core_mhz=100, converter_mhz=80, directory=tmp_path)
    with pytest.raises(ToolError, match=message):
        flow.pack_bitstream(design, report_of(design, tmp_path, **fmax))


@pytest.mark.parametrize(
    ("crossings", "message"),
    [
        ((9.8, 2), "from the core clock to the converter clock takes 9.80 ns"),
        ((2, 9.8), "from the converter clock to the core clock takes 9.80 ns"),
        ((2,), "no path from the converter clock"),
    ],
)
def test_each_crossing_must_fit_a_period_of_the_faster_clock(crossings, message, tmp_path):
    design = design_of("ulx3s-85f", core_mhz=100, converter_mhz=80, directory=tmp_path)
    fmax = {"core_clk": (100, 103.1), "converter_clk": (80, 82.5)}
    flow.check_timing(design, report_of(design, tmp_path, crossings=(9.7, 9.7), **fmax))
    with pytest.raises(ToolError, match=message):
        flow.pack_bitstream(design, report_of(design, tmp_path, crossings=crossings, **fmax))


@pytest.mark.parametrize("board", ["ulx3s-85f", "ulx3s-12f"])
def test_the_ulx3s_pulls_up_the_pins_that_would_make_its_esp32_reload_the_fpga(board):
    constraints = board_by_name(board).constraints()
    for pin in ("L2", "F1"):
        assert re.search(rf'COMP ("\w+") SITE "{pin}";\nIOBUF PORT \1 PULLMODE=UP', constraints)


@pytest.mark.slow
def test_a_routed_design_has_its_pull_ups_and_its_crossings_are_timed(tmp_path):
    build = make_build("toy11", "small", {"recoder": "window"})
    design = make_design(board_by_name("ulx3s-12f"), build, 50, 60, tmp_path)
    flow.synthesize(design)
    report = flow.route(design)
    assert flow.pack_bitstream(design, report).exists() and len(report.crossings) == 2
    assert (tmp_path / "layout.txt").read_text().count("PULLMODE UP") == 2


def test_the_12f_is_held_to_the_size_that_it_is_sold_as(tmp_path):
    design = design_of("ulx3s-12f")
    flow.check_fit(design, report_of(design, tmp_path, luts=12144))
    with pytest.raises(ToolError, match="does not fit ulx3s-12f: it needs 12145"):
        flow.check_fit(design, report_of(design, tmp_path, luts=12145))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--board", "arty"], "the boards are ecpix5-85f, icebreaker, ulx3s-12f, ulx3s-85f"),
        (["--curve", "P-256"], "unknown curve"),
        (["--set", "digit=0"], "digit = 0 is outside"),
        (["--core-mhz", "0"], "cannot make a clock as slow"),
        (["--board", "icebreaker", "--core-mhz", "9"], "its output is 16 to 275 MHz"),
        (["--core-mhz", "500"], "cannot make a clock as fast"),
        (["--core-mhz", "5"], "cannot serve the UART"),
    ],
)
def test_bad_arguments_are_named(arguments, message, capsys):
    assert main(["bitstream", *arguments]) == 1
    assert message in capsys.readouterr().err


def test_a_missing_programmer_is_reported_before_the_build(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["program", "--directory", str(tmp_path)]) == 1
    assert "openFPGALoader is not on PATH" in capsys.readouterr().err


def test_the_programmer_gets_the_board_and_the_bitstream(monkeypatch, tmp_path):
    programmer = tmp_path / "openFPGALoader"
    programmer.write_text('#!/bin/sh\necho "$@" > "$0.arguments"\nexit 1\n')
    programmer.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ToolError, match="could not program ulx3s-85f"):
        flow.program(design_of("ulx3s-85f"), "kleinian.bit")
    assert programmer.with_suffix(".arguments").read_text() == "--board ulx3s kleinian.bit\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"ice40"\n', '"gowin"\n', "family must be one of ecp5, ice40"),
        ('uart_rx = "6"', "", "missing .* 'uart_rx'"),
        ("highest_mhz", "highest", "unexpected .* 'highest'"),
        ('["37", "11"]', '"37"', "leds must be a list"),
        ("oscillator_mhz = 12", "oscillator_mhz = 48", "oscillator_mhz must be 10 to 17"),
        ("highest_mhz = 30", "speed_grade = 5", "speed_grade must be one of 6, 8"),
        ("[pins]", "[pins", "line"),
    ],
)
def test_a_faulty_board_file_is_refused_with_the_cause(old, new, message, tmp_path):
    path = tmp_path / "board.toml"
    path.write_text((BOARDS / "icebreaker/board.toml").read_text().replace(old, new))
    with pytest.raises(ValueError, match=f"board.toml: .*{message}"):
        read_board(path)


def test_a_board_file_from_a_windows_editor_reads_the_same(tmp_path):
    original = BOARDS / "icebreaker/board.toml"
    path = tmp_path / "icebreaker/board.toml"
    path.parent.mkdir()
    path.write_text(original.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert read_board(path) == read_board(original)
