"""Where a request's cycles go, phase by phase, and how busy the multiplier is in each."""

import random
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from kleinian_model.commands import Command, Operand

from .compiler import Rom
from .simulator import Simulator

_COLOURS = ("#7f7f7f", "#1f77b4", "#ff7f0e", "#2ca02c", "#9467bd", "#8c564b")
_COLUMNS = 100


@dataclass
class Account:
    requests: int
    engine_cycles: int
    cycles: Counter[str]
    products: Counter[str]
    interval: int  # cycles for which a product occupies the multiplier
    sample: list[tuple[str, bool]]  # the first request: each cycle's phase, and whether it is busy


def take_account(rom: Rom, command: Command, requests: int) -> Account:
    """From the simulator, over seeded random scalars."""
    machine, rng = rom.machine, random.Random(0)
    curve = machine.curve
    operands = dict(zip(Operand, curve.generator * 2, strict=False))
    account = Account(requests, 0, Counter(), Counter(), machine.product_interval, [])
    for _ in range(requests):
        scalars = [rng.randrange(curve.order) for _ in machine.build.commands[command]]
        outcome = Simulator(rom).run(command, operands, scalars)
        account.engine_cycles += outcome.engine_cycles
        timeline: list[tuple[str, bool]] = []
        busy_until = 0
        ends = [step.cycle for step in outcome.trace] + [outcome.cycles]
        for step, (start, end) in zip(outcome.trace, pairwise(ends), strict=True):
            phase = rom.phases[step.pc]
            account.cycles[phase] += end - start
            if rom.words[step.pc].multiply:
                account.products[phase] += 1
                busy_until = start + account.interval
            timeline += [(phase, cycle < busy_until) for cycle in range(start, end)]
        account.sample = account.sample or timeline
    return account


def as_text(account: Account) -> str:
    lines = [f"{'phase':12}{'cycles':>9}{'products':>10}  multiplier busy"]
    rows = [(phase, cycles, account.products[phase]) for phase, cycles in account.cycles.items()]
    for phase, cycles, products in [
        *rows,
        ("all", account.cycles.total(), account.products.total()),
    ]:
        share = products * account.interval / cycles
        means = f"{cycles / account.requests:9.1f}{products / account.requests:10.1f}"
        lines.append(f"{phase:12}{means}  {'#' * round(20 * share):.<20} {share:4.0%}")
    lines.append(f"of which {account.engine_cycles / account.requests:.1f} are engine cycles")
    return "\n".join(lines)


def as_svg(account: Account) -> str:
    """One request, a square for each cycle: solid where the multiplier is busy."""
    colours = dict(zip(account.cycles, _COLOURS, strict=False))
    top = 16 * (len(account.sample) // _COLUMNS + 1) + 20
    shapes = [
        f'<rect x="{8 * (cycle % _COLUMNS) + 4}" y="{16 * (cycle // _COLUMNS) + 4}" width="7" '
        f'height="13" fill="{colours[phase]}" opacity="{1 if busy else 0.25}"/>'
        for cycle, (phase, busy) in enumerate(account.sample)
    ]
    shapes += [
        f'<text x="{4 + 130 * i}" y="{top}" fill="{colour}">■ {phase}</text>'
        for i, (phase, colour) in enumerate(colours.items())
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{8 * _COLUMNS + 8}" height="{top + 10}" '
        'font-family="sans-serif" font-size="14"><rect width="100%" height="100%" fill="white"/>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )
