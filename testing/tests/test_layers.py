"""What `lint-imports` cannot see: the imports of tests, and what a program loads when it runs."""

import ast
import subprocess
import sys

import pytest
from kleinian_builder.toolchain import ROOT

FOLDERS = [path for path in ROOT.glob("[a-z]*/") if path.name not in ("build", "dist")]
TESTS = [
    path
    for folder in FOLDERS
    for path in folder.rglob("*.py")
    if {"tests", "formal", "compat"} & set(path.relative_to(ROOT).parts)
]

SIGN_IN_PYTHON = """
from cryptography.hazmat.primitives import hashes
from kleinian import ec
ec.generate_private_key(ec.SECT163K1()).sign(b"message", ec.ECDSA(hashes.SHA256()))
"""
SIGN_BY_COMMAND = """
from kleinian.cli import main
assert main("keygen --curve K-163 -o key.pem".split()) == 0
assert main("sign --key key.pem -o signature key.pem".split()) == 0
"""


def imports_from_other_folders(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.level:
            yield from ["." * node.level + (node.module or "")] * (node.level > 1)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names = (
                [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
            )
            yield from (name for name in names if ROOT / name.split(".")[0] in FOLDERS)


def test_no_test_folder_imports_another():
    found = {path: list(imports_from_other_folders(path.read_text())) for path in TESTS}
    assert len(found) > 50 and {path: names for path, names in found.items() if names} == {}


def test_the_check_finds_both_ways_into_another_folder():
    source = (
        "from . import a\nfrom ..protocol import b\nimport sim.tests.c\nfrom host.tests import d"
    )
    assert list(imports_from_other_folders(source)) == ["..protocol", "sim.tests.c", "host.tests"]


@pytest.mark.parametrize("program", [SIGN_IN_PYTHON, SIGN_BY_COMMAND], ids=["python", "command"])
def test_signing_loads_no_hdl_tooling(program, tmp_path):
    program += "import sys; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    tooling = {"kleinian_builder", "kleinian_microcode", "systemrdl", "jinja2", "rattler"}
    assert "kleinian" in loaded.split() and not tooling & set(loaded.split())
