"""What `make aarch64` builds, under qemu-user with an AArch64 Python and OpenSSL.

An emulator shows results and counts of instructions. It says nothing of time."""

import os
import re
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from kleinian_builder.toolchain import ROOT
from kleinian_testing.checkout import copy_of_checkout

from .programs import CLANG, FLAGS, HERE, Build, succeed

pytestmark = pytest.mark.slow

CROSS, TARGET, BUILD = ROOT / ".tools/cross", ROOT / ".tools/aarch64", ROOT / "build/aarch64"
GCC, AR = (CROSS / f"bin/aarch64-conda-linux-gnu-{tool}" for tool in ("gcc", "ar"))
SYSROOT = CROSS / "aarch64-conda-linux-gnu/sysroot"
QEMU = CROSS / "bin/qemu-execve-aarch64", "-cpu", "cortex-a72", "-L", SYSROOT
BACKENDS = ["portable", "pmull"]


def python(program, *arguments, **environment):
    """The AArch64 Python. It finds pytest and the project where this Python does."""
    start = f"import site, sys; site.addsitedir({sysconfig.get_path('purelib')!r})\n"
    command = *QEMU, TARGET / "bin/python", "-B", "-c", start + program, *arguments
    return succeed(*command, env=os.environ | environment, timeout=3600)


def test_the_tests_of_the_back_ends_pass(tmp_path):
    names = "field", "input", "multiplication", "openssl", "batch", "batch_protocols"
    tests = [HERE / f"test_{name}.py" for name in names]
    command = HERE / "remembered.py", tmp_path / "expected", *tests, "-m", "not slow"
    command += "-v", "-p", "no:cacheprovider", f"--basetemp={tmp_path}/inner"
    succeed(sys.executable, "-P", *command, "-k", "not avx")
    report = python(
        "import runpy; del sys.argv[0]; runpy.run_path(sys.argv[0])",
        *command,
        # That one starts another Python, which would need an emulator of its own.
        *("-k", "not test_the_environment_forces_a_back_end"),
        KLEINIAN_TEST_BUILD=str(BUILD),
        KLEINIAN_LIBCRYPTO=str(TARGET / "lib/libcrypto.so.3"),
    )
    print(report.splitlines()[-1])
    assert set(re.findall(r"\[(portable|pmull|avx)\b.* PASSED", report)) == set(BACKENDS)
    assert "skipped" not in report


@pytest.mark.parametrize("program", ["agreement", "residue"])
def test_the_c_programs_pass(tmp_path, program):
    build = Build(tmp_path, GCC, archive=BUILD)
    build.passes(*QEMU, build.link(program), backends=BACKENDS)


def test_clang_builds_the_back_ends_too(tmp_path):
    target = ["--no-default-config", "--target=aarch64-linux-gnu", f"--sysroot={SYSROOT}", "-O2"]
    build = Build(tmp_path, CLANG, target, ["K-163", "B-233", "k4-149"])
    build.command = [GCC, *FLAGS]  # for its linker and start-up files
    build.passes(*QEMU, build.link("agreement"), backends=BACKENDS)


def test_a_processor_without_pmull_gets_the_portable_back_end(tmp_path):
    program = Build(tmp_path, GCC, archive=BUILD).link("without_pmull")
    assert succeed(*QEMU, program).split() == ["portable", "portable"]


def test_the_provider_signs_what_openssl_verifies(tmp_path):
    def openssl(*arguments):
        environment = os.environ | {"OPENSSL_CONF": os.devnull}
        return succeed(*QEMU, TARGET / "bin/openssl", *arguments, cwd=tmp_path, env=environment)

    ours = "-provider-path", BUILD / "ossl-modules", "-provider", "kleinian", "-provider", "default"
    ours += "-propquery", "?provider=kleinian"
    assert "@ kleinian" in openssl("list", *ours, "-signature-algorithms")
    (tmp_path / "text").write_text("text")
    openssl("genpkey", "-algorithm", "EC", "-pkeyopt", "group:sect283k1", "-out", "key")
    openssl("dgst", *ours, "-sign", "key", "-out", "signature", "text")
    assert "OK" in openssl("dgst", "-prverify", "key", "-signature", "signature", "text")


def test_the_python_package_builds_and_multiplies(tmp_path):
    copy_of_checkout(tmp_path / "source")
    tools = {"CC": f"'{GCC}'", "AR": f"'{AR}'", "_PYTHON_HOST_PLATFORM": "linux-aarch64"}
    build = sys.executable, "-m", "build", "--wheel", "--outdir", ".", "source"
    succeed(*build, cwd=tmp_path, env=os.environ | tools)
    (wheel,) = tmp_path.glob("*-linux_aarch64.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "installed")
    program = """
sys.path.insert(0, sys.argv[1])
import kleinian.cli
assert kleinian.cli.__file__.startswith(sys.argv[1])
print(kleinian.software().name)
sys.exit(kleinian.cli.main(["mul", "--curve", "K-233", "12345"]))
"""
    native = succeed(sys.executable, "-m", "kleinian", "mul", "--curve", "K-233", "12345")
    assert python(program, tmp_path / "installed") == f"pmull\n{native}"


def count_instructions(program, *arguments):
    """Between the calls of count_from_here. qemu lists each block of code when it first meets it,
    and then names the block each time that it runs."""
    command = *QEMU, "-d", "in_asm,exec,nochain", program, *arguments
    sizes, listed, counts = {}, 0, [0]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as qemu:
        for line in qemu.stderr:
            if line.startswith(b"Trace"):
                block = line.split(None, 3)[2]
                if listed:
                    sizes[block], listed = listed, 0
                counts[-1] += sizes[block]
                if line.endswith(b" count_from_here\n"):
                    counts.append(0)
            elif line.startswith(b"0x"):
                listed += 1
    assert qemu.returncode == 0
    return counts[1:-1]


@pytest.mark.parametrize("curve", ["K-163", "K-233", "K-283", "B-283"])
def test_pmull_takes_a_fraction_of_the_portable_instructions(tmp_path, curve):
    """With -s, this prints the figures of docs/design/software.md."""
    program = Build(tmp_path, GCC, archive=BUILD).link("instructions", "-O2")
    (slow, slow_batch), (fast, fast_batch) = (
        count_instructions(program, backend, curve) for backend in BACKENDS
    )
    print(f"\n| {curve} | {fast:,} | {fast_batch // 64:,} | {slow:,} | {slow_batch // 64:,} |")
    assert 4 * fast < slow
    assert fast_batch < 64 * fast and slow_batch < 64 * slow
