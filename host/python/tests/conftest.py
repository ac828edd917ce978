import io
import json
import os
import subprocess
import sys
from typing import NamedTuple

import pytest
from kleinian.cli import main
from kleinian_builder.toolchain import tools_directory


class Run(NamedTuple):
    status: int
    data: bytes
    error: str

    @property
    def text(self):
        return self.data.decode().strip()

    @property
    def json(self):
        return [json.loads(line) for line in self.data.splitlines()]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(folder, capfdbinary, monkeypatch):
    """Runs a command in this process, in an empty folder, and asserts its exit status."""

    monkeypatch.setenv("KLEINIAN_DEBUG", "1")

    def run(command, *more, stdin=b"", status=0):
        capfdbinary.readouterr()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        actual = main([*command.split(), *map(str, more)])
        out, err = capfdbinary.readouterr()
        assert actual == status, err.decode()
        assert bool(status) <= err.startswith(b"kleinian: ")
        return Run(actual, out, err.decode())

    return run


@pytest.fixture
def openssl(folder):
    def run(command, *more):
        program = tools_directory() / "hdl/bin/openssl"
        environment = {**os.environ, "OPENSSL_CONF": os.devnull}
        done = subprocess.run(
            [program, *command.split(), *more], env=environment, capture_output=True, input=b""
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    return run


@pytest.fixture
def key_pair(openssl):
    """Has OpenSSL write NAME.pem and NAME.pub."""

    def make(name="key", curve="sect163k1"):
        openssl(f"genpkey -algorithm EC -pkeyopt group:{curve} -out {name}.pem")
        openssl(f"pkey -in {name}.pem -pubout -out {name}.pub")

    return make
