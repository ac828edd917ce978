"""The provider and the library, instrumented inside an unmodified program."""

import subprocess
from functools import cache

import pytest
from kleinian_builder.toolchain import ROOT
from kleinian_testing.checkout import linked

from .command import TOOLS, simulated, threads_program, unreliable
from .scenarios import EVERYDAY_WORK, everyday_commands, handshake

CLANG = ROOT / ".tools/llvm/bin/clang"
SOURCES = ["provider/*.c", "src/**/*.c"]  # all but the generated kernels


def runtime(name):
    return next((ROOT / ".tools/llvm/lib/clang").rglob(f"libclang_rt.{name}*.so"))


@pytest.fixture(scope="module")
def instrumented(tmp_path_factory):
    """Gives the arguments of with_provider for a sanitizer."""

    @cache
    def build(sanitizers="address,undefined", library="asan"):
        module = tmp_path_factory.mktemp(library) / "kleinian.so"
        command = [CLANG, "-shared", "-fPIC", "-g", "-Wall", "-Wextra", "-Wshadow", "-Werror"]
        command += [f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all"]
        command += ["-Ihost/include", "-Ihost/src", "-Ibuild/host/generated"]
        command += [f"-isystem{TOOLS}/include", "-o", module]
        command += [path for pattern in SOURCES for path in (ROOT / "host").glob(pattern)]
        subprocess.run([*command, "build/host/libkleinian.a"], cwd=ROOT, check=True)
        # libcrypto is not instrumented, so its lock-free tables would look like races in memcmp.
        options = {
            "ASAN_OPTIONS": "detect_leaks=1:exitcode=99",
            "TSAN_OPTIONS": "intercept_memcmp=0",
        }
        return {"module": module, "LD_PRELOAD": linked(runtime(library), module.parent)} | options

    return build


def test_commands_handshakes_and_failures_are_clean(plain, instrumented):
    ours = plain.with_provider(**instrumented())
    everyday_commands(ours, plain, "sect571k1")
    assert len(ours.work()) == len(EVERYDAY_WORK)
    ours.derive(
        "a", "b", "-pkeyopt kdf-type:X963KDF -pkeyopt kdf-digest:sha1 -pkeyopt kdf-outlen:9"
    )
    ours.fails("dgst -sha256 -verify a.pub -signature message message")
    ours.fails("genpkey -algorithm EC -pkeyopt group:absent")
    handshake(ours, ours, "sect283k1", "sect283k1")
    handshake(ours, ours, "P-256", "P-256")
    broken = plain.with_provider("sim:./absent", **instrumented())
    broken.fails("genpkey -algorithm EC -pkeyopt group:K-163")


@pytest.mark.slow
def test_keys_by_uri_are_clean(plain, instrumented):
    ours = plain.with_provider(simulated("K-163", keys=4), **instrumented())
    ours("req -x509 -new -key kleinian:slot=0;generate -subj /CN=localhost")
    for uri in "slot=0;generate", "slot=0", "slot":
        ours.fails(f"pkey -in kleinian:{uri}")


def test_threads_on_an_unreliable_core_are_clean(tmp_path, instrumented):
    device = unreliable(tmp_path, "K-163", period=7)
    counts = threads_program(tmp_path).with_provider(device, **instrumented())("K-163")
    assert all(map(int, counts.split()))


@pytest.mark.slow
@pytest.mark.parametrize("on_core", [False, True])
def test_threads_do_not_race(tmp_path, instrumented, on_core):
    settings = instrumented("thread", "tsan")
    device = simulated("K-163") if on_core else "soft"
    assert threads_program(tmp_path).with_provider(device, **settings)("K-163") == "80 0\n"


def test_a_leak_would_be_caught(plain, instrumented, tmp_path):
    source = "void *malloc(unsigned long); __attribute__((constructor)) void f(void) { malloc(9); }"
    command = ["cc", "-shared", "-fPIC", "-w", "-xc", "-", "-o", tmp_path / "leak.so"]
    subprocess.run(command, input=source, text=True, check=True)
    settings = instrumented()
    leaky = settings | {"LD_PRELOAD": f"{settings['LD_PRELOAD']} {tmp_path}/leak.so"}
    with pytest.raises(AssertionError, match="LeakSanitizer: detected memory leaks"):
        plain.with_provider(**leaky).keygen("a", "K-163")
