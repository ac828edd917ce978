"""The states of a ROM's control, as a table of invariants for kln_sequencer_proof.

The proof checks the table against the RTL by induction. So a mistake here can make it fail,
but cannot make it pass.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from graphlib import TopologicalSorter

from kleinian_builder.packages import systemverilog as sv
from kleinian_microcode.compiler import Rom
from kleinian_microcode.compiler.flow import Register
from kleinian_microcode.isa import STAGES, Data, Flow, Instruction, Table, Terms
from kleinian_microcode.machine import TABLE_BANKS
from kleinian_microcode.programs import WIPE
from kleinian_model.commands import Command, ScalarMode
from kleinian_model.datapath import bits_for

TO_COME, GONE = STAGES, STAGES + 1  # where a scalar's last term is, if not in a stage


class Feed(IntEnum):
    NONE = 0
    BITS = 1
    CONVERTER = 2
    ROWS = 3
    REGISTER = 4  # one term, once the whole scalar is there
    DIGITS = 5


class Store(IntEnum):
    """Of the fixed windows."""

    UNUSED = 0
    OPEN = 1  # some may be still to come, or may have been late
    BEHIND = 2  # some were late, and the program is on its way back to wait for all
    FULL = 3


_OPENS = {
    Terms.OPEN_BITS: Feed.BITS,
    Terms.OPEN_EXPANSION: Feed.CONVERTER,
    Terms.OPEN_ROW: Feed.ROWS,
    Terms.OPEN_BASE: Feed.REGISTER,
    Terms.OPEN_DIGITS: Feed.DIGITS,
    Terms.OPEN_WINDOWS: Feed.NONE,  # they pass the term issue by
}


@dataclass(frozen=True)
class Node:
    """What holds while a word waits to issue."""

    pc: int = 0
    next_pc: int = 0
    link: int = 0  # 0 outside a call
    constant_time: bool = False
    takes_bits: int = 0  # as `scalars_as_bits` gives it, for those still to come
    unopened: int = 0  # scalars
    feed: Feed = Feed.NONE
    last_term: int = GONE
    before_digits: bool = False  # the term that precedes the odd digits is still to be issued
    row: int = 0
    collected: bool = False  # the row store has the whole scalar
    store: Store = Store.UNUSED
    looked_up: bool = False  # the word before has looked up a window


IDLE = Node()


def scalars_as_bits(modes: Sequence[ScalarMode]) -> int:
    """A bit for each of a command's scalars, the lowest for its last."""
    return sum((mode is ScalarMode.BITS) << i for i, mode in enumerate(reversed(modes)))


class ControlGraph:
    def __init__(self, rom: Rom) -> None:
        self.rom = rom
        self.wipe = Node(rom.labels[WIPE], rom.labels[WIPE] + 1)
        self.starts = [self._start(code) for code in range(16)]
        # The successors are indexed by whether the word branches, and issues a last term.
        self.edges: dict[Node, dict[tuple[bool, bool], Node]] = {IDLE: {}}
        pending = [self.wipe, *self.starts]
        while pending:
            if (node := pending.pop()) not in self.edges:
                self.edges[node] = dict(self._successors(node))
                pending += self.edges[node].values()

    def _start(self, code: int) -> Node:
        if code not in self.rom.entries:
            return self.wipe
        command = Command(code)
        pc, modes = self.rom.entries[command], self.rom.machine.build.commands[command]
        return Node(pc, pc + 1, 0, command.row.secret, scalars_as_bits(modes), len(modes))

    def _is_lap(self, node: Node) -> bool:
        issues = self.rom.words[node.pc].terms in (Terms.NEXT, Terms.NEXT_SPACED)
        return issues and node.last_term == TO_COME

    def _successors(self, node: Node) -> Iterator[tuple[tuple[bool, bool], Node]]:
        word = self.rom.words[node.pc]
        lasts = (True,) if node.feed is Feed.REGISTER else (False, True)
        laps = self._is_lap(node) and not node.before_digits
        for taken in self._branches(node, word):
            for last in lasts if laps else (False,):
                after = self._with_windows(self._with_terms(node, word, last), word, taken)
                target = node.link if word.flow is Flow.RETURN else word.target
                link = {Flow.CALL: node.next_pc + 1, Flow.RETURN: 0}.get(word.flow, node.link)
                following = target if taken else node.next_pc + 1
                after = replace(after, pc=node.next_pc, next_pc=following, link=link)
                yield (taken, last), IDLE if word.flow is Flow.DONE else after

    def _branches(self, node: Node, word: Instruction) -> tuple[bool, ...]:
        match word.flow:
            case Flow.IF_MORE_TERMS:
                return (node.last_term != word.flow_stage,)
            case Flow.IF_MORE_ROWS:
                return (node.row != self.rom.machine.buckets - 1,)
            case Flow.IF_EMPTY_TERM | Flow.IF_FLAG:
                return False, True
            case Flow.IF_LATE:
                return (False, True) if node.store is Store.OPEN else (False,)
        return (word.flow in (Flow.JUMP, Flow.CALL, Flow.RETURN),)

    def _with_windows(self, node: Node, word: Instruction, taken: bool) -> Node:
        store = node.store
        if word.terms is Terms.OPEN_WINDOWS:
            store = Store.OPEN
        elif word.flow is Flow.IF_LATE:
            store = Store.BEHIND if taken else Store.FULL
        elif word.await_term and store is Store.BEHIND:
            store = Store.FULL
        return replace(node, store=store, looked_up=word.lookup in (Table.MAIN, Table.SPARE))

    def _with_terms(self, node: Node, word: Instruction, last: bool) -> Node:
        if word.terms:
            node = replace(node, before_digits=word.terms is Terms.OPEN_DIGITS)
        if node.feed is Feed.ROWS and (word.await_term or last):
            node = replace(node, collected=True)
        if word.terms is Terms.OPEN_ROW and node.feed is Feed.ROWS:
            return replace(node, last_term=TO_COME, row=(node.row + 1) % self.rom.machine.buckets)
        if word.terms is Terms.OPEN_WINDOWS:
            return replace(node, unopened=node.unopened - 1)
        if word.terms in _OPENS:
            feed = _OPENS[word.terms]
            return replace(node, last_term=TO_COME, feed=feed, unopened=node.unopened - 1)
        if last and node.feed is not Feed.ROWS:
            bits = node.takes_bits % (1 << node.unopened)
            return replace(node, last_term=0, feed=Feed.NONE, takes_bits=bits)
        if last:
            return replace(node, last_term=0)
        if word.terms and node.last_term < STAGES:
            return replace(node, last_term=[*range(1, STAGES), GONE][node.last_term])
        return node

    def _ranks(self) -> dict[Node, int]:
        """The most words that can follow without a lap. CycleError: some loop needs no term."""
        onward = {
            node: [to for (_, last), to in edges.items() if last or not self._is_lap(node)]
            for node, edges in self.edges.items()
        }
        ranks: dict[Node, int] = {}
        for node in TopologicalSorter(onward).static_order():
            ranks[node] = max((ranks[to] + 1 for to in onward[node]), default=0)
        return ranks

    def _openings(self) -> dict[Node, int]:
        """The most scalars and rows that can still be opened."""
        openings = dict.fromkeys(self.edges, 0)
        changed = True
        while changed:
            changed = False
            for node, edges in reversed(self.edges.items()):
                for to in edges.values():
                    count = openings[to] + (self.rom.words[node.pc].terms in _OPENS)
                    assert count < len(self.rom.words), "a loop opens without end"
                    changed |= count > openings[node]
                    openings[node] = max(count, openings[node])
        return openings

    def _wiped(self) -> dict[Node, set[Register]]:
        """The registers that are sure to be at rest."""
        rest = self.rom.rest
        # Only a program that writes the table wipes it. The others leave it as they find it.
        table = {register for register in rest if register.bank in TABLE_BANKS}
        wiped = dict.fromkeys(self.starts, table) | {self.wipe: set[Register]()}
        pending = list(wiped)
        while pending:
            node = pending.pop()
            after = set(wiped[node])
            for bank, write in enumerate(self.rom.words[node.pc].writes):
                register = Register(bank, write.address)
                if write.indexed:
                    after.clear()
                elif write.data == (Data.ONE if rest.get(register) else Data.ZERO):
                    after.add(register)
                elif write.data:
                    after.discard(register)
            for to in self.edges[node].values():
                if to not in wiped or not wiped[to] <= after:
                    wiped[to] = wiped.get(to, after) & after
                    pending.append(to)
        return wiped

    def declarations(self) -> list[str]:
        number = {node: i for i, node in enumerate(self.edges)}
        ranks, openings, wiped = self._ranks(), self._openings(), self._wiped()
        node_bits, pc_bits = bits_for(len(number)), self.rom.sizes["PcBits"]

        def successors(node: Node) -> int:
            edges = self.edges[node].items()
            return sum(number[to] << node_bits * (2 * taken + last) for (taken, last), to in edges)

        def mask(node: Node) -> int:
            return sum(
                1 << i for i, register in enumerate(self.rom.rest) if register in wiped[node]
            )

        rows = [
            vars(node)
            | {
                "next_pc": node.next_pc % 2**pc_bits,
                "rank": ranks[node],
                "openings": openings[node],
            }
            | {"wiped": mask(node), "successors": successors(node)}
            for node in number
        ]
        widths = {name: bits_for(max(row[name] for row in rows) + 1) for name in rows[0]}
        widths["successors"] = 4 * node_bits
        members = " ".join(f"logic [{width - 1}:0] {name};" for name, width in widths.items())
        table = [int("".join(f"{row[n]:0{w}b}" for n, w in widths.items()), 2) for row in rows]
        return [
            sv.integer("NodeBits", node_bits),
            sv.integer("NodeCount", len(number)),
            sv.integer("ToCome", TO_COME),
            sv.enum("feed", Feed, 3),
            sv.enum("store", Store, 2),
            f"typedef struct packed {{{members}}} node_t;",
            sv.array("Nodes", sum(widths.values()), table),
            sv.array("Starts", node_bits, [number[node] for node in self.starts]),
            sv.vector("WipeStart", node_bits, number[self.wipe]),
        ]
