"""Key commands on a model of the RTL, written register by register without the driver."""

from ctypes import c_bool, c_uint32

from kleinian_microcode.keys.isa import Kind
from kleinian_microcode.keys.simulator import Outcome
from kleinian_model.commands import Error
from kleinian_model.key_commands import POOL_WORDS, KeyCommand

from .bus_host import ABORT, AT, CLEAR, COLLECT, FIELDS, to_words, unpack
from .key_requests import sealed

_KINDS = {
    KeyCommand.ERASE: Kind.NOTHING,
    KeyCommand.LOCK: Kind.NOTHING,
    KeyCommand.SIGN: Kind.NUMBERS,
    KeyCommand.VERIFY: Kind.NUMBERS,
}
_MOST_CYCLES = 4_000_000


def command_word(request):
    return sum(getattr(request, name) << low for name, (low, _) in FIELDS["command"].items())


class KeyBus:
    """Takes a Host or an OpenModel, resets it, and leaves its entropy port idle."""

    def __init__(self, host):
        self.host, self.words = host, host.build.words
        self.hold_entropy(None)
        self.reset()

    def hold_entropy(self, word):
        arguments = c_bool(word is not None), c_uint32(word or 0)
        self.host.model.kln_model_hold_entropy(self.host.context, *arguments)

    def fill_pool(self, pool):
        for word in reversed(to_words(pool, POOL_WORDS)):
            self.hold_entropy(word)
            self.host.run(4)
        self.hold_entropy(None)
        self.host.run(4)

    def has_entropy(self):
        return bool(self.host.read(AT["entropy"]))

    def slots(self):
        """Each one's origin, uses and lock."""
        offsets = range(AT["slot"], AT["slot"] + 4 * self.host.build.parameters.keys, 4)
        states = (unpack("slot", self.host.read(offset)) for offset in offsets)
        return [(state["origin"], state["uses"], state["locked"]) for state in states]

    def write_rows(self, request):
        rows = {"u": request.u} | {row.name.lower(): v for row, v in request.operands.items()}
        for name, value in rows.items():
            if value:
                self.host.write(AT[name], value, self.words)

    def submit(self, request):
        if self.host.build.hardened:
            request = sealed(self.host.build, request, command_word(request))
        self.write_rows(request)
        self.host.write(AT["command"], command_word(request))

    def until(self, field, value):
        start = self.host.cycles()
        while (status := self.host.status())[field] != value:
            assert self.host.cycles() - start < _MOST_CYCLES, status
            self.host.run(16 + (self.host.cycles() - start) // 16)
        return status

    def collect(self, code=None):
        """Leaves the request's three cycle counts in `cycles`, `latency` and `finished_at`."""
        status = self.until("done", 1)
        x, y = (self.host.read(AT[row], self.words) for row in "xy")
        records = to_words(self.host.read(AT["engine_cycles"], 3), 3)
        self.cycles, self.latency, self.finished_at = (
            records[0],
            records[2] - records[1],
            records[2],
        )
        self.host.write(AT["control"], COLLECT)
        kind = Kind.INFINITY if status["infinity"] else _KINDS.get(code, Kind.POINT)
        return Outcome(Error(status["error"]), Kind.NOTHING if status["error"] else kind, x, y)

    def run(self, request):
        """On an idle core."""
        self.settle()
        self.submit(request)
        assert self.host.status()["refusal"] == Error.NONE
        return self.collect(request.code)

    def settle(self):
        self.until("busy", 0)

    def abort(self):
        self.host.write(AT["control"], ABORT | CLEAR)
        self.host.run(2)
        self.settle()

    def reset(self):
        self.host.reset_after(0)
        self.host.run(2)
        self.host.write(AT["control"], CLEAR)
        self.settle()
