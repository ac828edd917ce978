"""The protocol steps: one method for each key command. docs/keys.md gives the reasons.

A secret reaches a jump or the host only where an instruction says why it may, in `reveals`.
"""

from kleinian_model.commands import Error, Operand
from kleinian_model.key_commands import KeyCommand

from .assembler import Assembler
from .isa import ROW, Action, Alu, Commit, Condition, Kind, Place, SlotRow, Unit
from .modular import Modular
from .nonces import Nonces
from .points import Engine, Host, P, Point, Q

_CHECK = "only a fault makes this check fail"
_PUBLIC_KEY = "the public key"
_SIGNATURE = "the signature, which has passed its checks"
_SHARED = "the shared point, which is the result"


class Commands:
    def __init__(self, code: Assembler) -> None:
        self.code, self.curve = code, code.build.curve
        self.modular = modular = Modular(code)
        self.host = Host(code)
        self.engine = Engine(code, self.host)
        self.u, self.d, self.e, self.r, self.s, self.a, self.b, self.c = map(
            modular.variable, "udersabc"
        )
        self.point = modular.variable("x"), modular.variable("y")
        self.other = modular.variable("x'"), modular.variable("y'")
        self.nonces = Nonces(code, modular, self.d, self.e)
        self.slot_key, slot_x, slot_y = (
            Place(Unit.SLOT, ROW * row, code.build.words, f"slot.{row.name}") for row in SlotRow
        )
        self.slot_point = slot_x, slot_y

    def write(self) -> None:
        code, words = self.code, self.code.build.words
        code.move(self.u, Place(Unit.SCALAR, words=words))
        code.move(Place(Unit.NONE), Place(Unit.COMMAND, words=words))
        code.dispatch([command.name for command in KeyCommand])
        for command in KeyCommand:
            code.label(command.name)
            getattr(self, command.name.lower())()
        with code.subroutine("install"):
            self._install()
        self.nonces.write_subroutines()

    # ---- Keys

    def generate(self) -> None:
        """The new key is the first nonce for the key 0 and the digest 0, with fresh bits."""
        code = self.code
        self._require_room()
        self._take_host_seed()
        with code.when(Condition.POOL_READY):
            code.move(self.nonces.pool, Place(Unit.POOL))
            self._draw_key(Commit.GENERATED)
        code.fail_unless(Condition.SEEDED, Error.ENTROPY)
        self._require_host_seed()
        self._draw_key(Commit.SEEDED)

    def load(self) -> None:
        self._require_room()
        self.code.move(self.d, self.u)
        self.modular.require_in_range(self.d, Error.KEY, "a number that is no key is not kept")
        self.code.call("install")
        self.code.finish(Kind.POINT, Commit.LOADED)

    def erase(self) -> None:
        self.code.fail_if(Condition.LOCKED, Error.LOCKED)
        self.code.finish(Kind.NOTHING, Commit.ERASE)

    def lock(self) -> None:
        self.code.fail_if(Condition.EMPTY, Error.EMPTY)
        self.code.finish(Kind.NOTHING, Commit.LOCK)

    def public_key(self) -> None:
        self.code.fail_if(Condition.EMPTY, Error.EMPTY)
        self.host.give(*self.slot_point)
        self.code.finish(Kind.POINT)

    def _require_room(self) -> None:
        self.code.fail_if(Condition.LOCKED, Error.LOCKED)
        self.code.fail_if(Condition.NO_USES, Error.USE)

    def _draw_key(self, commit: Commit) -> None:
        self.nonces.start(fresh=True)
        self.nonces.draw()
        self.code.move(self.d, self.nonces.nonce)
        self.code.call("install")
        self.code.finish(Kind.POINT, commit)

    def _install(self) -> None:
        """Writes d and Q = dG to the spare slot, and gives Q, once Q / d has proved to be G."""
        code, modular, engine = self.code, self.modular, self.engine
        engine.open()
        engine.start_secret_base(self.d)
        modular.start_inversion(self.d)
        modular.divide(self.a, 1)
        self._collect_sure(self.point)
        self._start_multiple(self.a, self.point)
        self._collect_sure(self.other)
        for coordinate, expected in zip(self.other, self.curve.generator, strict=True):
            self._require_equal(coordinate, modular.constant(expected, "G"))

        code.move(self.slot_key, self.d)
        for row, coordinate in zip(self.slot_point, self.point, strict=True):
            code.move(row, coordinate, reveals=_PUBLIC_KEY)
        self.host.give(*self.point, reveals=_PUBLIC_KEY)

    # ---- ECDSA

    def sign(self) -> None:
        code, modular, engine, nonces = self.code, self.modular, self.engine, self.nonces
        d, e, r, s, k = self.d, self.e, self.r, self.s, nonces.nonce
        a, b, c = self.a, self.b, self.c
        commitment, x = self.point, self.point[0]
        self._take_key(d, Condition.MAY_SIGN)
        self._take_digest()
        with code.when(Condition.HEDGED):
            self._take_host_seed()
            code.jump_if(Condition.POOL_READY, "sign with the pool")
            self._require_host_seed()
            code.jump("sign with fresh bits")
            code.label("sign with the pool")
            code.move(nonces.pool, Place(Unit.POOL))
            code.label("sign with fresh bits")
            nonces.start(fresh=True)
            code.jump("sign with the first nonce")
        nonces.start(fresh=False)
        code.label("sign with the first nonce")
        nonces.draw()
        code.label("sign with k")

        # R = kG, and meanwhile c = d / k and a = e / k.
        engine.open()
        engine.start_secret_base(k)
        modular.start_inversion(k)
        modular.divide(c, d)
        modular.divide(a, e)
        self._collect_sure(commitment)
        modular.reduce_coordinate(r, x)

        # s = a + r c, while the engine finds cR for the second check.
        self._start_multiple(c, commitment)
        modular.multiply(s, r, c)
        modular.add(s, s, a)

        # The first check is s k = e + r d, with e and r found afresh.
        modular.reduce_once(e, self.u)
        modular.reduce_coordinate(r, x)
        modular.montgomery(a, r, d)
        modular.montgomery(b, e, 1)
        modular.add(a, a, b)
        modular.montgomery(b, s, k)
        self._collect_sure(self.other)
        self._require_equal(a, b)

        # The second is that cR is the slot's public key. A wrong R, c or d fails it.
        for coordinate, row in zip(self.other, self.slot_point, strict=True):
            code.move(Place(Unit.NONE), row, Alu.XOR, coordinate)
            code.fail_unless(Condition.ZERO, Error.FAULT, _CHECK)

        for number in (r, s):
            modular.compare_with_zero(number)
            code.jump_if(Condition.ZERO, "sign again", "the nonce is discarded")
        self.host.give(r, s, reveals=_SIGNATURE)
        code.finish(Kind.NUMBERS)

        code.label("sign again")
        nonces.draw_again()
        code.jump("sign with k")

    def verify(self) -> None:
        """The signature is right if r is the x of (e / s)G + (r / s)P, modulo n."""
        code, modular, engine, r, s = self.code, self.modular, self.engine, self.r, self.s
        self._take_digest()
        for number, operand in ((r, Operand.QX), (s, Operand.QY)):
            code.move(number, self.host.fetch(operand))
            modular.require_in_range(number, Error.SIGNATURE_RANGE)
        modular.start_inversion(s)
        engine.open()
        engine.prepare_public_base()
        modular.divide(self.a, self.e)
        modular.divide(self.b, r)
        engine.start_public_base(self.a, self.b)
        self._relay_any_error()
        code.fail_unless(Condition.ENGINE_POINT, Error.SIGNATURE)
        engine.collect(self.point)
        modular.reduce_coordinate(self.c, self.point[0])
        modular.compare(self.c, r)
        code.fail_unless(Condition.ZERO, Error.SIGNATURE)
        self.host.give(self.c)
        code.finish(Kind.NUMBERS)

    def _take_digest(self) -> None:
        """The nonce and the signature both use e = U modulo n, so one nonce never meets two e."""
        self.code.move(self.u, self.u, reveals="a digest is no secret from the host")
        self.modular.compare(self.u, self.modular.constant(1 << self.curve.order.bit_length()))
        self.code.fail_unless(Condition.NEGATIVE, Error.RANGE)
        self.modular.reduce_once(self.e, self.u)

    # ---- Key agreement

    def ecdh(self) -> None:
        self._take_key(self.d, Condition.MAY_ECDH)
        with self.code.when(Condition.COFACTOR):
            self.modular.multiply_by_cofactor(self.d)
        self.engine.open()
        self.engine.pass_point(P)
        self.engine.start_secret(self.d)
        self._relay_any_error("whether a point is refused does not depend on the scalar")
        self._collect_sure(self.point)
        self.host.give(*self.point, reveals=_SHARED)
        self.code.finish(Kind.POINT)

    def ecmqv(self) -> None:
        """h (c + a d) (Q + b P), for the ephemeral key c. a and b are weights of cG and Q."""
        code, modular, engine = self.code, self.modular, self.engine
        a, b, s = self.a, self.b, self.s
        self._take_key(self.d, Condition.MAY_MQV)
        code.move(self.c, self.d)
        with code.when(Condition.ONE_PASS, holds=False):
            code.act(Action.SELECT_EPHEMERAL)
            self._take_key(self.c, Condition.MAY_EPHEMERAL)
            code.fail_if(Condition.LOCKED, Error.LOCKED)
        self._take_weight(a, self.slot_point[0])
        self._take_weight(b, self.host.fetch(Operand.QX))

        engine.open()
        engine.pass_point(P)
        engine.pass_point(Q)
        engine.start_public(b, 1)
        modular.multiply(s, a, self.d)
        modular.add(s, s, self.c)
        modular.multiply_by_cofactor(s)
        self._relay_any_error()
        with code.when(Condition.ENGINE_POINT, holds=False):
            code.finish(Kind.INFINITY)
        engine.collect(self.point)

        self._start_multiple(s, self.point)
        engine.wait()
        code.fail_if(Condition.ENGINE_FAILED, Error.FAULT, _CHECK)
        with code.when(Condition.ENGINE_POINT, holds=False, reveals=_SHARED):
            self._finish_ecmqv(Kind.INFINITY)
        engine.collect(self.point)
        self.host.give(*self.point, reveals=_SHARED)
        self._finish_ecmqv(Kind.POINT)

    def _take_weight(self, out: Place, x: Place) -> None:
        """The low half of x, with a 1 above it."""
        code = self.code
        code.move(out, x)
        for half_field, bits in ((True, self.curve.m), (False, self.curve.order.bit_length())):
            with code.when(Condition.HALF_FIELD, holds=half_field):
                top = 1 << (bits + 1) // 2
                code.move(out, out, Alu.AND, top - 1)
                code.move(out, out, Alu.XOR, top)

    def _finish_ecmqv(self, kind: Kind) -> None:
        with self.code.when(Condition.ONE_PASS):
            self.code.finish(kind)
        self.code.finish(kind, Commit.ERASE)

    # ---- Steps that several commands share

    def _take_key(self, out: Place, use: Condition) -> None:
        self.code.fail_if(Condition.EMPTY, Error.EMPTY)
        self.code.fail_unless(use, Error.USE)
        self.code.move(out, self.slot_key)

    def _take_host_seed(self) -> None:
        seed = self.host.fetch(Operand.QX, secret=True)
        self.code.move(self.nonces.host_seed, seed, Alu.AND, 2**self.curve.m - 1)

    def _require_host_seed(self) -> None:
        self.code.move(Place(Unit.NONE), self.nonces.host_seed)
        self.code.fail_if(Condition.ZERO, Error.ENTROPY, "the host knows whether it gave a seed")

    def _start_multiple(self, k: Place, point: Point) -> None:
        self.engine.open()
        self.engine.set_point(P, point)
        self.engine.start_secret(k)

    def _relay_any_error(self, reveals: str = "") -> None:
        self.engine.wait()
        with self.code.when(Condition.ENGINE_FAILED, reveals=reveals):
            self.code.relay()

    def _collect_sure(self, point: Point) -> None:
        """A multiple of a good point by 0 < k < n is finite."""
        self.engine.wait()
        self.code.fail_unless(Condition.ENGINE_POINT, Error.FAULT, _CHECK)
        self.engine.collect(point)

    def _require_equal(self, a: Place, b: Place) -> None:
        self.modular.compare(a, b)
        self.code.fail_unless(Condition.ZERO, Error.FAULT, _CHECK)
