"""The script of the exported bench: the accesses that carry out each case, and what they give."""

from enum import IntEnum

from kleinian_model import packets
from kleinian_model.commands import Command
from kleinian_model.profiles import Build

from .. import register_map
from .cases import Case, cases

# In place of a register's offset: a word on a stream port. The next offset is one with TLAST.
PACKET_WORD = 0xFF0
_ALL = 2**32 - 1
_SHOWN = {"engine_cycles": 0, "finished_at": 0x100}  # added to the command's code


class Action(IntEnum):
    """The bench's template takes its codes from here."""

    END = 0
    WRITE = 1
    AWAIT = 2  # reads until the masked word is the value
    EXPECT = 3
    SHOW = 4  # prints the word, which the model does not know


def text(build: Build, with_packets: bool) -> str:
    """For $readmemh."""
    script = _Script(build)
    script.lines.append("// The core is there")
    script.step(Action.EXPECT, script.at["id"], int.from_bytes(b"KLNI"))
    script.named(Action.WRITE, "control", clear=1)
    waiting = cases(build)
    if with_packets:
        script.request(waiting[0])
        for start in range(0, len(waiting), build.parameters.queue):
            script.batch(waiting[start : start + build.parameters.queue])
    else:
        for case in waiting:
            script.request(case)
    script.step(Action.END)
    return "".join(f"{line}\n" for line in script.lines)


class _Script:
    def __init__(self, build: Build) -> None:
        self.build, self.lines = build, ["// action, offset, value, mask"]
        self.at, self.fields = register_map.offsets(), register_map.fields()

    def step(self, action: Action, offset: int = 0, value: int = 0, mask: int = _ALL) -> None:
        self.lines.append(f"{action:x}_{offset:03x}_{value:08x}_{mask:08x}")

    def named(self, action: Action, register: str, **fields: int) -> None:
        places = [(*self.fields[register][name], value) for name, value in fields.items()]
        mask = sum(2**width - 1 << low for low, width, _ in places)
        self.step(action, self.at[register], sum(value << low for low, _, value in places), mask)

    def words(self, *numbers: int) -> list[int]:
        return [number >> 32 * i & _ALL for number in numbers for i in range(self.build.words)]

    def rows(self, action: Action, rows: dict[str, int]) -> None:
        for name, number in rows.items():
            for i, word in enumerate(self.words(number)):
                self.step(action, self.at[name] + 4 * i, word)

    def request(self, case: Case) -> None:
        """Through the registers."""
        self.lines.append(f"// {case}")
        self.rows(Action.WRITE, case.rows)
        self.named(Action.WRITE, "command", code=case.command, **case.fields)
        self.named(Action.AWAIT, "status", done=1)
        self.named(Action.EXPECT, "status", error=case.error, refusal=0, infinity=case.infinity)
        self.rows(Action.EXPECT, dict(zip("xy", case.result, strict=True)))
        for name, kind in _SHOWN.items():
            self.step(Action.SHOW, self.at[name], kind + case.command)
        self.named(Action.WRITE, "control", collect=1)

    def batch(self, batch: list[Case]) -> None:
        """As packets, all of which are sent before the first result is taken."""
        for tag, case in enumerate(batch):
            self.lines.append(f"// {case}, as a packet")
            numbers = packets.numbers_of(Command(case.command))
            body = self.words(*(case.rows[name] for name in numbers))
            fields = {"command": case.command, "length": len(body), "mark": packets.REQUEST_MARK}
            for i, word in enumerate([_packed(packets.HEADER, **fields, tag=tag), *body]):
                self.step(Action.WRITE, PACKET_WORD + (i == len(body)), word)
        for tag, case in enumerate(batch):
            self.lines.append(f"// The result of {case}")
            for word in self.words(*case.result):
                self.step(Action.EXPECT, PACKET_WORD, word)
            for name in packets.RECORD:
                if name in _SHOWN:
                    self.step(Action.SHOW, PACKET_WORD, _SHOWN[name] + case.command)
                else:
                    self.step(Action.EXPECT, PACKET_WORD, mask=0)
            fields = {"error": case.error, "infinity": case.infinity, "mark": packets.RESULT_MARK}
            self.step(Action.EXPECT, PACKET_WORD + 1, _packed(packets.TRAILER, **fields, tag=tag))


def _packed(layout: dict[str, packets.Field], **fields: int) -> int:
    return sum(value << layout[name].low for name, value in fields.items())
