"""`make install`, and the examples of docs/using/c-api.md built against it through pkg-config."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pkgconf
import pytest
from kleinian import _native

from .programs import CLANG, ROOT, output

EXAMPLES = re.findall(
    r"```c\n(.*?)```\n\n```text\n(.*?)```", (ROOT / "docs/using/c-api.md").read_text(), re.S
)


def install(*settings):
    """The tests' prerequisites are built already, and other tests are using them."""
    environment = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"}
    output(
        "make", "-o", "library", "-o", "provider", "install", *settings, cwd=ROOT, env=environment
    )


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    path = tmp_path_factory.mktemp("install") / "Ada's files & more"
    install(f"PREFIX={path}")
    return path


def flags(prefix, *options):
    environment = os.environ | {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    command = pkgconf.get_executable(), "--cflags", "--libs", *options, "kleinian"
    return shlex.split(output(*command, env=environment))


def test_a_staged_install_has_every_file_and_names_the_final_prefix(tmp_path):
    install(f"DESTDIR={tmp_path}", "PREFIX=/opt/kleinian")
    root = tmp_path / "opt/kleinian"
    for name in "include/kleinian.h", "lib/libkleinian.a", "lib/libkleinian.so":
        assert (root / name).is_file()
    assert (root / "lib/ossl-modules/kleinian.so").is_file()
    assert flags(root) == ["-I/opt/kleinian/include", "-L/opt/kleinian/lib", "-lkleinian"]


@pytest.mark.parametrize("linking", ["shared", "static"])
@pytest.mark.parametrize("index", range(2))
def test_an_example_prints_what_the_page_says(prefix, tmp_path, index, linking):
    assert len(EXAMPLES) == (ROOT / "docs/using/c-api.md").read_text().count("```c\n") == 2
    source, expected = EXAMPLES[index]
    (tmp_path / "example.c").write_text(source)
    search = [ROOT / ".tools/hdl/lib"]  # for libcrypto
    if linking == "shared":
        options = flags(prefix)
        search.append(prefix / "lib")
    else:
        options = [
            flag.replace("-lkleinian", "-l:libkleinian.a") for flag in flags(prefix, "--static")
        ]
    output("cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "example.c", *options, cwd=tmp_path)
    assert (
        output(tmp_path / "a.out", env={"LD_LIBRARY_PATH": ":".join(map(str, search))}) == expected
    )


def test_the_header_serves_cpp(prefix):
    source = "#include <kleinian.h>\nauto *source = kln_system_random();"
    include = f"-I{prefix}/include"
    assembly = output(CLANG, "-xc++", "-Wall", "-Werror", include, "-S", "-o-", "-", input=source)
    assert re.search(r"\bkln_system_random\b", assembly)


def test_exactly_the_public_api_is_exported(prefix):
    headers = "".join(path.read_text() for path in (prefix / "include").rglob("*.h"))
    declared = re.findall(r"^KLN_API [^(]*?(kln_\w+)\(", headers, re.M)
    exported = output("nm", "-D", "--defined-only", "-j", prefix / "lib/libkleinian.so")
    assert sorted(exported.split()) == sorted(declared)


PRINTS_VERSIONS = """
#include <kleinian.h>
#include <stdio.h>
int main(void) { printf("%s %s", KLN_VERSION, kln_version()); }
"""


def test_the_header_the_library_and_pkg_config_give_the_version_of_the_project(prefix, tmp_path):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    output("cc", "-xc", "-", *flags(prefix), input=PRINTS_VERSIONS, cwd=tmp_path)
    printed = output(tmp_path / "a.out", env={"LD_LIBRARY_PATH": str(prefix / "lib")})
    assert printed == f"{version} {version}"
    assert f"Version: {version}\n" in (prefix / "lib/pkgconfig/kleinian.pc").read_text()
    assert "[libkleinian.so.1]" in output("readelf", "-d", tmp_path / "a.out")


def test_a_program_that_needs_the_unnumbered_library_runs_after_an_upgrade(tmp_path):
    old = tmp_path / "lib/libkleinian.so"
    old.parent.mkdir()
    stand_in = 'const char *kln_status_string(int status) { return "old"; }'
    output("cc", "-shared", "-Wl,-soname,libkleinian.so", "-xc", "-", "-o", old, input=stand_in)
    program = "int puts(const char *); const char *kln_status_string(int);"
    program += "int main(void) { puts(kln_status_string(0)); }"
    output("cc", "-xc", "-", "-Llib", "-lkleinian", input=program, cwd=tmp_path)
    assert "[libkleinian.so]" in output("readelf", "-d", tmp_path / "a.out")
    install(f"PREFIX={tmp_path}")
    assert output(tmp_path / "a.out", env={"LD_LIBRARY_PATH": str(old.parent)}) == "success\n"


@pytest.mark.parametrize("compiler", ["cc", CLANG], ids=["cc", "clang"])
def test_a_dropped_verdict_warns_and_no_other_dropped_status_does(prefix, compiler):
    headers = "".join(path.read_text() for path in (prefix / "include").rglob("*.h"))
    declared = re.findall(r"^KLN_API [^(]*?kln_status\s(kln_\w+)\(([^)]*)\)", headers, re.M)
    calls = [f"{name}({', '.join('0' * (1 + rest.count(',')))});" for name, rest in declared]
    source = "\n".join(["#include <kleinian.h>", "void drop(void) {", *calls, "}"])

    def warned(*options):
        command = [compiler, "-xc", "-Wall", f"-I{prefix}/include", *options, "-S", "-o-", "-"]
        run = subprocess.run(command, input=source, capture_output=True, text=True, check=True)
        lines = re.findall(r"<stdin>:(\d+):.*unused-result", run.stderr)
        return {declared[int(line) - 3][0] for line in lines}

    verdicts = {name for name, _ in declared if re.search("_check|_verify|_confirm", name)}
    assert warned() == verdicts >= {"kln_ecdsa_verify", "kln_point_check"}
    assert warned("-DKLN_VERDICT=") == set()


def test_python_reads_every_constant_as_the_compiler_does(prefix):
    claims = (f'_Static_assert(KLN_{n} == {v}, "");\n' for n, v in _native.CONSTANTS.items())
    source = "#include <kleinian.h>\n" + "".join(claims)
    expanded = output("cc", "-xc", "-E", "-P", f"-I{prefix}/include", "-", input=source)
    output("cc", "-xc", "-fsyntax-only", "-", input=expanded)
    package = "".join(path.read_text() for path in (ROOT / "host/python/kleinian").rglob("*.py"))
    needed = re.findall(r"\bKLN_(\w+) = ", expanded) + re.findall(r"_native\.([A-Z_]+)\b", package)
    assert [name for name in needed if not hasattr(_native, name)] == []


def test_getentropy_is_taken_from_the_header_that_posix_names(tmp_path):
    """musl declares it in unistd.h alone."""
    (tmp_path / "sys").mkdir()
    (tmp_path / "sys/random.h").touch()
    users = [path for path in ROOT.glob("host/src/**/*.c") if "getentropy(" in path.read_text()]
    includes = f"-I{tmp_path}", "-Ihost/include", "-Ihost/src"
    output("cc", "-std=gnu11", "-Wall", "-Werror", "-fsyntax-only", *includes, *users, cwd=ROOT)


def test_make_knows_every_module_that_the_generator_of_the_c_sources_loads(tmp_path):
    script = "import runpy, sys; runpy.run_module('kleinian_codegen', run_name='__main__'); "
    script += "print(*(m.__file__ for n, m in sys.modules.items() if 'kleinian_' in n), sep='\\n')"
    printed = output(sys.executable, "-c", script, tmp_path, "--curve", "K-163").splitlines()
    loaded = {str(Path(name).relative_to(ROOT)) for name in printed if "site-packages" not in name}
    command = "make", "--print-data-base", "--question", "--file=mk/host.mk", "help"
    rules = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    inputs = re.search(r"^build/host/generated/sources.mk:(.*)", rules, re.M)[1].split()
    assert len(loaded) > 10 and loaded - set(inputs) == set()
