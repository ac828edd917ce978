"""`make install`, and the examples of docs/c-api.md built against it through pkg-config."""

import os
import re
import shlex

import pkgconf
import pytest

from .programs import CLANG, ROOT, output

EXAMPLES = re.findall(
    r"```c\n(.*?)```\n\n```text\n(.*?)```", (ROOT / "docs/c-api.md").read_text(), re.S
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
    assert len(EXAMPLES) == (ROOT / "docs/c-api.md").read_text().count("```c\n") == 2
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
