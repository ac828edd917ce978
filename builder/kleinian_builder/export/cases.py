"""What the exported bench asks: each command, with results from the affine model."""

import random
from dataclasses import dataclass, field, replace

from kleinian_model.commands import Command, Error, Operand
from kleinian_model.curve import Affine, Curve
from kleinian_model.key_commands import POOL_WORDS, KeyCommand, Use
from kleinian_model.nonces import nonces, signature
from kleinian_model.profiles import Build
from kleinian_model.seals import seals

from .. import register_map


@dataclass(frozen=True)
class Case:
    command: Command | KeyCommand
    rows: dict[str, int]
    result: Affine = (0, 0)
    error: Error = Error.NONE
    infinity: bool = False
    fields: dict[str, int] = field(default_factory=dict)  # of COMMAND, beside the code

    @property
    def word(self) -> int:
        """For the register COMMAND."""
        places = register_map.fields()["command"]
        return self.command + sum(value << places[name][0] for name, value in self.fields.items())

    def __str__(self) -> str:
        return self.command.name + (f", which gives {self.error.name}" if self.error else "")


def cases(build: Build) -> list[Case]:
    draw = random.Random(build.curve.name)
    x, y = build.curve.generator
    asked = [_engine_case(build.curve, command, draw) for command in build.commands]
    asked.append(Case(Command.CHECK, {"px": x, "py": y ^ x ^ 1}, error=Error.OFF_CURVE))
    asked += _key_cases(build, draw) if build.parameters.keys else []
    return [_hardened(build, case, draw) if build.hardened else case for case in asked]


def _engine_case(curve: Curve, command: Command, draw: random.Random) -> Case:
    """A command with more scalars than points takes G first."""
    operands = command.row.operands
    u, v, *secrets = (draw.randrange(1, curve.order) for _ in range(4))
    p, q = (_times(curve, secret, curve.generator) for secret in secrets)
    values = {"px": p[0], "py": p[1], "qx": q[0], "qy": q[1], "blind": draw.getrandbits(curve.m)}
    rows = {name: values[name] for name in (operand.name.lower() for operand in operands)}
    if command is Command.DECOMPRESS:
        return Case(command, rows | {"py": curve.field.div(p[1], p[0]) & 1}, p)

    points = [point for point, first in ((p, Operand.PX), (q, Operand.QX)) if first in operands]
    scalars = dict(zip("uv", (u, v)[: len(command.row.scalars)], strict=False))
    bases = [curve.generator] * (len(scalars) - len(points)) + points
    total = None
    for scalar, base in zip(scalars.values() or [1] * len(bases), bases, strict=True):
        total = curve.add(total, curve.multiply(scalar, base))
    return Case(command, rows | scalars, total or (0, 0), infinity=total is None)


def _hardened(build: Build, case: Case, draw: random.Random) -> Case:
    """The same request with its seal, and a secret one with shares and a seed."""
    rows, n, command = dict(case.rows), build.curve.order, case.command
    if isinstance(command, Command):
        secret, scalars = command.row.secret, ["u", "v"][: len(build.commands[command])]
    else:
        secret = command in (KeyCommand.LOAD, KeyCommand.ECDH)
        scalars = ["u", "px" if command is KeyCommand.LOAD else "v"]
    if secret:
        rows["qx"] = draw.randrange(1, n)
    if command is KeyCommand.ECMQV:  # whose QX holds the peer's key
        rows["u"] = draw.randrange(1, n)
    if secret and "u" in rows:
        share = draw.randrange(n)
        rows |= {"u": (rows["u"] + share) % n, scalars[1]: share}
    numbers = (rows.get(name, 0) for name in scalars)
    seal = seals(build.curve).of_request(case.word, numbers, build.scalar_bits)
    return replace(case, rows=rows | {"blind": seal})


def _key_cases(build: Build, draw: random.Random) -> list[Case]:
    """The life of a key in the last slot."""
    curve, slot = build.curve, {"slot": build.parameters.keys - 1}
    d, e, seed, other = (draw.randrange(1, curve.order) for _ in range(4))
    fresh = seed.to_bytes(curve.field.byte_length) + bytes(4 * POOL_WORDS)  # the pool stays empty
    generated = next(nonces(curve.order, 0, 0, fresh))
    public, peer, new = (_times(curve, secret, curve.generator) for secret in (d, other, generated))
    r, s = signature(curve, d, e)
    making = slot | {"uses": Use.SIGN | Use.ECDH | Use.MQV}
    load = Case(KeyCommand.LOAD, {"u": d}, public, fields=making)
    life = [
        Case(KeyCommand.GENERATE, {"qx": seed}, new, fields=making | {"seeded": 1}),
        load,
        Case(KeyCommand.PUBLIC_KEY, {}, public, fields=slot),
        Case(KeyCommand.SIGN, {"u": e}, (r, s), fields=slot),
        Case(
            KeyCommand.VERIFY, {"u": e, "px": public[0], "py": public[1], "qx": r, "qy": s}, (r, 0)
        ),
        Case(KeyCommand.ECDH, {"px": peer[0], "py": peer[1]}, _times(curve, d, peer), fields=slot),
        _one_pass_ecmqv(curve, slot["slot"], d, draw),
        Case(KeyCommand.ERASE, {}, fields=slot),
        Case(KeyCommand.PUBLIC_KEY, {}, error=Error.EMPTY, fields=slot),
        load,
        Case(KeyCommand.LOCK, {}, fields=slot),
        Case(KeyCommand.ERASE, {}, error=Error.LOCKED, fields=slot),
    ]
    unforeseeable = (KeyCommand.GENERATE, KeyCommand.SIGN) if build.hardened else ()
    return [case for case in life if case.command not in unforeseeable]


def _one_pass_ecmqv(curve: Curve, slot: int, d: int, draw: random.Random) -> Case:
    """The slot's key d serves as our static key and as our ephemeral one."""
    top = 1 << (curve.order.bit_length() + 1) // 2

    def implicit_signature(static: int, ephemeral: int) -> int:
        return ephemeral + (_times(curve, ephemeral, curve.generator)[0] % top + top) * static

    theirs = [draw.randrange(1, curve.order) for _ in range(2)]
    p, q = (_times(curve, secret, curve.generator) for secret in theirs)
    k = curve.cofactor * implicit_signature(d, d) * implicit_signature(*theirs)
    return Case(
        KeyCommand.ECMQV,
        {"px": p[0], "py": p[1], "qx": q[0], "qy": q[1]},
        _times(curve, k % curve.order, curve.generator),
        fields={"slot": slot, "ephemeral": slot},
    )


def _times(curve: Curve, k: int, point: Affine) -> Affine:
    product = curve.multiply(k, point)
    assert product
    return product
