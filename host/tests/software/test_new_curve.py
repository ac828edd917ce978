"""A curve is one row of curves.toml. These rows are curves of X9.62, as OpenSSL has them."""

import shutil
import sys

import pytest
from kleinian_builder.toolchain import ROOT
from kleinian_model.curve import Curve
from kleinian_model.field import Field

from .c_library import Engine, load
from .openssl import check_every_method, parameters
from .programs import PRESENT, Build, run, succeed


def add_rows(directory, names):
    """Copies the model into `directory`, with these curves at the end of its table."""
    model = shutil.copytree(ROOT / "model/kleinian_model", directory / "kleinian_model")
    curves = []
    for name in names:
        modulus, a, b, gx, gy, order, cofactor = parameters(name)
        exponents = [i for i in reversed(range(modulus.bit_length())) if modulus >> i & 1]
        numbers = {"a": a, "b": b, "gx": gx, "gy": gy, "order": order}
        with (model / "curves.toml").open("a") as table:
            table.write(f"\n[{name}]\npolynomial = {exponents}\ncofactor = {cofactor}\n")
            table.writelines(f'{key} = "{value:x}"\n' for key, value in numbers.items())
        curves.append(Curve(name, Field(tuple(exponents)), a, b, (gx, gy), order, cofactor))
    return curves


@pytest.mark.parametrize(
    ("known", "names"),
    [
        # A known degree with a new polynomial, and cofactor 4 with a != 0.
        ("K-163", ["c2pnb163v1", "c2tnb191v2"]),
        pytest.param(
            "sect239k1",
            ["c2tnb239v1", "c2tnb239v2", "c2tnb359v1", "c2tnb431r1"],
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_new_row_gives_the_products_of_openssl(tmp_path, known, names):
    curves = add_rows(tmp_path, names)
    build = Build(tmp_path, flags=["-O1", "-fPIC"], curves=[known, *names])
    succeed("cc", "-shared", *build.objects, "-o", tmp_path / "library.so")
    library = load(tmp_path / "library.so")
    for curve in curves:
        for backend in PRESENT:
            engine = Engine(library, backend, curve)
            check_every_method(engine, curve, 8)
            assert engine.call("mul", 1, curve.add(curve.generator, curve.lift(0))) == "SUBGROUP"


def test_a_field_that_the_kernels_cannot_serve_is_refused_by_name(tmp_path):
    add_rows(tmp_path, ["c2pnb176v1"])
    result = run(sys.executable, "-m", "kleinian_codegen", ".", "--curve=c2pnb176v1", cwd=tmp_path)
    assert result.returncode == 1
    assert "[176, 43, 2, 1, 0] is not supported: its degree m must be odd" in result.stderr
