"""C programs that were written for a release: as binaries, and compiled again."""

import re
import sys

import pytest

CC = ["cc", "-std=gnu11", "-Wall", "-Wextra", "-Werror", "-Wno-deprecated-declarations"]

# A caller allocates these, and never looks inside.
OPAQUE = {"kln_device", "kln_engine"}
# These rise when registers are added.
GROWING = re.compile(r"VERSION__MINOR_reset|sizeof\(kln(__\w+)?_t\)")


@pytest.fixture(scope="module")
def installed(run, checkout, tmp_path_factory):
    stage = tmp_path_factory.mktemp("installed")
    run("make", "install-library", f"DESTDIR={stage}", "PREFIX=/opt/kln", cwd=checkout)
    return stage / "opt/kln"


@pytest.fixture(scope="module")
def model(run):
    command = [sys.executable, "-m", "kleinian_microcode.model_cache", "K-163", "fast"]
    return run(*command).stdout.strip()


def declarations(include):
    text = "".join(header.read_text() for header in sorted(include.rglob("*.h")))
    return re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.S)


def prototypes(text):
    found = re.finditer(r"^KLN_API [^(]*?(\w+)\([^;]*;", text, re.M)
    return {match[1]: match[0] for match in found}


def probe(text, header):
    """A program that prints each constant, size and offset that `text` declares.

    It compiles only while every call and every member has the type that it has in `text`.
    """
    numbers = re.findall(r"^#define (KLN_\w+) +[\d(]", text, re.M)
    numbers += re.findall(r"\b(KLN_\w+) = ", text)
    numbers += [f"sizeof({name})" for name in re.findall(r"typedef enum[^}]*} (\w+);", text)]
    checks = []
    for body, struct in re.findall(r"typedef struct[^{;]*{([^}]*)} (\w+);", text):
        numbers += [f"sizeof({struct})", f"_Alignof({struct})"]
        for member in [] if struct in OPAQUE else body.split(";")[:-1]:
            name = re.search(r"(\w+)(\)\(|\[|$)", member)[1]
            if not name.startswith("RESERVED"):
                numbers.append(f"offsetof({struct}, {name})")
                checks.append(f"{{ typedef {member}; SAME((({struct} *)0)->{name}, {name}); }}")
    for name, prototype in prototypes(text).items():
        old = prototype.replace("KLN_API", "typedef").replace(f"{name}(", "old(")
        checks.append(f"{{ {old} SAME({name}, old); }}")
    return "\n".join(
        [
            f"#include <{header}>\n#include <stddef.h>\n#include <stdio.h>",
            "#define SAME(x, T) _Static_assert(__builtin_types_compatible_p(typeof(x), T), #x)",
            "int main(void) {",
            *checks,
            *(f'printf("{n} %lld\\n", (long long){n});' for n in numbers if not GROWING.search(n)),
            "}",
        ]
    )


@pytest.fixture
def assert_same_declarations(run, folder):
    def check(header, old, new):
        printed = []
        for include in old, new:
            run(*CC, "-I", include, "-xc", "-", input=probe(declarations(old), header))
            printed.append(run("./a.out").stdout.splitlines())
        assert printed[0] and printed[1] == printed[0]

    return check


def test_the_headers_keep_their_calls_constants_and_structs(
    release, installed, assert_same_declarations
):
    assert_same_declarations("kleinian.h", release / "include", installed / "include")


def test_an_export_keeps_its_register_header(release, export, assert_same_declarations):
    assert_same_declarations("kln_core.h", release / "export", export("uart") / "include")


def test_the_installed_files(installed, still_offered):
    files = [path.relative_to(installed) for path in installed.rglob("*") if path.is_file()]
    still_offered("installed.txt", sorted(map(str, files)))


def test_the_exported_calls(release, installed, run):
    symbols = run("nm", "-D", "--defined-only", installed / "lib/libkleinian.so").stdout
    calls = prototypes(declarations(release / "include"))
    assert calls and set(calls) - set(re.findall(r" [Ti] (\w+)", symbols)) == set()


@pytest.mark.parametrize("program", ["library", "registers"])
def test_a_released_binary_runs(program, release, installed, model, run, pinned, folder):
    # Linked against a stand-in, it asks the loader for just what the release's library offered.
    stubs = "".join(f"void {name}(void) {{}}" for name in prototypes(declarations(release)))
    soname = (release / "soname.txt").read_text().strip()
    run("cc", "-shared", f"-Wl,-soname,{soname}", "-o", "stand-in.so", "-xc", "-", input=stubs)
    includes = ["-I", release / "include", "-I", release / "export"]
    run(*CC, *includes, release / f"{program}.c", "./stand-in.so")
    done = run("./a.out", f"sim:{model}", LD_LIBRARY_PATH=installed / "lib")
    assert done.stdout.splitlines() == pinned(f"{program}.txt", done.stdout.splitlines())


def test_a_released_source_compiles_and_runs(release, installed, model, run, folder):
    includes = ["-I", installed / "include", "-L", installed / "lib"]
    run(*CC, *includes, release / "library.c", "-lkleinian")
    done = run("./a.out", f"sim:{model}", LD_LIBRARY_PATH=installed / "lib")
    assert done.stdout == (release / "library.txt").read_text()
