"""Every small fault that can be planted in the RTL and in the microcode programs."""

import ast
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kleinian_builder import contracts

_RTL_CHANGES = [
    (r"&&", "||"),
    (r"\|\|", "&&"),
    (r" == ", " != "),
    (r" != ", " == "),
    (r"!(?=[\w(])", ""),
    (r"~(?=[\w(])", ""),
    (r" \+ ", " - "),
    (r" - ", " + "),
    (r" & ", " | "),
    (r" \| ", " & "),
    (r" \^ ", " | "),
    (r" < ", " <= "),
    (r" >=? ", " < "),
    (r" << ", " >> "),
    (r" >> ", " << "),
    (r"1'b0", "1'b1"),
    (r"1'b1", "1'b0"),
    (r"(?<!\w)'0", "'1"),
    (r"(\{[\w, ]+\}|[\w.]+(\[\w+\])?) <= [^;]+;$", "begin end"),  # a lost assignment
]
# These lines shape the design. A change there mostly fails to elaborate.
_DECLARATION = re.compile(
    r"\s*(\(\*.*\*\) )?(localparam|parameter|typedef|input|output|logic|function|for|import)\b"
    r"|.*\b(begin : |unused)"
)
_PROGRAM_CHANGES = {"ZERO": "NONZERO", "NONZERO": "ZERO", "OFF_CURVE": "SUBGROUP"}


@dataclass(frozen=True)
class Mutant:
    path: str  # below the root
    line: int
    before: str
    after: str

    @property
    def name(self) -> str:
        """It stays the same when other lines change."""
        text = repr((self.path, self.before.strip(), self.after.strip()))
        return hashlib.sha256(text.encode()).hexdigest()[:8]

    def plant(self, text: str) -> str:
        lines = text.split("\n")
        lines[self.line - 1] = self.after
        return "\n".join(lines)


def rtl_mutants(root: Path) -> list[Mutant]:
    return _shuffled(m for path in root.glob("rtl/**/*.sv") for m in _in_rtl(root, path))


def program_mutants(root: Path) -> list[Mutant]:
    paths = root.glob("microcode/kleinian_microcode/programs/[a-z]*.py")
    return _shuffled(m for path in paths for m in _in_program(root, path))


def _shuffled(mutants: Iterator[Mutant]) -> list[Mutant]:
    """The names are hashes, so any prefix of this order is a random sample that nobody chose."""
    return sorted({mutant.name: mutant for mutant in mutants}.values(), key=lambda m: m.name)


def _in_rtl(root: Path, path: Path) -> Iterator[Mutant]:
    source = path.read_text()
    checks = contracts.lines(source)
    for number, line in enumerate(source.split("\n"), 1):
        code = "" if number in checks else line.split("//")[0].rstrip()
        for pattern, change in [] if _DECLARATION.match(code) else _RTL_CHANGES:
            for found in re.finditer(pattern, code):
                after = code[: found.start()] + change + code[found.end() :]
                yield Mutant(str(path.relative_to(root)), number, code, after)


def _in_program(root: Path, path: Path) -> Iterator[Mutant]:
    lines = path.read_text().split("\n")
    for function in ast.parse("\n".join(lines)).body:
        # A function that estimates cycles only chooses among programs that are all right.
        if not isinstance(function, ast.FunctionDef) or function.name.endswith("_cycles"):
            continue
        for node in ast.walk(function):
            if isinstance(node, ast.expr) and node.lineno == node.end_lineno:
                line = lines[node.lineno - 1]
                for change in _changes(node):
                    after = line[: node.col_offset] + change + line[node.end_col_offset :]
                    yield Mutant(str(path.relative_to(root)), node.lineno, line, after)


def _changes(node: ast.expr) -> list[str]:
    match node:
        case ast.BinOp(left, ast.Add() | ast.Mult(), right):
            return [f"({ast.unparse(left)})", f"({ast.unparse(right)})"]
        case ast.BinOp(left, ast.Pow()) | ast.Call(ast.Attribute(left, "when" | "frobenius")):
            return [f"({ast.unparse(left)})"]
        case ast.Call(ast.Attribute(_, "report")):
            return ["None"]
        case ast.Attribute(ast.Name(kind), member) if member in _PROGRAM_CHANGES:
            return [f"{kind}.{_PROGRAM_CHANGES[member]}"]
    return []
