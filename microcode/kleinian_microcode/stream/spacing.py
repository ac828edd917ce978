"""Lengthens bundles with idle operations until the pipeline needs no interlock."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from kleinian_model.profiles import Build

from ..isa import Transfer
from .isa import SHORTEST_BUNDLE, TURNS, latency


class Access(NamedTuple):
    """What one operation depends on, and what it changes."""

    reads: frozenset[Hashable] = frozenset()
    writes: frozenset[Hashable] = frozenset()
    transfer: Transfer = Transfer.NONE


def spaced_lengths(build: Build, bundles: Sequence[Sequence[Access]]) -> list[int]:
    """The length of each bundle, with the idle operations that must follow its own."""
    lengths = [max(len(bundle), SHORTEST_BUNDLE) for bundle in bundles]
    wait = latency(build)
    transfers: dict[Transfer, tuple[int, int]] = {}
    for n, bundle in enumerate(bundles):
        for k, access in enumerate(bundle):
            if not access.transfer:
                continue
            # The next turn's transfer, and the last turn's in an earlier bundle.
            lengths[n] = max(lengths[n], build.words)
            if access.transfer in transfers:
                earlier, j = transfers[access.transfer]
                between = TURNS * sum(lengths[earlier + 1 : n])
                lengths[earlier] = max(lengths[earlier], build.words + j - k - between)
            transfers[access.transfer] = n, k

    # With one bundle between two operations, they are far enough apart in any case.
    for n in reversed(range(len(bundles) - 1)):
        for j, writer in enumerate(bundles[n]):
            for k, reader in enumerate(bundles[n + 1]):
                if writer.writes & reader.reads:
                    needed = wait + j - k
                    in_first_turn = -(-needed // TURNS)
                    in_last_turn = needed - (TURNS - 1) * lengths[n + 1]
                    lengths[n] = max(lengths[n], in_first_turn, in_last_turn)
    return lengths
