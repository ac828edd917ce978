"""kln_field_pkg: the field, its basis and the shape of the multiplier."""

from itertools import accumulate
from pathlib import Path

from kleinian_model.datapath import dense_roots, digits, operands_stream, to_basis
from kleinian_model.normal_basis import normal_basis
from kleinian_model.profiles import Build

from ..toolchain import RTL
from . import rom
from . import systemverilog as sv

_INDEX_BITS = 16


def write(build: Build, directory: Path) -> list[Path]:
    field, parameters = build.curve.field, build.parameters
    m = field.m
    taps = field.exponents[1:]
    declarations = [
        sv.integer("M", m),
        sv.flag("NormalBasis", build.normal_basis),
        sv.vector("One", m, to_basis(build, 1)),
        sv.vector("TraceMask", m, 2**m - 1 if build.normal_basis else field.trace_mask),
        "// The exponents of the reduction polynomial below M, falling.",
        sv.integer("TapCount", len(taps)),
        sv.array("Taps", 32, taps),
        sv.flag("Karatsuba", parameters.multiplier == "karatsuba"),
        sv.integer("Digit", parameters.digit),
        sv.integer("Digits", digits(build)),
        sv.integer("Depth", parameters.depth),
        sv.integer("KaratsubaLevels", _karatsuba_levels(m, parameters.digit)),
        sv.flag("OperandsStream", operands_stream(build)),
        "// Bit j of row i: bit j of an element is a term of bit i of its dense Frobenius image.",
        sv.array("DenseRows", m, _dense_rows(build)),
        *_normal_basis_tables(build),
    ]
    package = sv.write_package(directory, "kln_field_pkg", declarations)
    return [package, rom.write(directory, "basis", m, _basis_matrices(build))]


def sources(build: Build, directory: Path) -> list[Path]:
    """Writes the package, and lists all that a module of rtl/field needs."""
    return write(build, directory) + sorted((RTL / "field").glob("*.sv"))


def _karatsuba_levels(m: int, digit: int) -> int:
    """Below 16 bits a split saves no LUT4. Toy fields split further, to exercise the recursion."""
    largest_leaf = 15 if m > 32 else 2
    levels = 0
    while digit > largest_leaf << levels:
        levels += 1
    return levels


def _dense_rows(build: Build) -> list[int]:
    """All zero for a build without that map."""
    field, roots = build.curve.field, dense_roots(build)
    if not roots:
        return [0] * field.m
    image_of_t = field.square(0b10, -roots % field.m)
    columns = list(accumulate([image_of_t] * (field.m - 1), field.mul, initial=1))
    return [sum((c >> i & 1) << j for j, c in enumerate(columns)) for i in range(field.m)]


def _normal_basis_tables(build: Build) -> list[str]:
    """Polynomial-basis builds get empty tables, so that every module still elaborates."""
    m = build.curve.m
    basis_type, table = 1, [0] * m
    if build.normal_basis:
        basis = normal_basis(build.curve.field)
        basis_type = basis.type
        padded = [row + (m,) * (basis.type - len(row)) for row in basis.table]
        table = [sum(j << _INDEX_BITS * n for n, j in enumerate(row)) for row in padded]
    return [
        sv.integer("BasisType", basis_type),
        sv.integer("IndexBits", _INDEX_BITS),
        "// Row i lists each j for which a[i] b[j] is a term of bit 0 of ab, padded with M.",
        sv.array("ProductTable", _INDEX_BITS * basis_type, table),
    ]


def _basis_matrices(build: Build) -> list[int]:
    """Each normal basis vector in polynomial basis, then each power of t in normal basis."""
    if not build.normal_basis:
        return [0] * (2 * build.curve.m)
    basis = normal_basis(build.curve.field)
    return [*basis.conjugates, *basis.powers]
