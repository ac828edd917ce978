"""What specialises the kernels to a field: one header of constants, and a source a back end."""

from collections.abc import Sequence

from kleinian_model.curve import Curve
from kleinian_model.field import Field
from kleinian_model.k4 import QuadraticField

from . import backends
from .koblitz import subfield_size
from .literals import array, boolean, struct, words

# The words in a part of Karatsuba's outer level, where two levels take fewer products than one.
_PARTS = {4: 2, 6: 3, 7: 4, 8: 4, 9: 3}
_MOST_WORDS = 9

_REDUNDANT_DEGREE = 192
_CHAIN_OF_149 = (1, 2, 4, 8, 16, 32, 33, 66, 74, 148)


def name_of(field: Field) -> str:
    """For files and symbols. Two fields of one degree differ in their polynomials."""
    if isinstance(field, QuadraticField):
        return f"{field.m}_quadratic"
    return "_".join(map(str, field.exponents[:-1]))


def word_count(field: Field) -> int:
    """A toy field gets two words, so that one fold reduces a product."""
    return 6 if isinstance(field, QuadraticField) else max(2, -(-field.m // 64))


def element(field: Field, value: int) -> str:
    if isinstance(field, QuadraticField):
        halves = field.halves(value)
        value = sum((halves[i % 2] >> i // 2 * 64) % (1 << 64) << 64 * i for i in range(6))
    return f"{{.word = {words(value)}}}"


def header(field: Field) -> str:
    count = word_count(field)
    constants: dict[str, object] = {"WORDS": count}
    if isinstance(field, QuadraticField):
        reciprocal = _divide(1 << _REDUNDANT_DEGREE, field.modulus)
        constants |= {"QUADRATIC": 1, "FACTOR": words(field.modulus), "RECIPROCAL": hex(reciprocal)}
    else:
        fold = field.reduce(1 << 64 * count)
        if field.m % 2 == 0 or count > _MOST_WORDS or fold >> 64 * (count - 1):
            raise ValueError(
                f"the polynomial {list(field.exponents)} is not supported: its degree m must be "
                f"odd and below {64 * _MOST_WORDS}, and its next exponent below m - 64"
            )
        # Multiply-and-add beats shift-and-add on the pentanomials; `make bench` times both.
        multiplies = len(field.exponents) > 3 and field.m > 64
        constants |= {
            "DEGREE": field.m,
            "TAPS": array(field.exponents[1:]),
            "FOLD": words(fold),
            "FOLD_TAPS": array(i for i in reversed(range(field.m)) if fold >> i & 1),
            "PART": _PARTS.get(count, count),
            "REDUCTION": "MULTIPLY_AND_ADD" if multiplies else "SHIFT_AND_ADD",
        }
    return "".join(f"#define {name} {value}\n" for name, value in constants.items())


def kernel_sources(field: Field, curves: Sequence[Curve]) -> dict[str, str]:
    name = name_of(field)
    koblitz = {bool(subfield_size(curve)) for curve in curves if curve.field == field}
    return {f"field_{name}.h": header(field)} | {
        f"kernel_{name}_{backend}.c": (
            f'#include "field_{name}.h"\n{backends.include(backend)}'
            f"#define HAS_RANDOM_CURVE {int(False in koblitz)}\n"
            f"#define HAS_KOBLITZ_CURVE {int(True in koblitz)}\n"
            f"#define KERNEL kln_kernel_{name}_{backend}\n"
            '#include "software/kernel/instance.h"\n'
        )
        for backend in backends.BACKENDS
    }


def descriptor(field: Field) -> str:
    """Defines field_NAME, a kln_field."""
    name, m, count = name_of(field), field.m, word_count(field)
    quadratic = isinstance(field, QuadraticField)
    chain = _CHAIN_OF_149 if quadratic else _binary_chain(m - 1)
    increments = [after - before for before, after in zip(chain, chain[1:], strict=False)]
    # Those of the inversion, the maps of the interleaved tau-NAF, and 0 for the half-trace.
    squarings = {*increments, *(() if quadratic else (m // 2, m // 3, m // 4))}
    maps = sorted(times for times in squarings if times >= field.exponents[0] // 30 + 4) + (
        [] if quadratic else [0]
    )
    rows = (
        array((times, f"&once_{name}[{i}]", f"by_nibbles_{name}[{i}]", f"by_bits_{name}[{i}]"))
        for i, times in enumerate(maps)
    )
    kernels = [f"kln_kernel_{name}_{backend}" for backend in backends.BACKENDS]
    members = struct(
        degree=field.exponents[0],
        words=count,
        quadratic=boolean(quadratic),
        trace_mask=element(field, field.trace_mask),
        chain=array(map(chain.index, increments)),
        chain_steps=len(increments),
        maps=f"IF_FULL(maps_{name})",
        map_count=f"KLN_FULL * {len(maps)}",
        kernels=f"(const kln_kernel *const[]){array(backends.pointers(kernels))}",
    )
    images = (32 if quadratic else 64) * count * ((count + 1) // 2)
    return (
        f"extern const kln_kernel {', '.join(kernels)};\n"
        "#if KLN_FULL\n"
        f"static kln_once once_{name}[{len(maps)}];\n"
        f"static _Alignas(64) kln_block by_nibbles_{name}[{len(maps)}][{4 * images}];\n"
        f"static _Alignas(64) kln_block by_bits_{name}[{len(maps)}][{images}];\n"
        f"static const kln_map maps_{name}[] = {array(rows)};\n"
        "#endif\n"
        f"static const kln_field field_{name} = {members};\n"
    )


def _binary_chain(target: int) -> tuple[int, ...]:
    if target == 1:
        return (1,)
    return (*_binary_chain(target - 1 if target % 2 else target // 2), target)


def _divide(dividend: int, divisor: int) -> int:
    quotient = 0
    while (shift := dividend.bit_length() - divisor.bit_length()) >= 0:
        quotient |= 1 << shift
        dividend ^= divisor << shift
    return quotient
