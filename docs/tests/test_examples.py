"""The examples of the manual run, and print what the pages show."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from kleinian.cli.arguments import make_parser
from kleinian_builder.toolchain import ROOT, tools_directory

DOCS = ROOT / "docs"
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return "".join(
        re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S)
    )


def pages_with(language):
    pages = ["../README.md", *sorted(str(page.relative_to(DOCS)) for page in DOCS.rglob("*.md"))]
    return [page for page in pages if blocks(page, language)]


@pytest.mark.parametrize("page", pages_with("console"))
def test_the_commands_of_a_page(page, tmp_path):
    folders = [Path(sys.executable).parent, tools_directory() / "hdl/bin", os.environ["PATH"]]
    environment = {**os.environ, "PATH": ":".join(map(str, folders)), "OPENSSL_CONF": os.devnull}
    examples = re.split(r"^\$ ", blocks(page, "console"), flags=re.M)[1:]
    assert examples
    for example in examples:
        command, shown = re.split(r"(?<!\\)\n", example, maxsplit=1)
        done = subprocess.run(
            ["sh", "-c", command], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == ('"error"' in shown), f"{command}\n{done.stderr}"
        assert doctest.OutputChecker().check_output(shown, done.stdout, FLAGS), done.stdout


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_the_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(blocks(page, "pycon"), {}, "", "", 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert attempted and not failed


def test_every_command_and_option_is_in_the_manual():
    text = "".join((DOCS / page).read_text() for page in ("using/cli.md", "integrating/export.md"))
    for name, command in make_parser()._subparsers._group_actions[0].choices.items():
        options = set(re.findall(r"--[a-z0-9-]+", command.format_usage()))
        assert f"kleinian {name}" in text
        assert options <= set(re.findall(r"--[a-z0-9-]+", text))


def test_make_account_needs_no_variable():
    done = subprocess.run(["make", "--silent", "account"], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0 and "inversion" in done.stdout, done.stderr
