"""The protocol steps that do not depend on how a key is held. docs/using/keys.md gives the reasons.

A secret reaches a jump or the host only where an instruction says why it may, in `reveals`.
"""

from abc import ABC, abstractmethod

from kleinian_model.commands import Error, Operand
from kleinian_model.key_commands import KeyCommand

from .assembler import Assembler
from .isa import ROW, Alu, Commit, Condition, Kind, Place, SlotRow, Unit
from .modular import Modular
from .points import Engine, Host, P, Point, Q

CHECK = "only a fault makes this check fail"
PUBLIC_KEY = "the public key"
SHARED = "the shared point, which is the result"
DISCARDED = "the nonce is discarded"
NO_KEY = "a number that is no key is not kept"
BAD_POINT = "whether a point is refused does not depend on the scalar"


class Steps(ABC):
    """A subclass has a method for each key command, of the same name."""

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
        self.command = code.variable("command", code.build.words)
        self.slot = {
            row: Place(Unit.SLOT, ROW * row, code.build.words, f"slot.{row.name}")
            for row in SlotRow
        }
        self.slot_point = self.slot[SlotRow.X], self.slot[SlotRow.Y]

    def write(self) -> None:
        code = self.code
        code.move(self.u, Place(Unit.SCALAR, words=code.build.words))
        code.move(self.command, Place(Unit.COMMAND))
        code.dispatch([command.name for command in KeyCommand])
        for command in KeyCommand:
            code.label(command.name)
            getattr(self, command.name.lower())()
        self._write_subroutines()

    @abstractmethod
    def _write_subroutines(self) -> None: ...

    # ---- Commands that use no key

    def erase(self) -> None:
        self.code.fail_if(Condition.LOCKED, Error.LOCKED)
        self._finish(Kind.NOTHING, Commit.ERASE)

    def lock(self) -> None:
        self.code.fail_if(Condition.EMPTY, Error.EMPTY)
        self._finish(Kind.NOTHING, Commit.LOCK)

    def verify(self) -> None:
        code, r, s = self.code, self.r, self.s
        self._take_digest()
        for number, operand in ((r, Operand.QX), (s, Operand.QY)):
            code.move(number, self.host.fetch(operand))
            self.modular.require_in_range(number, Error.SIGNATURE_RANGE)
        self._require_signature(Error.SIGNATURE)
        for _ in range(1 + code.build.hardened):  # which wants each result twice
            self.host.give(self.c)
        self._finish(Kind.NUMBERS)

    # ---- Parts of commands

    def _finish(self, kind: Kind, commit: Commit = Commit.NOTHING) -> None:
        self.code.finish(kind, commit)

    def _require_room(self) -> None:
        self.code.fail_if(Condition.LOCKED, Error.LOCKED)
        self.code.fail_if(Condition.NO_USES, Error.USE)

    def _require_use(self, use: Condition) -> None:
        self.code.fail_if(Condition.EMPTY, Error.EMPTY)
        self.code.fail_unless(use, Error.USE)

    def _take_digest(self) -> None:
        """The nonce and the signature both use e = U modulo n, so one nonce never meets two e."""
        self.code.move(self.u, self.u, reveals="a digest is no secret from the host")
        self.modular.compare(self.u, self.modular.constant(1 << self.curve.order.bit_length()))
        self.code.fail_unless(Condition.NEGATIVE, Error.RANGE)
        self.modular.reduce_once(self.e, self.u)

    def _require_signature(self, error: Error, key: Point | None = None) -> None:
        """That r is the x of (e / s)G + (r / s)P, modulo n. P is the key, or else the host's."""
        code, modular, engine = self.code, self.modular, self.engine
        modular.start_inversion(self.s)
        engine.open()
        if key:
            engine.set_point(P, key)
        else:
            engine.pass_point(P)
        engine.prepare_public_base()
        modular.divide(self.a, self.e)
        modular.divide(self.b, self.r)
        engine.start_public_base(self.a, self.b)
        if key:
            engine.wait()
        else:
            self._relay_any_error()
        code.fail_unless(Condition.ENGINE_POINT, error)
        engine.collect(self.point)
        modular.reduce_coordinate(self.c, self.point[0])
        modular.compare(self.c, self.r)
        code.fail_unless(Condition.ZERO, error)

    def _start_mqv_sum(self, own_x: Place) -> None:
        """Starts Q + bP for the host's points. a and b become the weights of own_x and of Q."""
        self._take_weight(self.a, own_x)
        self._take_weight(self.b, self.host.fetch(Operand.QX))
        self.engine.open()
        self.engine.pass_point(P)
        self.engine.pass_point(Q)
        self.engine.start_public(self.b, 1)

    def _collect_mqv_sum(self, point: Point) -> None:
        self._relay_any_error()
        with self.code.when(Condition.ENGINE_POINT, holds=False):
            self._finish(Kind.INFINITY)
        self.engine.collect(point)

    def _collect_mqv_point(self, point: Point) -> None:
        self.engine.wait()
        self.code.fail_if(Condition.ENGINE_FAILED, Error.FAULT, CHECK)
        with self.code.when(Condition.ENGINE_POINT, holds=False, reveals=SHARED):
            self._finish_ecmqv(Kind.INFINITY)
        self.engine.collect(point)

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
            self._finish(kind)
        self._finish(kind, Commit.ERASE)

    def _take_host_seed(self, out: Place) -> None:
        self.code.move(out, self.host.fetch(Operand.QX, secret=True), Alu.AND, 2**self.curve.m - 1)

    def _require_host_seed(self, seed: Place) -> None:
        self.code.move(Place(Unit.NONE), seed)
        self.code.fail_if(Condition.ZERO, Error.ENTROPY, "the host knows whether it gave a seed")

    def _relay_any_error(self, reveals: str = "") -> None:
        self.engine.wait()
        with self.code.when(Condition.ENGINE_FAILED, reveals=reveals):
            self.code.relay()

    def _collect_sure(self, point: Point) -> None:
        """A multiple of a good point by 0 < k < n is finite."""
        self.engine.wait()
        self.code.fail_unless(Condition.ENGINE_POINT, Error.FAULT, CHECK)
        self.engine.collect(point)

    def _require_equal(self, a: Place, b: Place) -> None:
        self.modular.compare(a, b)
        self.code.fail_unless(Condition.ZERO, Error.FAULT, CHECK)

    def _require_same_point(self, point: Point, other: Point) -> None:
        """`other` may be the slot's."""
        for coordinate, expected in zip(point, other, strict=True):
            self.code.move(Place(Unit.NONE), expected, Alu.XOR, coordinate)
            self.code.fail_unless(Condition.ZERO, Error.FAULT, CHECK)
