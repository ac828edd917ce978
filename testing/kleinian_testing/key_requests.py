"""Key commands for tests: single ones, and a seeded stream of good and bad ones."""

from kleinian_microcode.keys.simulator import Request
from kleinian_model.commands import Error, Operand
from kleinian_model.key_commands import KeyCommand, Use
from kleinian_model.seals import seals

from .key_reference import Key, Reference

EVERY_USE = ~Use(0)
# Every way in which a key command can end, unless there is a fault.
REQUEST_ERRORS = set(Error) - {
    Error.FAULT,
    Error.COMMAND,
    Error.QUEUE_FULL,
    Error.ABORTED,
    Error.ADDRESS,
}
_MASKED = KeyCommand.LOAD, KeyCommand.ECDH  # on a hardened core, these too take a seed in QX


def rows(p=(0, 0), q=(0, 0), blind=0):
    return dict(zip(Operand, (*p, *q, blind), strict=True))


def load(slot, d, uses=EVERY_USE, **fields):
    return Request(KeyCommand.LOAD, slot, uses=uses, u=d, **fields)


def sign(slot, e, **fields):
    return Request(KeyCommand.SIGN, slot, u=e, **fields)


def verify(public, e, r, s):
    return Request(KeyCommand.VERIFY, u=e, operands=rows(public, (r, s)))


def ecdh(slot, peer, **fields):
    return Request(KeyCommand.ECDH, slot, operands=rows(peer), **fields)


def ecmqv(slot, ephemeral, peer_static, peer_ephemeral, **fields):
    operands = rows(peer_static, peer_ephemeral)
    return Request(KeyCommand.ECMQV, slot, ephemeral, operands=operands, **fields)


def in_shares(build, request, rng):
    """A plain core's request as a hardened one wants it, but for its seal."""
    if request.code != KeyCommand.LOAD:
        return request
    n = build.curve.order
    v = rng.randrange(n) if request.u < n else 0
    u = (request.u + v) % n if v else request.u
    return request._replace(u=u, operands={**request.operands, Operand.PX: v})


def sealed(build, request, word):
    v = request.operands.get(Operand.PX, 0) if request.code == KeyCommand.LOAD else 0
    seal = seals(build.curve).of_request(word, (request.u, v), build.scalar_bits)
    return request._replace(operands={**request.operands, Operand.BLIND: seal})


def random_request(build, rng):
    """Every command and every field, with about one number in eight at or past its limit."""
    curve, n, keys = build.curve, build.curve.order, build.parameters.keys

    def rarely(usual, *others):
        return rng.choice(others) if rng.random() < 0.12 else usual

    def number():
        edges = 0, 1, n - 1, n, 2 ** n.bit_length() - 1, 2**build.scalar_bits - 1
        return rarely(rng.randrange(1, n), *edges)

    def point():
        x, y = good = curve.multiply(rng.randrange(1, n), curve.generator)
        of_order_two = curve.lift(0)
        outside = of_order_two, curve.add(good, of_order_two)
        return rarely(good, (x, y ^ 1), (x | 1 << curve.m, y), (0, 0), *outside)

    weights = {KeyCommand.LOCK: 0.2, KeyCommand.ERASE: 0.4, KeyCommand.ECMQV: 2, KeyCommand.SIGN: 2}
    (code,) = rng.choices(list(KeyCommand), [weights.get(code, 1) for code in KeyCommand])
    u, p, q = number(), point(), point()
    if code == KeyCommand.VERIFY:
        signer = Reference(build)
        signer.slots = [Key(rng.randrange(1, n), 1, Use.SIGN)]
        p = rarely(signer.public_key(sign(0, 0))[2:], p)
        r, s = signer.sign(sign(0, u % n))[2:]
        q = rarely(r, number(), r + n, r | 1 << curve.m), rarely(s, number(), n - s, 0)
    elif code in (KeyCommand.GENERATE, KeyCommand.SIGN) or build.hardened and code in _MASKED:
        q = rng.choice([0, rng.getrandbits(32 * build.words)]), 0
    blind = rng.getrandbits(32 * build.words) * rng.getrandbits(1)  # its excess bits are ignored
    flags = ("cofactor", "hedged", "seeded", "half_field")
    return Request(
        code,
        slot=rng.randrange(keys),
        ephemeral=rng.randrange(keys),
        uses=rng.choice([EVERY_USE, rng.randrange(16)]),
        lock=rng.random() < 0.05,
        **{flag: rng.random() < 0.5 for flag in flags},
        u=u,
        operands=rows(p, q, blind),
    )
