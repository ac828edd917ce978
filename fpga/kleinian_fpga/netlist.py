"""Says where the area of a flat netlist goes.

Mapping to LUTs blurs the borders between modules, but registers keep their source lines. So each
LUT is charged to the nearest register or memory that it feeds.
"""

import json
import re
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_LOGIC = {"LUT4": 1, "CCU2C": 2, "PFUMX": 0, "L6MUX21": 0, "SB_LUT4": 1, "SB_CARRY": 0}
_LUTS = _LOGIC | {"TRELLIS_DPR16X4": 6}
_BLOCK_RAMS = ("DP16KD", "PDPW16KD", "SB_RAM40_4K")

Cell = dict[str, Any]


class Netlist:
    def __init__(self, path: Path) -> None:
        self._design = json.loads(path.read_text())
        modules = self._design["modules"]
        top = next(module for module in modules.values() if "top" in module["attributes"])
        self.cells: dict[str, Cell] = top["cells"]
        self.flip_flops = sum(_is_flip_flop(cell) for cell in self.cells.values())
        self._wires: dict[str, list[int]] = {n: w["bits"] for n, w in top["netnames"].items()}

        # Of a net's many names, a register's own is the most telling.
        public = [name for name in self._wires if "$" not in name]
        public.sort(key=lambda name: (name.endswith("_q"), name.endswith("_o"), -len(name)))
        self._names = {bit: name for name in public for bit in self._wires[name]}
        self._owners = self._find_owners()

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(self._design))

    def block_rams(self) -> list[str]:
        return [name for name, cell in self.cells.items() if cell["type"] in _BLOCK_RAMS]

    def luts(self, cell: str) -> int:
        return _LUTS.get(self.cells[cell]["type"], 0)

    def readable(self, net: str) -> str:
        wire, _, index = net.removesuffix("]").rpartition("[")
        if net in self._wires:
            return self._names.get(self._wires[net][0], "")
        if wire in self._wires and int(index) < len(self._wires[wire]):
            return self._names.get(self._wires[wire][int(index)], "")
        return net

    def owner(self, cell: str) -> str:
        """nextpnr adds suffixes to the names of the cells that it packs."""
        prefixes = (cell[:length] for length in range(len(cell), 0, -1))
        return " ".join(next((self._owners[p] for p in prefixes if p in self._owners), (cell,)))

    def area_table(self, by_register: bool = False) -> str:
        luts, flip_flops, rams = Counter[str](), Counter[str](), Counter[str]()
        for name, cell in self.cells.items():
            module, register = self._owners.get(name, ("outputs", ""))
            key = f"{module} {register}" if by_register else module
            luts[key] += self.luts(name)
            flip_flops[key] += _is_flip_flop(cell)
            rams[key] += cell["type"] in _BLOCK_RAMS
        rows = [
            f"{count:6} {flip_flops[key]:6} {rams[key]:4}  {key}"
            for key, count in luts.most_common()
            if count or flip_flops[key] or rams[key]
        ]
        return "\n".join(["  LUT4     FF  RAM  with the logic that feeds them", *rows])

    def _find_owners(self) -> dict[str, tuple[str, str]]:
        logic = {name for name, cell in self.cells.items() if cell["type"] in _LOGIC}
        driver = {bit: name for name in sorted(logic) for bit in _bits(self.cells[name], "output")}
        owners = {name: self._label(name) for name in self.cells if name not in logic}
        queue = deque(owners)
        while queue:
            reader = queue.popleft()
            for bit in _bits(self.cells[reader], "input"):
                if bit in driver and driver[bit] not in owners:
                    owners[driver[bit]] = owners[reader]
                    queue.append(driver[bit])
        return owners

    def _label(self, name: str) -> tuple[str, str]:
        cell = self.cells[name]
        source = re.search(r"(\w+)\.sv:", cell["attributes"].get("src", ""))
        if _is_flip_flop(cell):
            register = self._names.get(cell["connections"]["Q"][0], "")
            return source[1] if source else "other registers", register
        memory = re.sub(r"(\.\d+)+$", "", name)
        return source[1] if source else ".".join(memory.split(".")[-2:]), memory


def _is_flip_flop(cell: Cell) -> bool:
    return str(cell["type"]).startswith(("TRELLIS_FF", "SB_DFF"))


def _bits(cell: Cell, direction: str) -> Iterator[int]:
    for port, bits in cell["connections"].items():
        if cell.get("port_directions", {}).get(port) == direction:
            yield from bits
