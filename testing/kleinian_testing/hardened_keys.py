"""A hardened key unit in the microcode's simulator, with each answer held to the reference."""

from kleinian_microcode.keys import key_program
from kleinian_microcode.keys.isa import ROW, SlotRow
from kleinian_microcode.keys.simulator import KeyUnit

from .bus_host import from_words
from .key_reference import HardenedReference
from .key_requests import in_shares, random_request, sealed


class JudgedUnit:
    def __init__(self, build, rng):
        self.build, self.rng = build, rng
        self.reset()

    def reset(self):
        self.unit, self.reference = KeyUnit(key_program(self.build)), HardenedReference(self.build)

    def fill_pool(self, pool):
        self.unit.pool = self.reference.pool = pool

    def shares(self, slot):
        words = self.unit.slots[slot].words
        return [
            from_words(words[ROW * row + i] for i in range(self.build.words))
            for row in (SlotRow.KEY, SlotRow.SHARE)
        ]

    def run(self, request):
        """Takes a plain core's request. Gives what the unit was sent, and its answer."""
        sent = in_shares(self.build, request, self.rng)
        outcome = self.unit.run(sealed(self.build, sent, sent.code))
        u, v = self.shares(request.slot)
        assert outcome == self.reference.judge(request, outcome, (u - v) % self.reference.n), (
            request
        )
        states = [(slot.origin, slot.uses, slot.locked) for slot in self.unit.slots]
        assert (states, self.unit.pool) == (self.reference.states(), self.reference.pool)
        return sent, outcome

    def run_at_random(self, requests, bus=None):
        """The errors that came. A KeyBus is given the same, and must answer alike, bit for bit."""
        rng, errors, units = self.rng, set(), [self, bus] if bus else [self]
        for _ in range(requests):
            if rng.random() < 0.02:
                for unit in units:
                    unit.reset()
            if rng.random() < 0.5 and self.unit.pool is None:
                pool = rng.getrandbits(256)
                for unit in units:
                    unit.fill_pool(pool)
            sent, outcome = self.run(random_request(self.build, rng))
            if bus:
                assert bus.run(sent) == outcome, sent
                assert bus.slots() == self.reference.states()
            errors.add(outcome.error)
        return errors
