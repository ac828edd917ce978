"""Checks what the firmware prints against the affine model, and makes a table of its cycles."""

import re
from collections import defaultdict

from kleinian_builder.toolchain import ToolError
from kleinian_model.curve import Curve
from kleinian_model.profiles import Build

from . import inputs

_LINE = re.compile(r"^(\w+) ([0-9a-f]+)\r?$", re.MULTILINE)


def report(build: Build, console: str) -> str:
    printed = defaultdict(list)
    for name, number in _LINE.findall(console):
        printed[name].append(int(number, 16))
    if not printed["done"]:
        raise ToolError("the firmware stopped early", console)

    curve, (key, point, scalars) = build.curve, inputs.of(build)
    width = 8 * curve.field.byte_length
    products = [curve.multiply(k, point) or (0, 0) for k in scalars]
    encoded = [(4 << width | x) << width | y for x, y in products]
    checks = {
        "the product": printed["product"] == encoded[:1],
        "the signature": _verifies(curve, key, printed["signature"][0]),
        "the core's interrupt": printed["core_interrupts"][0] > 0,
    }
    rows = {"`kln_mul`": printed["mul_cycles"][0], "`kln_ecdsa_sign`": printed["sign_cycles"][0]}
    if build.streams:
        checks["the batch"] = printed["batch"] == encoded
        checks["the DMA's interrupt"] = printed["dma_interrupts"] == [1]
        for title, name in {
            f"Each kP of a batch of {len(scalars)}, from memory to memory by DMA": "dma_cycles",
            "Packing its request, on the CPU": "pack_cycles",
            "Unpacking its result, on the CPU": "unpack_cycles",
        }.items():
            rows[title] = round(printed[name][0] / len(scalars))
    if wrong := [name for name, right in checks.items() if not right]:
        raise ToolError(f"wrong: {', '.join(wrong)}", console)

    table = "".join(f"| {title} | {cycles:,} |\n" for title, cycles in rows.items())
    return f"every result agrees with the reference model\n\n| | cycles |\n|---|--:|\n{table}"


def _verifies(curve: Curve, key: int, signature: int) -> bool:
    n = curve.order
    r, s = divmod(signature, 256 ** ((n.bit_length() + 7) // 8))
    e = int.from_bytes(inputs.DIGEST) >> max(0, 8 * len(inputs.DIGEST) - n.bit_length())
    if not (0 < r < n and 0 < s < n):
        return False
    commitment = curve.multiply((e + r * key) * pow(s, -1, n) % n, curve.generator)
    return commitment is not None and commitment[0] % n == r
