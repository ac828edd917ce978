"""The tests that should notice a fault in each file, cheapest first."""

from fnmatch import fnmatch
from typing import NamedTuple


class Suite(NamedTuple):
    file: str
    keywords: str = ""

    @property
    def arguments(self) -> list[str]:
        return [self.file, "-m", "not slow", "-k", self.keywords]


def _engine(profile: str) -> Suite:
    return Suite("sim/tests/test_engine.py", f"toy_curve and {profile}")


def _field(build: str) -> Suite:
    return Suite("sim/tests/test_field.py", build)


FAST, DUAL, PAPER, SMALL = map(_engine, ("fast", "dual", "paper", "small"))
FULL_SIZE = Suite("sim/tests/test_end_to_end.py", "sect163k1-fast")
FLIPS = Suite("sim/tests/test_bit_flips.py")
KARATSUBA, NORMAL, SERIAL = map(_field, ("toy13-fast", "toy19-paper", "sect163k1-small"))
WINDOW = Suite("sim/tests/test_converter.py", "window_recoder or toy19-2")
BLOCK = Suite("sim/tests/test_converter.py", "block_recoder")
WIDE = Suite("sim/tests/test_front_end.py", "kln_top")
NARROW = Suite("sim/tests/test_front_end.py", "kln_apb_top")
BRIDGE = Suite("sim/tests/test_bridge.py")
DRIVER = Suite("sim/tests/test_driver.py", "wide")
SEVERAL_CORES = Suite("sim/tests/test_driver.py", "three-cores")
PROGRAMS = Suite("microcode/tests/test_programs.py", "not sect and not other_parameters")

# The first pattern that matches a file counts.
_SUITES = {
    "microcode/*": [PROGRAMS],
    "rtl/field/kln_serial_multiplier.sv": [SERIAL],
    "rtl/field/kln_dense_*": [FAST, DUAL],
    "rtl/field/kln_[bdmr][aos]*": [NORMAL, PAPER],
    "rtl/field/*": [KARATSUBA, SERIAL, FAST, FULL_SIZE],
    "rtl/converter/kln_block_recoder.sv": [BLOCK],
    "rtl/converter/*": [WINDOW, BLOCK],
    "rtl/control/kln_row_store.sv": [PAPER],
    "rtl/control/*": [FAST, DUAL, PAPER, FULL_SIZE, FLIPS],
    "rtl/hardened/*": [Suite("sim/tests/test_hardened.py")],
    "rtl/fap/*": [FAST, DUAL, PAPER, FULL_SIZE],
    "rtl/*uart*": [BRIDGE],
    "rtl/bus/kln_bridge.sv": [BRIDGE],
    "rtl/queue/kln_serial_store.sv": [NARROW],
    "rtl/*_apb_*": [NARROW],
    "rtl/prim/kln_ram.sv": [WIDE, NARROW],
    "rtl/prim/kln_lut_ram.sv": [WIDE, FAST],
    "rtl/prim/*": [WINDOW, BLOCK],
    "rtl/*": [WIDE, NARROW, DRIVER, SEVERAL_CORES],
}


def suites_for(path: str) -> list[Suite]:
    return next(suites for pattern, suites in _SUITES.items() if fnmatch(path, pattern))


COVERAGE = [
    *(FAST, DUAL, PAPER, SMALL, KARATSUBA, NORMAL, SERIAL),
    *(WINDOW, BLOCK, WIDE, NARROW, BRIDGE),
]
