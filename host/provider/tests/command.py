"""Runs an unmodified `openssl`, configured as docs/using/provider.md says or not at all."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest
from kleinian_builder.model_cache import model_path
from kleinian_builder.toolchain import ROOT
from kleinian_model.curves import curve_by_name
from kleinian_model.profiles import make_build

MODULE = ROOT / "build/host/ossl-modules/kleinian.so"
TOOLS = ROOT / ".tools/hdl"
LIBCRYPTO = [f"-isystem{TOOLS}/include", TOOLS / "lib/libcrypto.so", f"-Wl,-rpath,{TOOLS}/lib"]


def system_openssl():
    program = shutil.which("openssl")
    version = program and subprocess.check_output([program, "version"], text=True)
    if not version or not version.startswith("OpenSSL 3."):
        pytest.skip("the system has no OpenSSL 3")
    if "sect283k1" not in subprocess.check_output([program, "ecparam", "-list_curves"], text=True):
        pytest.skip("the system's OpenSSL has no binary curves")
    return program


PROGRAMS = {"system": system_openssl, "pinned": lambda: TOOLS / "bin/openssl"}


def simulated(curve, profile="fast", **overrides):
    return f"sim:{model_path(make_build(curve_by_name(curve), profile, overrides))}"


@dataclass
class OpenSsl:
    program: Path | str
    directory: Path
    variables: dict = field(default_factory=lambda: {"OPENSSL_CONF": os.devnull})

    def with_provider(self, device="soft", module=MODULE, **variables):
        text = re.search(r"```ini\n(.*?)```", (ROOT / "docs/using/provider.md").read_text(), re.S)[
            1
        ]
        text = re.sub(r"(?m)^module = .*", f'module = "{module}"', text)
        text = re.sub(r"(?m)^device = .*", f'device = "{device}"\nlog = log', text)
        path = self.directory / f"openssl-{len(list(self.directory.glob('*.cnf')))}.cnf"
        path.write_text(text + "[req]\ndistinguished_name = req\n")
        return replace(self, variables={"OPENSSL_CONF": str(path)} | variables)

    def start(self, line):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("KLEINIAN_")}
        return subprocess.Popen(
            [self.program, *line.split()],
            cwd=self.directory,
            env=inherited | self.variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="latin-1",
        )

    def _finish(self, line, text):
        with self.start(line) as process:
            try:
                out, errors = process.communicate(text, timeout=300)
            finally:
                process.kill()
        assert "Sanitizer" not in errors, errors
        return process.returncode, out, errors

    def __call__(self, line, text=""):
        status, out, errors = self._finish(line, text)
        assert status == 0, f"{line}\n{out}{errors}"
        return out

    def fails(self, line):
        status, out, errors = self._finish(line, "")
        assert status == 1, f"{line}\n{out}{errors}"
        return out + errors

    def read(self, name):
        return (self.directory / name).read_bytes()

    def write(self, name, data):
        (self.directory / name).write_bytes(data)

    def keygen(self, name, curve, options=""):
        """Leaves NAME.key and NAME.pub."""
        self(f"genpkey -algorithm EC -pkeyopt group:{curve} {options} -out {name}.key")
        self(f"pkey -in {name}.key -pubout -out {name}.pub")

    def derive(self, own, peer, options=""):
        self(f"pkeyutl -derive -inkey {own}.key -peerkey {peer}.pub {options} -out secret")
        return self.read("secret")

    def work(self, engine="soft"):
        """What the provider has done with success since the last call, as "operation curve"."""
        log = self.directory / "log"
        lines = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        ending = f" {engine}: success"
        assert all(line.endswith(ending) for line in lines), lines
        return [line.removesuffix(ending) for line in lines]


def compile_c(source, output, *options):
    command = ["cc", "-O1", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/host/include"]
    subprocess.run([*command, Path(__file__).with_name(source), "-o", output, *options], check=True)
    return output


def threads_program(directory):
    """Stands in for `openssl`, and loads the provider in the same way."""
    return OpenSsl(compile_c("threads.c", directory / "threads", "-pthread", *LIBCRYPTO), directory)


def unreliable(directory, curve, period):
    options = f'-DMODEL="{simulated(curve).removeprefix("sim:")}"', f"-DPERIOD={period}"
    model = directory / "unreliable.so"
    return f"sim:{compile_c('unreliable_model.c', model, '-shared', '-fPIC', *options, '-ldl')}"
