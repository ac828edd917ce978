"""The compiler on programs of the tests' own, and the simulator on ROMs that are wrong."""

import copy
import random

import pytest
from kleinian_builder.toolchain import ROOT
from kleinian_microcode import isa
from kleinian_microcode.account import as_svg, as_text, take_account
from kleinian_microcode.compiler import check_interface, compile_build, compile_code
from kleinian_microcode.formula import NEGATIVE, Code, CompileError, Variable, select
from kleinian_microcode.isa import Data, Flow, Source, Terms
from kleinian_microcode.listing import instruction_table, listing
from kleinian_microcode.machine import Machine
from kleinian_microcode.programs import WIPE, write_programs
from kleinian_microcode.simulator import HazardError, Simulator
from kleinian_model.commands import Command, Operand
from kleinian_model.profiles import FAP_PROFILES, make_build
from kleinian_testing.requests_of import make_request


def new_code(profile="fast"):
    code = Code(Machine(make_build("toy19", profile)))
    with code.block(WIPE, "test") as b:
        b.go(Flow.DONE)
    return code


def random_formula(rng, field, block, pool):
    """Extends a pool of (formula, value) pairs by one step."""
    (a, x), (b, y), (c, z) = (rng.choice(pool[-5:]) for _ in range(3))
    times, constant = rng.choice([1, 1, 2, 3, 7, 18]), rng.choice([1, 5])
    match rng.randrange(7):
        case 0:
            return a + b, x ^ y
        case 1:
            return a * b, field.mul(x, y)
        case 2:
            return a.frobenius(times), field.square(x, times)
        case 3:
            return a * b + c * a, field.mul(x, y ^ z)
        case 4:
            return (a + b).frobenius(times) + c, field.square(x ^ y, times) ^ z
        case 5:
            return a * constant + constant, field.mul(x, constant) ^ constant
    return select(block.test(isa.Test.TRACE, c), a, b), x if field.trace(z) else y


@pytest.mark.parametrize("profile", FAP_PROFILES)
def test_random_formulas_compile_to_what_they_mean(profile):
    for seed in range(60):
        rng, code = random.Random(seed), new_code(profile)
        field = code.machine.curve.field
        operands = {operand: rng.getrandbits(field.m) for operand in (Operand.PX, Operand.PY)}
        variables, values = [Variable("p"), Variable("q", bank=0)], list(operands.values())
        with code.block(code.entry(Command.CHECK), "test") as b:
            for variable, operand in zip(variables, operands, strict=True):
                b[variable] = b.operand(operand)
        for label in ("one", "two"):
            with code.block(label, "test") as b:
                pool = list(zip((b[v] for v in variables), values, strict=True))
                for _ in range(12):
                    pool.append(random_formula(rng, field, b, pool))
                (b[variables[0]], b[variables[1]]), values = zip(*pool[-2:], strict=True)
        with code.block("end", "test") as b:
            b.result(*(b[variable] for variable in variables))
            b.go(Flow.DONE)
        assert Simulator(compile_code(code)).run(Command.CHECK, operands).point == values, seed


def leaky_ladder(leak):
    code, total = new_code(), Variable("total")
    entry = code.entry(Command.LADDER)
    with code.block(entry, "test", opens=Terms.OPEN_BITS) as b:
        b[total] = 0
    with code.block("loop", "test", loop=True, fixed_time=leak != "buckets") as b:
        b[total] = b[total] + b.value(1).when(NEGATIVE)
    with code.block("decide", "test") as b:
        b.test(isa.Test.ZERO, b[total] ** 2 if leak == "flag" else b.value(1))
        b.go(Flow.IF_EMPTY_TERM if leak == "term" else Flow.IF_FLAG, WIPE)
    with code.block("end", "test") as b:
        b.go(Flow.JUMP, WIPE)
    return code


@pytest.mark.parametrize(
    ("leak", "message"),
    [
        ("flag", "decide branches on a secret"),
        ("term", "decide branches on a term"),
        ("buckets", "loop waits when two terms share a bucket"),
    ],
)
def test_a_secret_may_not_reach_a_branch(leak, message):
    with pytest.raises(CompileError, match=message):
        compile_code(leaky_ladder(leak))


def test_a_constant_time_program_may_branch_on_what_is_public():
    assert Command.LADDER in compile_code(leaky_ladder(None)).entries


def test_the_kleinian_program_cannot_pass_as_constant_time():
    code = write_programs(Machine(make_build("toy11", "fast", {"recoder": "window"})))
    code.constant_time.add(Command.KLEINIAN)
    with pytest.raises(CompileError, match="number depends on the scalar"):
        compile_code(code)


def test_a_program_must_fetch_what_the_table_of_commands_lists():
    code = write_programs(Machine(make_build("toy11", "fast")))
    code.entries[Command.CHECK] = code.entries[Command.ADD]
    with pytest.raises(CompileError, match="CHECK disagree on QX, QY"):
        check_interface(code, Command.CHECK)
    del code.entries[Command.ADD]
    with pytest.raises(CompileError, match="add has no program"):
        check_interface(code, Command.ADD)


def reads_unset(b):
    b.result(b[Variable("p")], b.value(1))


def jumps_nowhere(b):
    b.go(Flow.JUMP, "nowhere")


def uses_a_stale_flag(b):
    x = b.operand(Operand.PX)
    first, second = b.test(isa.Test.ZERO, x), b.test(isa.Test.TRACE, x)
    b.result(x.when(first), x.when(second))


def needs_many_registers(b):
    powers = [b.operand(Operand.PX)]
    for _ in range(40):
        powers.append(powers[-1] ** 2)
    b.result(sum(reversed(powers)), powers[0])


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (reads_unset, "reads p before anything sets it"),
        (jumps_nowhere, "nowhere, which does not exist"),
        (uses_a_stale_flag, "uses a condition after the next test"),
        (needs_many_registers, "needs more registers"),
        (lambda b: b.operand(Operand.PX) ** 3, "not a power of two"),
    ],
)
def test_a_faulty_program_is_refused_by_name(write, message):
    code = new_code()
    with pytest.raises(CompileError, match=message):
        with code.block(code.entry(Command.CHECK), "test") as b:
            b.go(Flow.DONE)
            write(b)
        compile_code(code)


def cut_pauses(word):
    word.pause = 0


def drop_wipes(word):
    if word.writes[0].data is Data.ZERO:
        word.writes[0].data = Data.NONE


def misroute_operands(word):
    if word.reads[2].source is Source.OPERAND:
        word.reads[2:] = word.reads[:1:-1]


def forget_products(word):
    word.multiply = False


@pytest.mark.parametrize(
    ("profile", "spoil", "message"),
    [
        ("small", cut_pauses, "under way|busy|while it is written"),
        ("fast", drop_wipes, "not wiped"),
        ("fast", misroute_operands, "port 3 is not wired"),
        ("fast", forget_products, "undefined value"),
    ],
)
def test_the_simulator_rejects_hazards(profile, spoil, message):
    rom = copy.copy(compile_build(make_build("toy11", profile)))
    rom.words = copy.deepcopy(rom.words)
    for word in rom.words:
        spoil(word)
    with pytest.raises(HazardError, match=message):
        Simulator(rom).run(*make_request(Command.LADDER, [5], rom.machine.curve.generator))


@pytest.mark.parametrize(
    ("curve", "profile", "overrides", "message"),
    [
        ("K-163", "quick", {}, "unknown profile 'quick'"),
        ("K-163", "fast", {"colour": 1}, "unknown parameter 'colour'"),
        ("K-163", "fast", {"digit": 0}, "digit = 0 is outside"),
        ("K-163", "fast", {"digit": "wide"}, "digit must be a whole number"),
        ("K-163", "fast", {"width": 10**12}, "width = 1000000000000 is outside"),
        ("K-163", "fast", {"max_b": 5}, "max_b must be 7"),
        ("K-163", "fast", {"recoder": "comb"}, "recoder must be one of"),
        ("K-163", "paper", {"max_b": 8}, "max_b = 8 is outside"),
        ("B-163", "paper", {}, "recoder = block needs a Koblitz curve"),
        ("K-163", "fast", {"recoder": "odd"}, "recoder = odd needs a random curve"),
        ("K-163", "dual", {"digit": 82}, "multipliers = 2 needs a product in each cycle"),
        ("K-163", "dual", {"recoder": "window"}, "multipliers = 2 needs recoder = fixed"),
        ("P-256", "fast", {}, "unknown curve"),
    ],
)
def test_impossible_parameters_are_named(curve, profile, overrides, message):
    with pytest.raises(ValueError, match=message):
        make_build(curve, profile, overrides)


@pytest.mark.parametrize("profile", FAP_PROFILES)
def test_the_listing_shows_every_label_and_product(profile):
    rom = compile_build(make_build("toy11", profile))
    text = listing(rom)
    assert all(f"\n{label}:\n" in text for label in rom.labels)
    assert text.count("mul ") - text.count("double_mul ") == sum(w.multiply for w in rom.words)


def test_the_account_covers_every_cycle_and_product():
    build = make_build("toy11", "fast")
    account = take_account(compile_build(build), Command.LADDER, 1)
    assert account.cycles.total() == len(account.sample)
    assert account.products["ladder"] >= 5 * build.scalar_bits
    assert as_svg(account).count('opacity="1"') == account.products.total()
    assert all(phase in as_text(account) for phase in account.cycles)


def test_the_manual_has_the_instruction_set():
    assert instruction_table() in (ROOT / "docs/design/microcode.md").read_text()
