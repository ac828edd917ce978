"""The C programs beside this file, under Valgrind and the sanitizers, by gcc and by clang."""

import json
import os

import pytest
from kleinian_builder.toolchain import ROOT
from kleinian_codegen.backends import BACKENDS
from kleinian_testing.checkout import linked

from .programs import (
    CLANG,
    FLAGS,
    HERE,
    LLVM,
    NO_BACKEND,
    PRESENT,
    Build,
    library_sources,
    run,
    succeed,
)

# Both reductions, both cofactors, all three families, and each kind of coefficient.
SOME = ["sect163k1", "sect163r1", "sect233k1", "sect233r1", "k4-149"]
CURVE_SETS = [pytest.param(SOME, id="some"), pytest.param([], id="all", marks=pytest.mark.slow)]


def test_each_back_end_is_offered_where_the_processor_has_it(tmp_path):
    program = Build(tmp_path).link("agreement")
    for backend in BACKENDS:
        assert run(program, backend, "0").returncode == (0 if backend in PRESENT else NO_BACKEND)


def check_under_valgrind(build):
    """Valgrind cannot run VPCLMULQDQ."""
    command = LLVM / "bin/valgrind", "--quiet", "--error-exitcode=1", build.link("secrets")
    environment = os.environ | {"VALGRIND_LIB": linked(LLVM / "libexec/valgrind", build.directory)}
    build.passes(*command, backends=[name for name in PRESENT if name != "avx2"], env=environment)
    leak = run(*command, "portable", "leak", env=environment)
    assert leak.returncode == 1
    assert "depends on uninitialised value" in leak.stderr


def test_secrets_steer_nothing_as_shipped(tmp_path):
    check_under_valgrind(Build(tmp_path))


def test_stack_keeps_no_secret(tmp_path):
    """The program also holds each batch call to KLN_BATCH_STACK_BYTES."""
    build = Build(tmp_path)
    build.passes(build.link("residue"))


@pytest.mark.parametrize("curves", CURVE_SETS)
def test_secrets_steer_nothing_and_leave_nothing_with_clang(tmp_path, curves):
    build = Build(tmp_path, CLANG, ["-O2"], curves)
    check_under_valgrind(build)
    build.passes(build.link("residue"))
    build.passes(build.link("agreement"))


@pytest.mark.parametrize("curves", CURVE_SETS)
def test_secrets_steer_nothing_under_memory_sanitizer(tmp_path, curves):
    # A secret may be an argument; only branches and addresses count.
    flags = ["-O2", "-fsanitize=memory", "-fno-sanitize-memory-param-retval"]
    build = Build(tmp_path, CLANG, [*flags, "-mllvm", "-msan-check-access-address=1"], curves)
    program = build.link("secrets", "-DMEMORY_SANITIZER")
    build.passes(program)
    for backend in PRESENT:
        assert "use-of-uninitialized-value" in run(program, backend, "leak").stderr


@pytest.mark.parametrize("curves", CURVE_SETS)
def test_no_memory_error_and_no_undefined_behaviour(tmp_path, curves):
    flags = ["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    build = Build(tmp_path, CLANG, flags, curves)
    build.passes(build.link("agreement"), env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"})


@pytest.mark.slow
def test_threads_share_the_tables_without_a_race(tmp_path):
    build = Build(tmp_path, CLANG, ["-O1", "-fsanitize=thread"], [*SOME[:2], SOME[-1]])
    build.passes(build.link("agreement"))


@pytest.mark.parametrize("rounds", [4, pytest.param(30, marks=pytest.mark.slow)])
def test_all_methods_and_back_ends_agree_from_many_threads(tmp_path, rounds):
    build = Build(tmp_path)
    program = build.link("agreement")
    build.passes(program, backends=PRESENT[1:], arguments=[str(rounds)])
    build.passes(program, backends=PRESENT[:1], arguments=[str(rounds // 4)])


def link_bare(directory, *flags):
    sources = HERE / "bare.c", *library_sources(directory, ["K-233"], ("core", "software"))
    bare = "-ffreestanding", "-nostdlib", "-static", "-fuse-ld=lld", "-fno-stack-protector"
    succeed(CLANG, "--no-default-config", *FLAGS, *bare, *flags, *sources, "-o", directory / "bare")
    return directory / "bare"


def test_one_curve_links_for_rv32_without_any_library(tmp_path):
    link_bare(tmp_path, "-Os", "--target=riscv32-unknown-elf", "-march=rv32im")


def test_the_portable_back_end_is_right_on_32_bits(tmp_path):
    program = link_bare(tmp_path, "-O2", "--target=i386-linux-gnu", "-mno-sse", "-Wno-psabi")
    try:
        assert run(program).returncode == 0
    except OSError:
        pytest.skip("this kernel runs no 32-bit x86 programs")


def test_only_the_api_is_exported():
    symbols = succeed(LLVM / "bin/nm", "-D", "--defined-only", ROOT / "build/host/libkleinian.so")
    headers = "".join(path.read_text() for path in (ROOT / "host/include").rglob("*.h"))
    names = [line.split()[-1] for line in symbols.splitlines()]
    assert "kln_mul" in names
    assert [name for name in names if f"{name}(" not in headers] == []


def bench(*arguments):
    """The benchmark compares its results before it times them, and fails if they differ."""
    environment = os.environ | {"KLEINIAN_LIBCRYPTO": str(ROOT / ".tools/hdl/lib/libcrypto.so.3")}
    program = ROOT / "build/host/kleinian-bench"
    output = succeed(program, "--json", "--quick", *arguments, env=environment)
    return [json.loads(line) for line in output.splitlines()]


def test_the_benchmark_compares_with_openssl_the_provider_and_another_build():
    build = ROOT / "build/host"
    others = f"--provider={build}/ossl-modules", f"--against={build}/toy/libkleinian.so"
    lines = bench("--curve=K-163", "--backend=portable", *others)
    sections = {"field", "product", "batch", "builds", "protocol", "summary"}
    assert sections <= {line["section"] for line in lines}
    assert {line.get("ratio_to") for line in lines} >= {"OpenSSL", "the other build", "signing"}
    assert {"single", "batch", "provider"} <= {line.get("method") for line in lines}


def test_fused_products_equal_bitwise_ones():
    if "avx" not in PRESENT:
        pytest.skip("the studies need PCLMULQDQ")
    fused = [line for line in bench("--studies", "--backend=avx") if "fused" in line["method"]]
    assert len(fused) == 3 * 3 * 2  # fields, multipliers, forms
