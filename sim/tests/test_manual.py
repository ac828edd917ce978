"""What the manual says of the bus and of cycles holds for the RTL."""

import re
import subprocess
import sys

import pytest
from kleinian_builder.model_cache import model_path
from kleinian_builder.toolchain import ROOT
from kleinian_model.profiles import make_build
from kleinian_testing import whole_call
from kleinian_testing.bus_host import AT, CLEAR, Host, from_words

FAST = make_build("K-163", "fast")
_STEP = r"^(write|until|read) +0x(\w+) ((?: [0-9a-f]{8})+)(?: mask ([0-9a-f]{8}))?"


def page(name):
    return (ROOT / "docs" / name).read_text()


def cell(name, row, column):
    """Of the first table with that column, in the row that begins so."""
    for table in re.findall(r"(?:^\|.*\n)+", page(name), re.M):
        heads, *rows = ([c.strip() for c in line.split("|")] for line in table.splitlines())
        if column in heads:
            cells = next(cells for cells in rows if cells[1].startswith(row))
            return float(cells[heads.index(column)].replace(",", ""))
    raise LookupError(f"{name} has no column {column}")


@pytest.mark.parametrize("profile", ["fast", "small"])
def test_the_worked_sequence(profile):
    build, steps = (
        make_build("K-163", profile),
        re.findall(_STEP, page("integrating/integration.md"), re.M),
    )
    assert len(steps) >= 9
    with Host(build, model_path(build)) as host:
        host.reset_after(0)
        host.run(1)
        for action, offset, text, mask in steps:
            words, offset = [int(word, 16) for word in text.split()], int(offset, 16)
            if action == "write":
                host.write(offset, from_words(words), len(words))
                continue
            looks = (
                host.read(offset, len(words)) & (int(mask, 16) if mask else -1)
                for _ in range(30_000 if action == "until" else 1)
            )
            assert from_words(words) in looks, f"{action} {offset:#x}"
        assert host.status()["pending"] == host.status()["refusal"] == 0


def test_the_cycles_of_each_kind_of_access():
    with Host(FAST, model_path(FAST)) as host:

        def cycles(access, *arguments):
            host.run(300)
            start = host.cycles()
            access(*arguments)
            return host.cycles() - start

        accesses = {
            "A register": lambda count: cycles(host.read, AT["id"], count),
            "A write to": lambda count: cycles(host.write, AT["px"], 0, count),
            "A read of": lambda count: cycles(host.read, AT["x"], count),
        }
        assert cycles(host.write, AT["control"], CLEAR) == accesses["A register"](1)
        for row, access in accesses.items():
            assert access(1) == cell("integrating/integration.md", row, "alone")
            assert (access(5) - access(1)) / 4 == cell(
                "integrating/integration.md", row, "each further one"
            )


@pytest.mark.parametrize(("method", "count"), [("regular", 2), ("ladder", 2), ("kleinian", 2)])
def test_the_cycles_from_the_first_write_to_the_last_read(method, count):
    stated = cell("results/performance.md", f"`{method}`", "whole call")
    assert whole_call.mean_cycles(FAST, method, count) == pytest.approx(stated, abs=0.05)


@pytest.mark.parametrize(
    ("curve", "profile"),
    [
        ("K-163", "fast"),
        *(
            pytest.param(*core, marks=pytest.mark.slow)
            for core in [("K-163", "dual"), ("K-283", "fast"), ("B-163", "fast")]
        ),
    ],
)
def test_the_latencies_leave_out_the_wait_after_a_reset(curve, profile):
    program = "from tools.figures.cycles import mean_cycles\n"
    program += f"print(mean_cycles('{curve}', '{profile}', {{}}, 'regular', 2).latency)"
    measured = float(subprocess.check_output([sys.executable, "-c", program], cwd=ROOT))
    assert measured == cell("results/performance.md", f"{curve} `{profile}`", "kP by `regular`")
