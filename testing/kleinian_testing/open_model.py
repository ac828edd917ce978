"""A model of the core in which a test can read, flip and watch every bit that holds state."""

import ctypes
import functools
import pickle
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from ctypes import c_size_t, c_uint32, c_void_p
from pathlib import Path

import numpy
from kleinian_builder import verilate
from kleinian_builder.cache import cached_file
from kleinian_builder.generate import generate
from kleinian_model.profiles import Build
from numpy.typing import NDArray

from . import state
from .bus_host import Host
from .state import Register

HARNESS = Path(__file__).with_suffix(".cpp")

Bit = int  # its place in this process's memory: eight times a byte's address, plus 0 to 7
Words = NDArray[numpy.uint64]


class _Variable(ctypes.Structure):
    _fields_ = [
        ("address", c_void_p),
        *((name, c_uint32) for name in ("entries", "entry_bytes", "entry_bits")),
    ]


@functools.cache
def _model(build: Build, access: str) -> tuple[Path, list[Register]]:
    with tempfile.TemporaryDirectory() as directory:
        sources = generate(build, Path(directory))

        def list_registers(work: Path) -> Path:
            (work / "registers").write_bytes(pickle.dumps(state.registers("kln_top", sources)))
            return work / "registers"

        listed = cached_file(
            f"state-{build.name}", [*sources, Path(state.__file__)], list_registers
        )
        registers: list[Register] = pickle.loads(listed.read_bytes())

        names = sorted({register.variable for register in registers})
        public = Path(directory, "public.vlt")
        lines = [f'public_flat_{access} -module "*" -var "{name}"\n' for name in names]
        public.write_text("`verilator_config\n" + "".join(lines))

        def make(work: Path) -> Path:
            shutil.copy(verilate.HARNESS / "core.cpp", work)
            top = ["--top-module", "kln_top"]
            return verilate._build(build, top, HARNESS, [public, *sources], work)

        inputs = [public, *sources, verilate.HARNESS, HARNESS]
        return cached_file(f"open-{access}-{build.name}", inputs, make), registers


def words_of(bits: Iterable[Bit]) -> Words:
    """The 64-bit words that hold these bits, in order, as rows of an address and a mask."""
    masks: defaultdict[int, int] = defaultdict(int)
    for bit in bits:
        masks[bit // 64 * 8] |= 1 << bit % 64
    return numpy.array(sorted(masks.items()), dtype=numpy.uint64).reshape(-1, 2)


class OpenModel(Host):
    def __init__(self, build: Build, seed: int = 1, read_only: bool = False) -> None:
        """A model that is only read runs twice as fast, but would miss the effects of a flip."""
        path, registers = _model(build, "rd" if read_only else "rw")
        super().__init__(build, path, seed)
        self.without_entropy()  # so that a run can be repeated
        self.model.kln_model_find.restype = ctypes.c_bool
        self.bits = {register: self._locate(register) for register in registers}
        every_bit = [bit for bits in self.bits.values() for bit in bits]
        assert len(set(every_bit)) == len(every_bit), "two registers were found in one place"
        self.state = words_of(every_bit)

    def _locate(self, register: Register) -> Sequence[Bit]:
        """The register's bits, lowest first, and a memory's word after word."""
        scope = f"TOP.kln_top.{register.scope}".rstrip(".")
        variable = _Variable()

        def find(name: str) -> bool:
            found = ctypes.byref(variable)
            return bool(
                self.model.kln_model_find(self.context, scope.encode(), name.encode(), found)
            )

        if find(register.variable):
            offset = register.offset
        else:  # each member of an unpacked struct is a variable of its own
            member = re.sub(r"\[[\d:]+\]$", "", register.path.removeprefix(f"{register.scope}."))
            assert find(member), f"the model has no {register.path}"
            offset = 0

        def bit(entry: int, place: int) -> Bit:
            assert 0 <= entry < variable.entries and place < variable.entry_bits, register
            return int(8 * (variable.address + entry * variable.entry_bytes) + place)

        if register.depth:
            return [bit(i, j) for i in range(register.depth) for j in range(register.width)]
        # Yosys strings an array together with its first entry at the top.
        places = (divmod(offset + i, variable.entry_bits) for i in range(register.width))
        return [bit(variable.entries - 1 - entry, place) for entry, place in places]

    def value(self, register: Register) -> int:
        bytes_at = (ctypes.c_uint8.from_address(bit // 8).value for bit in self.bits[register])
        pairs = zip(bytes_at, self.bits[register], strict=True)
        return sum((byte >> bit % 8 & 1) << i for i, (byte, bit) in enumerate(pairs))

    def flip_after(self, cycles: int, bit: Bit) -> None:
        """Flips the bit when that many more cycles have run, and at least one."""
        place = c_void_p(bit // 8), ctypes.c_uint8(1 << bit % 8)
        self.model.kln_model_flip_after(self.context, *place, ctypes.c_uint64(cycles))

    def record(self, action: Callable[[], object], cycles: int, copied: Words) -> Words:
        """A row for each of the action's first cycles: its toggles, then the copied words."""
        rows = numpy.zeros((cycles, 1 + len(copied)), dtype=numpy.uint64)

        def start(count: int) -> None:
            arguments = (self.state.ctypes, c_size_t(len(self.state)), copied.ctypes)
            sizes = c_size_t(len(copied)), rows.ctypes, c_size_t(count)
            self.model.kln_model_record(self.context, *arguments, *sizes)

        began = self.cycles()
        start(cycles)
        try:
            action()
        finally:
            start(0)
        return rows[: self.cycles() - began]
