"""Requests for the tests of the microcode and of the engine, with the reference's answers."""

from typing import NamedTuple

from kleinian_model.commands import Builds, Command, Error, Operand


class Request(NamedTuple):
    command: Command
    operands: dict
    scalars: list


def make_request(command, scalars, p, q=(0, 0), blind=0):
    return Request(command, dict(zip(Operand, (*p, *q, blind), strict=True)), scalars)


def random_point(curve, rng):
    while True:
        point = curve.lift(rng.getrandbits(curve.m), rng.getrandbits(1))
        if point := point and curve.multiply(curve.cofactor, point):
            return point


def random_request(build, command, rng):
    curve = build.curve
    p, q = random_point(curve, rng), random_point(curve, rng)
    if command == Command.DECOMPRESS:
        p = p[0], rng.getrandbits(1)
    scalars = [rng.getrandbits(build.scalar_bits) for _ in build.commands[command]]
    return make_request(command, scalars, p, q, rng.getrandbits(curve.m + 1))


def edge_scalars(build):
    n = build.curve.order
    return [0, 1, 2, n - 1, n, n + 1, 2 * n - 1, 2**build.scalar_bits - 1]


def bad_points(curve):
    """A point for each way of being refused, and one for each coset of the subgroup."""
    x, y = curve.generator
    torsion = [curve.lift(0)] + [curve.lift(1, bit) for bit in (0, 1) if curve.cofactor == 4]
    return [
        ((x ^ curve.field.modulus, y), Error.RANGE),
        ((x, y | 1 << curve.m), Error.RANGE),
        ((x, y ^ 2), Error.OFF_CURVE),
        ((0, 0), Error.OFF_CURVE),
        *((point, Error.SUBGROUP) for point in torsion),
        *((curve.add(point, (x, y)), Error.SUBGROUP) for point in torsion),
    ]


def _verdict(curve, point):
    if max(point) >> curve.m:
        return Error.RANGE
    if not curve.contains(point):
        return Error.OFF_CURVE
    return Error.SUBGROUP if curve.multiply(curve.order, point) else Error.NONE


def expected(curve, request):
    """The error and the point, by affine arithmetic alone."""
    px, py, qx, qy, _ = request.operands.values()
    points = [(px, py)] if Operand.PX in request.command.row.operands else []
    if request.command.row.builds is Builds.TABLE:
        points.insert(0, curve.generator)
    if request.command in (Command.ADD, Command.DOUBLE_MUL):
        points.append((qx, qy))
    if request.command == Command.DECOMPRESS:
        points = [curve.lift(px, py) or (px, 0)]
    if errors := [error for point in points if (error := _verdict(curve, point))]:
        return min(errors), None
    if request.command.row.secret and len(request.scalars) == 2:  # the shares of a hardened core
        points.append(curve.negate(points[0]))
    total = None
    for k, point in zip(request.scalars or [1] * len(points), points, strict=True):
        total = curve.add(total, curve.multiply(k, point))
    return Error.NONE, total
