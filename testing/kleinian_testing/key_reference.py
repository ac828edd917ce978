"""What each key command should give, from the standards' formulas and Python's own HMAC."""

from itertools import accumulate, product, repeat
from typing import NamedTuple

from kleinian_microcode.keys.isa import Kind
from kleinian_microcode.keys.simulator import Outcome
from kleinian_model.commands import Error, Operand
from kleinian_model.key_commands import Origin, Use
from kleinian_model.nonces import candidates, nonces, signature


class Key(NamedTuple):
    d: int = 0
    origin: Origin = Origin.EMPTY
    uses: int = 0
    locked: bool = False


class Refused(Exception):
    pass


def require(condition, error):
    if not condition:
        raise Refused(error)


def discarded(n, d, e):
    return next(i for i, k in enumerate(candidates(n, d, e % n)) if 0 < k < n)


def first_nonce_gives_zero(curve, number):
    """A key and a digest for which "r" or "s" would be zero. On toy13 both exist."""
    n = curve.order
    multiples = accumulate(repeat(curve.generator, n - 1), curve.add)
    r_of = {k: x % n for k, (x, _) in enumerate(multiples, 1)}
    for d, e in product(range(1, n), repeat=2):
        r = r_of[next(nonces(n, d, e))]
        if not (r if number == "r" else (e + r * d) % n):
            return d, e
    raise LookupError(f"{number} is never zero")


def point_outcome(point):
    return Outcome(Error.NONE, Kind.POINT, *point) if point else Outcome(kind=Kind.INFINITY)


class Reference:
    def __init__(self, build):
        self.curve, self.n = build.curve, build.curve.order
        self.slots = [Key()] * build.parameters.keys
        self.pool = None

    def run(self, request):
        try:
            return getattr(self, request.code.name.lower())(request)
        except Refused as refusal:
            return Outcome(*refusal.args)

    def states(self):
        return [key[1:] for key in self.slots]

    def generate(self, request):
        self._room(request)
        origin = Origin.SEEDED if self.pool is None else Origin.GENERATED
        require(origin == Origin.GENERATED or request.seeded, Error.ENTROPY)
        d = next(nonces(self.n, 0, 0, self._fresh(request)))
        return self._install(request, d, origin)

    def load(self, request):
        self._room(request)
        require(0 < request.u < self.n, Error.KEY)
        return self._install(request, request.u, Origin.LOADED)

    def erase(self, request):
        require(not self.slots[request.slot].locked, Error.LOCKED)
        self.slots[request.slot] = Key()
        return Outcome()

    def lock(self, request):
        self._key(request.slot)
        self.slots[request.slot] = self.slots[request.slot]._replace(locked=True)
        return Outcome()

    def public_key(self, request):
        return point_outcome(self._times_g(self._key(request.slot)))

    def sign(self, request):
        d, e = self._key(request.slot, Use.SIGN), self._digest(request)
        extra = self._fresh(request) if request.hedged else b""
        return Outcome(Error.NONE, Kind.NUMBERS, *signature(self.curve, d, e, extra))

    def verify(self, request):
        e, n, curve = self._digest(request), self.n, self.curve
        public, (r, s) = self._rows(request)
        require(0 < r < n and 0 < s < n, Error.SIGNATURE_RANGE)
        self._check(public)
        w = pow(s, -1, n)
        point = curve.add(self._times_g(e * w % n), curve.multiply(r * w % n, public))
        require(point and point[0] % n == r, Error.SIGNATURE)
        return Outcome(Error.NONE, Kind.NUMBERS, r)

    def ecdh(self, request):
        d, (peer, _) = self._key(request.slot, Use.ECDH), self._rows(request)
        self._check(peer)
        return point_outcome(self.curve.multiply(d * self.curve.cofactor**request.cofactor, peer))

    def ecmqv(self, request):
        curve, one_pass = self.curve, request.ephemeral == request.slot
        ephemeral = d = self._key(request.slot, Use.MQV)
        if not one_pass:
            ephemeral = self._key(request.ephemeral, Use.EPHEMERAL)
            require(not self.slots[request.ephemeral].locked, Error.LOCKED)
        peer_static, peer_ephemeral = self._rows(request)
        self._check(peer_static, peer_ephemeral)

        top = 2 ** -(-(curve.m if request.half_field else self.n.bit_length()) // 2)
        own, theirs = (x % top + top for x, _ in (self._times_g(ephemeral), peer_ephemeral))
        peer = curve.add(peer_ephemeral, curve.multiply(theirs, peer_static))
        if peer and not one_pass:
            self.slots[request.ephemeral] = Key()
        return point_outcome(curve.multiply(curve.cofactor * (ephemeral + own * d) % self.n, peer))

    def _times_g(self, k):
        return self.curve.multiply(k, self.curve.generator)

    def _room(self, request):
        require(not self.slots[request.slot].locked, Error.LOCKED)
        require(request.uses, Error.USE)

    def _install(self, request, d, origin):
        self.slots[request.slot] = Key(d, origin, request.uses, request.lock)
        return point_outcome(self._times_g(d))

    def _key(self, slot, use=None):
        key = self.slots[slot]
        require(key.origin, Error.EMPTY)
        require(use is None or key.uses & use, Error.USE)
        return key.d

    def _digest(self, request):
        require(request.u.bit_length() <= self.n.bit_length(), Error.RANGE)
        return request.u % self.n

    def _fresh(self, request):
        seed = request.operands.get(Operand.QX, 0) % 2**self.curve.m
        require(seed or self.pool is not None, Error.ENTROPY)
        pool, self.pool = self.pool or 0, None
        return seed.to_bytes(self.curve.field.byte_length) + pool.to_bytes(32)

    def _rows(self, request):
        px, py, qx, qy = (request.operands.get(Operand(i), 0) for i in range(4))
        return (px, py), (qx, qy)

    def _check(self, *points):
        require(all(max(point) < 2**self.curve.m for point in points), Error.RANGE)
        require(all(map(self.curve.contains, points)), Error.OFF_CURVE)
        require(not any(self.curve.multiply(self.n, point) for point in points), Error.SUBGROUP)


class HardenedReference(Reference):
    """Takes the requests of a plain core. What a hardened one draws, it can only judge."""

    def judge(self, request, outcome, drawn_key):
        """The right outcome. `drawn_key` is the number that the request has left in its slot."""
        self._outcome, self._drawn_key = outcome, drawn_key
        return self.run(request)

    def generate(self, request):
        self._room(request)
        origin = Origin.SEEDED if self.pool is None else Origin.GENERATED
        require(origin == Origin.GENERATED or request.seeded, Error.ENTROPY)
        self._fresh(request)
        return self._install(request, self._drawn_key, origin)

    def load(self, request):
        self._room(request)
        require(request.u < self.n, Error.KEY)
        self._fresh(request)
        return super().load(request)

    def sign(self, request):
        public = self._times_g(self._key(request.slot, Use.SIGN))
        self._digest(request)
        require(request.hedged and self.pool is not None, Error.ENTROPY)
        self.pool, given = None, self._outcome[2:]
        self.verify(request._replace(operands=dict(zip(Operand, public + given, strict=False))))
        return Outcome(Error.NONE, Kind.NUMBERS, *given)

    def ecdh(self, request):
        self._key(request.slot, Use.ECDH)
        self._fresh(request)
        return super().ecdh(request)

    def ecmqv(self, request):
        self._key(request.slot, Use.MQV)
        require(request.u or self.pool is not None, Error.ENTROPY)
        self.pool = None
        return super().ecmqv(request)
