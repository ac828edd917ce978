"""Points: from the host, through the engine, and back to the host."""

from kleinian_model.commands import Command, Operand, Result

from .assembler import Assembler
from .isa import ROW, SCALAR_ROW, Action, Condition, Place, Unit

Point = tuple[Place, Place]
Shares = tuple[Place, Place]  # of a hardened core's secret, which is the first less the second

P, Q = (Operand.PX, Operand.PY), (Operand.QX, Operand.QY)


def seal(code: Assembler, command: Place | int, *scalars: Place | int) -> Place:
    """The seal of a request to a hardened core. It can be moved once."""
    code.move(Place(Unit.SEAL, words=1), command)
    for scalar in scalars:
        code.move(Place(Unit.SEAL, words=code.build.words), scalar)
    return Place(Unit.SEAL, words=1)


class Host:
    """The request that the unit is running. Its scalars come through Unit.SCALAR."""

    def __init__(self, code: Assembler) -> None:
        self._code = code
        self._port = Place(Unit.HOST, words=code.build.words)

    def fetch(self, operand: Operand, secret: bool = False) -> Place:
        """It can be moved once. Bit m is set if the host wrote more than m bits."""
        self._code.act(Action.FETCH, operand, secret)
        self._code.wait_while(Condition.HOST_BUSY)
        return self._port

    def give(self, *elements: Place, reveals: str = "") -> None:
        for index, element in enumerate(elements):
            self._code.move(self._port, element, reveals=reveals)
            self._code.act(Action.GIVE, index)
            self._code.wait_while(Condition.HOST_BUSY)


class Engine:
    """One request at a time: `open`, its rows, a start, `wait`, and `collect`.

    The program goes on while the engine runs.
    """

    def __init__(self, code: Assembler, host: Host) -> None:
        self._code, self._host = code, host
        self._commands = code.build.commands
        self._secret_command = (
            Command.REGULAR if Command.REGULAR in self._commands else Command.LADDER
        )

    def open(self) -> None:
        self._code.wait_while(Condition.ENGINE_STALLED)

    def set_point(self, rows: tuple[Operand, Operand], point: tuple[Place | int, ...]) -> None:
        for row, coordinate in zip(rows, point, strict=True):
            self._code.move(self._row(row, row.name), coordinate)

    def pass_point(self, rows: tuple[Operand, Operand]) -> None:
        """The host's point in the same rows, which the engine will check."""
        for row in rows:
            self._code.move(self._row(row, row.name), self._host.fetch(row))

    def start_secret(self, k: Place) -> None:
        """kP, in constant time."""
        self._start_blinded(self._secret_command, k)

    def start_shared(self, k: Shares, seed: Place) -> None:
        """The same on a hardened core. The seed is for the engine's masks."""
        self._code.move(self._row(Operand.QX, "QX"), seed)
        self._start(self._secret_command, *k)

    def start_check(self) -> None:
        self._start(Command.CHECK)

    def start_secret_base(self, k: Place) -> None:
        """kG, in constant time."""
        if Command.BASE_MUL in self._commands:
            self._start_blinded(Command.BASE_MUL, k)
        else:
            self.set_point(P, self._code.build.curve.generator)
            self.start_secret(k)

    def start_public(self, u: Place, v: Place | int) -> None:
        """uP + vQ."""
        self._start(Command.DOUBLE_MUL, u, v)

    def prepare_public_base(self) -> None:
        """For start_public_base, beside P."""
        if Command.BASE_DOUBLE_MUL not in self._commands:
            self.set_point(Q, self._code.build.curve.generator)

    def start_public_base(self, u: Place, v: Place) -> None:
        """uG + vP."""
        if Command.BASE_DOUBLE_MUL in self._commands:
            self._start(Command.BASE_DOUBLE_MUL, u, v)
        else:
            self._start(Command.DOUBLE_MUL, v, u)

    def wait(self) -> None:
        self._code.wait_until(Condition.ENGINE_DONE)

    def collect(self, point: Point) -> None:
        for row, coordinate in zip(Result, point, strict=True):
            self._code.move(coordinate, self._row(row, row.name))
        self.discard()

    def discard(self) -> None:
        self._code.act(Action.COLLECT)

    def _start_blinded(self, command: Command, k: Place) -> None:
        blind = self._host.fetch(Operand.BLIND, secret=True)
        self._code.move(self._row(Operand.BLIND, "BLIND"), blind)
        self._start(command, k)

    def _start(self, command: Command, *scalars: Place | int) -> None:
        for index, scalar in enumerate(scalars):
            self._code.move(self._row(SCALAR_ROW + index, "UV"[index]), scalar)
        if self._code.build.hardened:
            self._code.move(self._row(Operand.BLIND, "BLIND"), seal(self._code, command, *scalars))
        self._code.act(Action.SUBMIT, command)

    def _row(self, row: int, name: str) -> Place:
        return Place(Unit.ENGINE, ROW * row, self._code.build.words, f"engine.{name}")
