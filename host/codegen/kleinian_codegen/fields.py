"""What specialises the kernels to a field: one header of constants, and a source a back end."""

from collections.abc import Sequence

from kleinian_model.curve import Curve
from kleinian_model.field import Field
from kleinian_model.k4 import QuadraticField

from .literals import array, boolean, struct, words

BACKENDS = ("portable", "avx", "avx2")

# Where multiply-and-add beats shift-and-add; `make bench` times both.
_MULTIPLY_AND_ADD = (163, 283, 571)

# The words in a part of Karatsuba's outer level, where two levels take fewer products than one.
_PARTS = {4: 2, 7: 4, 8: 4, 9: 3}

_REDUNDANT_DEGREE = 192
_CHAIN_OF_149 = (1, 2, 4, 8, 16, 32, 33, 66, 74, 148)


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
        constants |= {
            "DEGREE": field.m,
            "TAPS": array(field.exponents[1:]),
            "FOLD": words(fold),
            "FOLD_TAPS": array(i for i in reversed(range(field.m)) if fold >> i & 1),
            "PART": _PARTS.get(count, count),
            "REDUCTION": "MULTIPLY_AND_ADD" if field.m in _MULTIPLY_AND_ADD else "SHIFT_AND_ADD",
        }
    return "".join(f"#define {name} {value}\n" for name, value in constants.items())


def kernel_sources(field: Field, curves: Sequence[Curve]) -> dict[str, str]:
    has_random = any(curve.field == field and not curve.is_koblitz for curve in curves)
    return {f"field_{field.m}.h": header(field)} | {
        f"kernel_{field.m}_{backend}.c": (
            f'#include "field_{field.m}.h"\n'
            f"#define HAS_RANDOM_CURVE {int(has_random)}\n"
            f"#define BACKEND_{backend.upper()}\n"
            f"#define KERNEL kln_kernel_{field.m}_{backend}\n"
            '#include "software/kernel/instance.h"\n'
        )
        for backend in BACKENDS
    }


def descriptor(field: Field) -> str:
    """Defines field_M, a kln_field."""
    m, count = field.m, word_count(field)
    quadratic = isinstance(field, QuadraticField)
    chain = _CHAIN_OF_149 if quadratic else _binary_chain(m - 1)
    increments = [after - before for before, after in zip(chain, chain[1:], strict=False)]
    # Those of the inversion, the maps of the interleaved tau-NAF, and 0 for the half-trace.
    squarings = {*increments, *(() if quadratic else (m // 2, m // 3, m // 4))}
    maps = sorted(times for times in squarings if times >= field.exponents[0] // 30 + 4) + (
        [] if quadratic else [0]
    )
    rows = (f"{{{times}, &once_{m}[{i}], tables_{m}[{i}]}}" for i, times in enumerate(maps))
    kernels = [f"kln_kernel_{m}_{backend}" for backend in BACKENDS]
    members = struct(
        degree=field.exponents[0],
        words=count,
        quadratic=boolean(quadratic),
        trace_mask=element(field, field.trace_mask),
        chain=array(map(chain.index, increments)),
        chain_steps=len(increments),
        maps=f"IF_FULL(maps_{m})",
        map_count=f"KLN_FULL * {len(maps)}",
        kernels=array([f"&{kernels[0]}", *(f"IF_X86(&{kernel})" for kernel in kernels[1:])]),
    )
    entries = (128 if quadratic else 256) * count * ((count + 1) // 2)
    return (
        f"extern const kln_kernel {', '.join(kernels)};\n"
        "#if KLN_FULL\n"
        f"static kln_once once_{m}[{len(maps)}];\n"
        f"static _Alignas(64) kln_block tables_{m}[{len(maps)}][{entries}];\n"
        f"static const kln_map maps_{m}[] = {array(rows)};\n"
        "#endif\n"
        f"static const kln_field field_{m} = {members};\n"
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
