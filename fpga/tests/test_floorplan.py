"""The floorplan of the block RAMs."""

import json
import random
from itertools import pairwise

from kleinian_fpga.floorplan import place_block_rams
from kleinian_fpga.netlist import Netlist
from kleinian_fpga.parts import Part, Site

PART = Part(40, 20, [Site(x, y, f"{x},{y}") for y in (5, 15) for x in range(1, 40, 2)])


def cell(kind, inputs, outputs):
    return {
        "type": kind,
        "attributes": {},
        "connections": {"I": inputs, "O": outputs},
        "port_directions": {"I": "input", "O": "output"},
    }


def place_chains(chains, directory, part=PART):
    """Two chains, with 16 LUTs from each block RAM to the next."""
    cells = {}
    for first, chain in zip((0, 1000), chains, strict=True):
        for i, name in enumerate(chain):
            bits = [first + 32 * i + bit for bit in range(48)]
            cells[name] = cell("DP16KD", bits[:16], bits[16:32])
            cells |= {f"{name}.{b}": cell("LUT4", [b], [b + 16]) for b in bits[16:32]}
    shuffled = dict(random.Random(1).sample(sorted(cells.items()), len(cells)))
    top = {"attributes": {"top": 1}, "cells": shuffled, "netnames": {}}
    (directory / "netlist.json").write_text(json.dumps({"modules": {"top": top}}))
    return place_block_rams(Netlist(directory / "netlist.json"), part, seed=1)


def distance(a, b):
    return abs(a.x - b.x) + abs(a.y - b.y)


def test_block_rams_that_are_wired_together_get_neighbouring_sites_of_their_own(tmp_path):
    chains = [[f"{chain}{i}" for i in range(8)] for chain in "ab"]
    sites = place_chains(chains, tmp_path)
    assert len(set(sites.values())) == 16
    steps = [distance(sites[a], sites[b]) for chain in chains for a, b in pairwise(chain)]
    assert sum(steps) / len(steps) < 5  # sites at random would be 18 apart


def test_an_engine_s_converter_stands_beside_its_scalars_though_no_wire_joins_them(tmp_path):
    engines = [f"top.gen_engine[{i}].u_engine.u_scalars" for i in range(2)]
    chains = [
        [
            f"{engine}.u_words.ram",
            *(f"{engine}.other{i}" for i in range(6)),
            f"{engine}.u_converter.ram",
        ]
        for engine in engines
    ]
    sites = place_chains(chains, tmp_path)
    assert all(distance(sites[chain[0]], sites[chain[-1]]) == 2 for chain in chains)


def test_a_sequencer_stays_near_the_queue_though_a_long_chain_lies_between_them(tmp_path):
    sequencer, records = "top.u_engine.u_sequencer.u_rom", "top.u_store.u_records.ram"
    chains = [[sequencer, *(f"other{i}" for i in range(28)), records], ["apart"]]
    wide = Part(120, 20, [Site(x, 10, str(x)) for x in range(1, 120, 3)])
    sites = place_chains(chains, tmp_path, wide)
    assert distance(sites[sequencer], sites[records]) <= 64
