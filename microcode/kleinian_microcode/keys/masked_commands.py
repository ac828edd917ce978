"""The key commands of a hardened core. docs/design/hardened.md gives the reasons.

A key or a nonce is the difference of two shares, and no step forms that difference. Each command
that reads a key also draws new shares for it, and puts those in the slot.

A result is given once before it is checked and once after, and kln_key_checks compares the two.
Last of all, the command and the numbers that were used are held against the host's seal.
"""

from kleinian_model.commands import Error, Operand
from kleinian_model.seals import seals

from .assembler import Assembler
from .isa import Action, Alu, Commit, Condition, Kind, Place, SlotRow, Unit
from .masks import Masks
from .points import P, Point, Shares, seal
from .steps import BAD_POINT, CHECK, DISCARDED, NO_KEY, PUBLIC_KEY, SHARED, Steps

_SIGNATURE = "the signature, which is released only if it verifies"


class MaskedCommands(Steps):
    def __init__(self, code: Assembler) -> None:
        super().__init__(code)
        self.masks = Masks(code, self.modular)
        self.v = self.modular.variable("v")  # LOAD's second share, and else zero
        # A key in its old shares and in its new ones; the same for ECMQV's static key; a scalar.
        self.old, self.new, self.old_static, self.new_static, self.k = (
            (self.modular.variable(f"{name}+"), self.modular.variable(f"{name}-"))
            for name in ("old", "new", "old_static", "new_static", "k")
        )
        self.slot_shares = self.slot[SlotRow.KEY], self.slot[SlotRow.SHARE]

    def _write_subroutines(self) -> None:
        for name, write in {
            "reshare": self._reshare,
            "take key": self._take_checked_key,
            "start kG": self._start_base_multiple,
            "install": self._install,
            "check seal": self._check_seal,
            "start any masks": self._start_any_masks,
            "ecmqv once": self._ecmqv_once,
        }.items():
            with self.code.subroutine(name):
                write()
        self.masks.write_subroutines()

    # ---- Keys

    def generate(self) -> None:
        code = self.code
        self._require_room()
        self._take_host_seed(self.masks.host_seed)
        with code.when(Condition.POOL_READY):
            code.move(self.masks.pool, Place(Unit.POOL))
            self._draw_key(Commit.GENERATED)
        code.fail_unless(Condition.SEEDED, Error.ENTROPY)
        self._require_host_seed(self.masks.host_seed)
        self._draw_key(Commit.SEEDED)

    def load(self) -> None:
        code = self.code
        self._require_room()
        code.move(self.v, self.host.fetch(Operand.PX, secret=True))
        self._copy(self.old, (self.u, self.v))
        for share in self.old:
            self.modular.compare_with_n(share)
            code.fail_unless(Condition.NEGATIVE, Error.KEY, NO_KEY)
        self._take_host_seed(self.masks.host_seed)
        code.call("start any masks")
        code.call("reshare")
        self._copy(self.old, (self.u, self.v))  # afresh, so that the two passes share no copy
        self._start_public_key()
        code.fail_unless(Condition.ENGINE_POINT, Error.KEY, NO_KEY)
        code.call("install")
        self._finish(Kind.POINT, Commit.LOADED)

    def public_key(self) -> None:
        code, engine = self.code, self.engine
        code.fail_if(Condition.EMPTY, Error.EMPTY)
        self.host.give(*self.slot_point)
        engine.open()
        engine.set_point(P, self.slot_point)
        engine.start_check()
        engine.wait()
        code.fail_if(Condition.ENGINE_FAILED, Error.FAULT)
        self.host.give(*self.slot_point)
        self._finish(Kind.POINT)

    def _draw_key(self, commit: Commit) -> None:
        code, again = self.code, f"draw a {commit.name} key"
        self.masks.start()
        code.label(again)
        for share in self.old:
            code.move(share, self.masks.draw())
        code.call("reshare")
        self._start_public_key()
        with code.when(Condition.ENGINE_POINT, holds=False, reveals=NO_KEY):
            self.engine.discard()
            code.jump(again)
        code.call("install")
        self._finish(Kind.POINT, commit)

    def _start_public_key(self) -> None:
        """Waits for the engine, whose result is infinity if the key is 0."""
        self._copy(self.k, self.new)
        self.code.call("start kG")
        self.engine.wait()
        self.code.fail_if(Condition.ENGINE_FAILED, Error.FAULT, CHECK)

    def _install(self) -> None:
        """Collects the public key of the new shares, which must also be that of the old ones."""
        self.engine.collect(self.point)
        self.host.give(*self.point, reveals=PUBLIC_KEY)
        self._copy(self.k, self.old)
        self.code.call("start kG")
        self._collect_sure(self.other)
        self._require_same_point(self.point, self.other)
        self._copy(self.slot_point, self.point, PUBLIC_KEY)
        self.host.give(*self.point, reveals=PUBLIC_KEY)

    # ---- ECDSA

    def sign(self) -> None:
        """s = (e + rd)b / kb for a random b. Only the products with b are formed from shares."""
        code, modular, masks = self.code, self.modular, self.masks
        r, s, b, kb, term = self.r, self.s, self.b, self.a, self.c
        self._require_use(Condition.MAY_SIGN)
        self._take_digest()
        code.fail_unless(Condition.HEDGED, Error.ENTROPY)
        code.fail_unless(Condition.POOL_READY, Error.ENTROPY)
        self._copy(self.old, self.slot_shares)
        self._take_host_seed(masks.host_seed)
        code.move(masks.digest, self.e)
        code.move(masks.share, self.old[1])
        code.move(masks.pool, Place(Unit.POOL))
        masks.start()

        code.label("sign with a new nonce")
        for share in self.k:
            code.move(share, masks.draw())
        code.call("start kG")
        code.call("reshare")
        code.move(b, masks.draw())
        self._masked_product(kb, self.k, b)
        self.engine.wait()
        code.fail_if(Condition.ENGINE_FAILED, Error.FAULT, CHECK)
        with code.when(Condition.ENGINE_POINT, holds=False, reveals=DISCARDED):
            self.engine.discard()
            code.jump("sign with a new nonce")
        self.engine.collect(self.point)
        modular.reduce_coordinate(r, self.point[0])

        rb = self.d
        modular.multiply(rb, r, b)
        self._masked_product(s, self.new, rb)
        modular.montgomery(term, self.e, b)
        modular.add(term, term, s)
        modular.start_inversion(kb)
        modular.divide(s, term)
        for number in (r, s):
            code.move(number, number, reveals=_SIGNATURE)
            code.jump_if(Condition.ZERO, "sign with a new nonce")

        self.host.give(r, s)
        modular.reduce_once(self.e, self.u)
        self._require_signature(Error.FAULT, self.slot_point)
        self._keep_new_shares()
        self.host.give(r, s)
        self._finish(Kind.NUMBERS)

    def _masked_product(self, out: Place, secret: Shares, mask: Place) -> None:
        """Montgomery's, which leaves the same factor in both halves of the signature's quotient."""
        self.modular.montgomery(out, mask, secret[0])
        self.modular.montgomery(self.c, mask, secret[1])
        self.modular.subtract(out, out, self.c)

    # ---- Key agreement. The point is found twice, from the new shares and from the old ones.

    def ecdh(self) -> None:
        code = self.code
        self._require_use(Condition.MAY_ECDH)
        self._take_host_seed(self.masks.host_seed)
        code.call("start any masks")
        code.call("take key")
        for shares, point in ((self.new, self.point), (self.old, self.other)):
            with code.when(Condition.COFACTOR):
                for share in shares:
                    self.modular.multiply_by_cofactor(share)
            self.engine.open()
            self.engine.pass_point(P)
            self.engine.start_shared(shares, self.masks.engine_seed)
            self._relay_any_error(BAD_POINT)
            self._collect_sure(point)
            self.host.give(*point, reveals=SHARED)
        self._require_same_point(self.point, self.other)
        self._finish(Kind.POINT)

    def ecmqv(self) -> None:
        """As on a plain core, share by share. QX is taken, so the host's seed comes in U."""
        code = self.code
        self._require_use(Condition.MAY_MQV)
        code.move(self.masks.host_seed, self.u)
        code.call("start any masks")
        code.call("take key")
        self._copy(self.old_static, self.old)
        self._copy(self.new_static, self.new)
        with code.when(Condition.ONE_PASS, holds=False):
            code.act(Action.SELECT_EPHEMERAL)
            self._require_use(Condition.MAY_EPHEMERAL)
            code.fail_if(Condition.LOCKED, Error.LOCKED)
            code.call("take key")

        code.move(self.d, self.point[0], reveals=PUBLIC_KEY)
        code.call("ecmqv once")
        self._copy(self.other, self.point)
        code.move(self.d, self.slot_point[0])
        self._copy(self.new_static, self.old_static)
        self._copy(self.new, self.old)
        code.call("ecmqv once")
        self._require_same_point(self.point, self.other)
        self._finish_ecmqv(Kind.POINT)

    def _ecmqv_once(self) -> None:
        """With the new shares, and with the x of the ephemeral key's point in d."""
        modular = self.modular
        self._start_mqv_sum(self.d)
        for share, static, ephemeral in zip(self.k, self.new_static, self.new, strict=True):
            modular.multiply(share, self.a, static)
            modular.add(share, share, ephemeral)
            modular.multiply_by_cofactor(share)
        self._collect_mqv_sum(self.point)
        self.engine.open()
        self.engine.set_point(P, self.point)
        self.engine.start_shared(self.k, self.masks.engine_seed)
        self._collect_mqv_point(self.point)
        self.host.give(*self.point, reveals=SHARED)

    def _take_checked_key(self) -> None:
        """Fills `old` and `new`, and leaves in `point` the public key that the new shares give."""
        self._copy(self.old, self.slot_shares)
        self.code.call("reshare")
        self._copy(self.k, self.new)
        self.code.call("start kG")
        self._collect_sure(self.point)
        self._require_same_point(self.point, self.slot_point)
        self._keep_new_shares()
        for row in self.slot.values():  # an erased slot would get the old shares
            self.code.move(row, 0)

    # ---- Steps that several commands share

    def _start_any_masks(self) -> None:
        """From the pool, the host's seed, or both."""
        code = self.code
        with code.when(Condition.POOL_READY):
            code.move(self.masks.pool, Place(Unit.POOL))
            code.jump("has a seed")
        self._require_host_seed(self.masks.host_seed)
        code.label("has a seed")
        self.masks.start()

    def _reshare(self) -> None:
        """Adds one random number to both old shares, and writes the sums to the spare too."""
        offset = self.masks.draw()
        for new, old in zip(self.new, self.old, strict=True):
            self.modular.add(new, old, offset)
        self._copy(self.slot_shares, self.new)

    def _keep_new_shares(self) -> None:
        self._copy(self.slot_point, self.slot_point)
        self.code.act(Action.REFRESH)

    def _start_base_multiple(self) -> None:
        self.engine.open()
        self.engine.set_point(P, self.curve.generator)
        self.engine.start_shared(self.k, self.masks.engine_seed)

    def _copy(self, targets: Shares | Point, sources: Shares | Point, reveals: str = "") -> None:
        for target, source in zip(targets, sources, strict=True):
            self.code.move(target, source, reveals=reveals)

    def _finish(self, kind: Kind, commit: Commit = Commit.NOTHING) -> None:
        self.code.call("check seal")
        self.code.finish(kind, commit)

    def _check_seal(self) -> None:
        code = self.code
        code.move(self.a, self.host.fetch(Operand.BLIND))
        code.move(self.a, self.a, Alu.AND, seals(self.curve).prime)
        code.move(Place(Unit.NONE), seal(code, self.command, self.u, self.v), Alu.XOR, self.a)
        code.fail_unless(Condition.ZERO, Error.FAULT, CHECK)
