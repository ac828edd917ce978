"""The releases, and the checkout that is held to them. Nothing here imports the project."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

# The checkout whose Python runs the tests, which may be that of a release.
CHECKOUT = Path(sys.prefix).parent
RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))


@pytest.fixture(scope="session", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def checkout():
    return CHECKOUT


@pytest.fixture(scope="session")
def run():
    """Runs a program to its end, with the checkout's `kleinian` and `python` on the path."""
    path = f"{CHECKOUT}/.venv/bin:{os.environ['PATH']}"

    def run(*command, cwd=None, input="", check=True, **variables):
        environment = os.environ | {"PATH": path, "MAKEFLAGS": ""} | variables
        done = subprocess.run(
            command, cwd=cwd, env=environment, input=input, capture_output=True, text=True
        )
        assert not (check and done.returncode), f"{command}\n{done.stdout}{done.stderr}"
        return done

    return run


@pytest.fixture
def pinned(release):
    """The lines of a recorded file. While a release is being pinned, `today` becomes that file."""

    def pinned(name, today):
        if os.environ.get("KLEINIAN_PIN") == release.name:
            (release / name).write_text("".join(f"{line}\n" for line in today))
        return (release / name).read_text().splitlines()

    return pinned


@pytest.fixture
def still_offered(pinned):
    """Asserts that each line of a recorded file is among today's."""

    def check(name, today):
        assert [line for line in pinned(name, today) if line not in today] == []

    return check


@pytest.fixture
def folder(release, tmp_path, monkeypatch):
    """The working directory, with a copy of the files that the release stored."""
    shutil.copytree(release / "stored", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def export(run, tmp_path_factory):
    """Gives the folder of a `small` K-163 core with this bus and prefix."""

    def export(bus, prefix="kln"):
        directory = tmp_path_factory.getbasetemp() / f"export-{bus}-{prefix}"
        if not directory.exists():
            build = ["--curve", "K-163", "--profile", "small", "--set", "queue=1"]
            run("kleinian", "export", *build, "--bus", bus, "--prefix", prefix, directory)
        return directory

    return export
