"""The numbers that the firmware works on. They are seeded, and protect nothing."""

import hashlib
import random
from typing import NamedTuple

from kleinian_model.curve import Affine
from kleinian_model.profiles import Build

DIGEST = hashlib.sha256(b"sample").digest()


class Inputs(NamedTuple):
    key: int
    point: Affine
    scalars: list[int]  # of the batch; the first is also that of the single kP


def of(build: Build) -> Inputs:
    """A batch fills the queue four times."""
    curve, draw = build.curve, random.Random(build.curve.name)
    count = 4 * build.parameters.queue if build.streams else 1
    key, secret, *scalars = (draw.randrange(1, curve.order) for _ in range(2 + count))
    point = curve.multiply(secret, curve.generator)
    assert point
    return Inputs(key, point, scalars)


def header(build: Build) -> str:
    key, point, scalars = of(build)
    size = build.curve.field.byte_length
    arrays = {
        "key": key.to_bytes(size),
        "digest": DIGEST,
        "encoded_point": b"\4" + b"".join(part.to_bytes(size) for part in point),
        "scalars": b"".join(k.to_bytes(size) for k in scalars),
    }
    return "".join(
        f"static const uint8_t {name}[] = {{{', '.join(map(str, data))}}};\n"
        for name, data in arrays.items()
    )
