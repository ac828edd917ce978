"""The key commands of a plain core, which holds a key whole."""

from kleinian_model.commands import Error

from .assembler import Assembler
from .isa import Action, Commit, Condition, Kind, Place, SlotRow, Unit
from .nonces import Nonces
from .points import P, Point
from .steps import BAD_POINT, DISCARDED, NO_KEY, PUBLIC_KEY, SHARED, Steps

_SIGNATURE = "the signature, which has passed its checks"


class Commands(Steps):
    def __init__(self, code: Assembler) -> None:
        super().__init__(code)
        self.nonces = Nonces(code, self.modular, self.d, self.e)

    def _write_subroutines(self) -> None:
        with self.code.subroutine("install"):
            self._install()
        self.nonces.write_subroutines()

    # ---- Keys

    def generate(self) -> None:
        """The new key is the first nonce for the key 0 and the digest 0, with fresh bits."""
        code = self.code
        self._require_room()
        self._take_host_seed(self.nonces.host_seed)
        with code.when(Condition.POOL_READY):
            code.move(self.nonces.pool, Place(Unit.POOL))
            self._draw_key(Commit.GENERATED)
        code.fail_unless(Condition.SEEDED, Error.ENTROPY)
        self._require_host_seed(self.nonces.host_seed)
        self._draw_key(Commit.SEEDED)

    def load(self) -> None:
        self._require_room()
        self.code.move(self.d, self.u)
        self.modular.require_in_range(self.d, Error.KEY, NO_KEY)
        self.code.call("install")
        self.code.finish(Kind.POINT, Commit.LOADED)

    def public_key(self) -> None:
        self.code.fail_if(Condition.EMPTY, Error.EMPTY)
        self.host.give(*self.slot_point)
        self.code.finish(Kind.POINT)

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

        code.move(self.slot[SlotRow.KEY], self.d)
        for row, coordinate in zip(self.slot_point, self.point, strict=True):
            code.move(row, coordinate, reveals=PUBLIC_KEY)
        self.host.give(*self.point, reveals=PUBLIC_KEY)

    # ---- ECDSA

    def sign(self) -> None:
        code, modular, engine, nonces = self.code, self.modular, self.engine, self.nonces
        d, e, r, s, k = self.d, self.e, self.r, self.s, nonces.nonce
        a, b, c = self.a, self.b, self.c
        commitment, x = self.point, self.point[0]
        self._take_key(d, Condition.MAY_SIGN)
        self._take_digest()
        with code.when(Condition.HEDGED):
            self._take_host_seed(self.nonces.host_seed)
            code.jump_if(Condition.POOL_READY, "sign with the pool")
            self._require_host_seed(self.nonces.host_seed)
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
        self._require_same_point(self.other, self.slot_point)

        for number in (r, s):
            modular.compare_with_zero(number)
            code.jump_if(Condition.ZERO, "sign again", DISCARDED)
        self.host.give(r, s, reveals=_SIGNATURE)
        code.finish(Kind.NUMBERS)

        code.label("sign again")
        nonces.draw_again()
        code.jump("sign with k")

    # ---- Key agreement

    def ecdh(self) -> None:
        self._take_key(self.d, Condition.MAY_ECDH)
        with self.code.when(Condition.COFACTOR):
            self.modular.multiply_by_cofactor(self.d)
        self.engine.open()
        self.engine.pass_point(P)
        self.engine.start_secret(self.d)
        self._relay_any_error(BAD_POINT)
        self._collect_sure(self.point)
        self.host.give(*self.point, reveals=SHARED)
        self.code.finish(Kind.POINT)

    def ecmqv(self) -> None:
        """h (c + a d) (Q + b P), for the ephemeral key c. a and b are weights of cG and Q."""
        code, modular, a, s = self.code, self.modular, self.a, self.s
        self._take_key(self.d, Condition.MAY_MQV)
        code.move(self.c, self.d)
        with code.when(Condition.ONE_PASS, holds=False):
            code.act(Action.SELECT_EPHEMERAL)
            self._take_key(self.c, Condition.MAY_EPHEMERAL)
            code.fail_if(Condition.LOCKED, Error.LOCKED)

        self._start_mqv_sum(self.slot_point[0])
        modular.multiply(s, a, self.d)
        modular.add(s, s, self.c)
        modular.multiply_by_cofactor(s)
        self._collect_mqv_sum(self.point)

        self._start_multiple(s, self.point)
        self._collect_mqv_point(self.point)
        self.host.give(*self.point, reveals=SHARED)
        self._finish_ecmqv(Kind.POINT)

    # ---- Steps that several commands share

    def _take_key(self, out: Place, use: Condition) -> None:
        self._require_use(use)
        self.code.move(out, self.slot[SlotRow.KEY])

    def _start_multiple(self, k: Place, point: Point) -> None:
        self.engine.open()
        self.engine.set_point(P, point)
        self.engine.start_secret(k)
