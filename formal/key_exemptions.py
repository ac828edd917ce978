"""The registers that the proofs of the key unit leave out, in the manner of exemptions.py."""

from kleinian_builder.packages.layout_package import has_wide_stores
from kleinian_model.profiles import Build

from .exemptions import _in

_WIDE, _SERIAL = "gen_wide.u_store", "gen_serial.u_store"
# A ROM has no secret, but an induction step would start each copy with other contents.
_CONSTANTS = ["u_mover.u_constants.word_o", *_in("u_hash", "u_constants.word_o constant_q")]
_MEMORY = "u_ram.words u_ram.read_data_o"


def secret(build: Build) -> list[str]:
    """Below kln_key_unit: what a key, a nonce, a point or entropy reaches."""
    words = "stored_q taken_q other_q a_q b_q previous_q carry_q word_o negative_o zero_o nonzero_q"
    hash_words = "a_q b_q c_q d_q e_q f_q g_q h_q w_q oldest_q word_q with_constant_q"
    hash_words += " ahead_q ahead_with_d_q t1_q"
    plans = "gen_systolic.plans_q" if has_wide_stores(build) else "gen_circling.plan_q"
    carries = f"{plans.partition('.')[0]}.carries_q"
    return [
        *_CONSTANTS,
        "u_exchange.shift_q",
        *_in("u_mover", words),
        *_in("u_mover.gen_work", _MEMORY),
        *_in("u_slots", _MEMORY),
        *_in("u_pool", "words_q offer_q"),
        *_in("u_hash", hash_words),
        *_in("u_modular", "zeta_q limbs_q.f limbs_q.g limbs_q.d limbs_q.e"),
        *_in(f"u_modular.{plans}", "swap add_f add_d subtract_d add_n"),  # all but `valid`
        *_in(f"u_modular.{carries}", "g e"),
        *_in("u_lane.u_lane", _secret_in_the_lane(build)),
        *_in("gen_hardened", "u_seal.residue_q u_seal.seal_q u_checks.given_q") * build.hardened,
    ]


def _secret_in_the_lane(build: Build) -> list[str]:
    paths = ["write_q.data", *_in("u_scalars", f"{_MEMORY} data_q")]
    if has_wide_stores(build):
        store = "gen_operand.u_ram.words operand_o.value operand_o.too_wide element_q chosen_q"
        return paths + _in(_WIDE, store) + _in(f"{_WIDE}.gen_result", _MEMORY)
    store = "u_operands.words u_operands.read_data_o u_results.words u_results.read_data_o"
    return paths + _in(_SERIAL, f"{store} shift_q too_wide_q read_data_o")


def kept(build: Build) -> list[str]:
    """Below kln_key_unit, its lane aside: what need not be zero between two commands."""
    circling = [] if has_wide_stores(build) else _in("u_modular.gen_circling", "n_q turn_q")
    checks = ["gen_hardened.u_checks"] * build.hardened  # with second copies
    directories = [f"{owner}.u_directory" for owner in ("u_slots", *checks)]

    def in_each(scopes: list[str], names: str) -> list[str]:
        return [path for scope in scopes for path in _in(scope, names)]

    return [
        *_CONSTANTS,
        # The proof has claims of its own about these.
        *_in("u_mover.gen_work", _MEMORY),
        *_in("u_slots", _MEMORY),
        *in_each(directories, "banks_q spare_q states_q.uses states_q.locked states_q.origin"),
        *_in("u_pool", "words_q filled_q offer_q offered_q novel_q"),
        # The rest are public, as the proof of secrecy shows, or are set to a constant.
        *in_each(
            directories, "chosen_q bank_q selected_q.uses selected_q.locked selected_q.origin"
        ),
        *in_each(directories, "wiping_q all_banks_q step_q"),
        *_in("u_sequencer", "empty_counts_q u_rom.word_o.op u_rom.word_o.fields"),
        *in_each(checks, "active_q tag_q fault_q"),
        *_in("u_switch.request_q", "valid tag command"),
        *_in("u_mover", "wiping_o put_o put_address_o"),
        *_in("u_modular", "left_q zeta_q"),
        *circling,
        *("active_q", "u_exchange.tag_q", "u_switch.was_keyed_q"),
    ]


def wiped_in_the_lane(build: Build) -> list[str]:
    """Below kln_key_lane. A serial store keeps cycle counts beside its results."""
    paths = _in("u_lane", _secret_in_the_lane(build))
    return [path for path in paths if "u_results" not in path]
