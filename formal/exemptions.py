"""The registers that a proof leaves out of its claim about all registers.

Each is named by its whole path, without indices, and each path has to exist in the build at hand.
So a new register falls under the claim until someone lists it here, and so does a renamed one.
"""

from kleinian_builder.packages.layout_package import has_wide_stores
from kleinian_model.commands import Command
from kleinian_model.profiles import Build

_QUEUE = "u_core.u_queue"
_LANE = f"{_QUEUE}.gen_lane.u_lane"
_WIDE, _SERIAL = f"{_LANE}.gen_wide.u_store", f"{_LANE}.gen_serial.u_store"
_ENGINE = "u_core.gen_engine.u_engine"
_BASE = "gen_base.gen_share.u_table"
_ROWS = "u_scalars.gen_converter.gen_rows.u_rows"
_WINDOWS = "u_scalars.gen_converter.gen_windows.u_windows"
_HALF = "gen_table.u_table.gen_half"
_WINDOW, _FIXED, _BLOCK = (f"gen_{name}.u_recoder" for name in ("window", "fixed", "block"))
_CHECKS, _MASKS = "gen_hardened.u_checks", "gen_hardened.u_masks"
_TALLY = "u_scalars.gen_hardened.u_tally"
_GENERATOR = "u_generator.s gathered_q words_q last_byte_q"
_TERM = "empty negative b a"  # all but `last`
_FIXED_WINDOW = "valid negative entry"
_SHARE = "minus_x plus_y quotient_x quotient_y"


def _in(scope: str, names: str | list[str]) -> list[str]:
    return [f"{scope}.{name}" for name in (names.split() if isinstance(names, str) else names)]


def faps(build: Build) -> list[str]:
    """Below kln_engine."""
    return ["u_fap", "gen_second.u_fap"][: build.parameters.multipliers]


def _in_each_fap(build: Build, names: list[str]) -> list[str]:
    return [path for fap in faps(build) for path in _in(fap, names)]


# ---- What may differ between two copies of the design. Everything else is proved to agree.


def secret_on_the_way_in(build: Build) -> list[str]:
    """Below kln_top: what a scalar or BLIND reaches on its way to the engine."""
    paths = [
        "u_port.wdata_q",
        "u_core.u_registers.access_q.data",
        *_in(f"{_QUEUE}.u_request_port", "data_q flaw_q"),
        f"{_LANE}.write_q.data",
        *_in(f"{_LANE}.u_scalars", "u_ram.words u_ram.read_data_o data_q"),
    ]
    if has_wide_stores(build):
        return paths + _in(_WIDE, "gen_operand.u_ram.words operand_o.value operand_o.too_wide")
    return paths + _in(_SERIAL, "u_operands.words u_operands.read_data_o shift_q too_wide_q")


def secret_in_the_core(build: Build) -> list[str]:
    """Below kln_top: what a scalar, a point or BLIND reaches, the converter aside."""
    # The result, the outcome, and what decides whether the result may be read and is kept.
    paths = [
        *_in("u_core.u_registers", "answer_o.data error_o"),
        *_in(f"{_LANE}.u_ring", "error_q kind_q good_o"),
    ]
    if has_wide_stores(build):
        paths += _in(_WIDE, "element_q writing_q choice_q chosen_q")
        paths += _in(f"{_WIDE}.gen_result.u_ram", "words read_data_o")
    else:
        paths += _in(_SERIAL, "u_results.words u_results.read_data_o reading_q read_data_o")
    if build.hardened:
        paths += _in("u_core.gen_hardened.u_seals", "elements_q seals_q")
    return secret_on_the_way_in(build) + paths + _in(_ENGINE, _secret_in_the_engine(build))


def alike_at_power_up(build: Build) -> list[str]:
    """Of those, the ones that steer the cycle of the reset itself. No secret is in them yet."""
    return [
        *_in(f"{_QUEUE}.u_request_port", "data_q flaw_q"),
        "u_core.u_registers.access_q.data",
        *_in(_ENGINE, [*_in_each_outcome(build, "flag_o"), *_secret_in_the_term_issue(build)]),
    ]


def _secret_in_the_engine(build: Build) -> list[str]:
    paths = [
        *_in_each_outcome(build, "flag_o range_q off_curve_q subgroup_q fault_q infinity_q"),
        *_in_each_outcome(build, "u_tester.any_q u_tester.parity_q"),
        "u_scalars.u_feeder.previous_q",
        *_secret_in_the_term_issue(build),
        *_in_each_fap(build, _secret_in_the_datapath(build)),
    ]
    if build.table_first:
        paths += _in(f"{_WINDOWS}.windows_q", _FIXED_WINDOW)
    if build.base_windows or build.has_digits:
        paths.append("u_scalars.gen_register.u_register.gen_word.word_q")
    if build.base_windows:
        paths += _base_rom_outputs(build)
        paths += _in(_BASE, "digit_q.negative digit_q.entry wanted_q.u wanted_q.x kept_q entry_o")
    if Command.ROWS in build.commands:
        paths += _in(f"{_ROWS}.gen_row", "count_q u_ram.words u_ram.fetched_q")
        paths += _in(f"{_ROWS}.out_term_o", f"last {_TERM}")
    if build.normal_basis:
        paths += _in("u_transfer.gen_converted.u_converter", "bits_q add_q u_rom.word_o value_o")
    if build.hardened:
        paths += _in(_CHECKS, "fault_q parity_q passed_q sealed_q stored_q")
        paths += _in(_MASKS, f"{_GENERATOR} parity_q unseeded_o addresses_o.bank")
        paths += [*_in(f"{_MASKS}.addresses_o.row", _FIXED_WINDOW), f"{_TALLY}.tally_o"]
    if build.hardened and build.table_first:
        paths += _in(_WINDOWS, "gen_hardened.parity_q fault_o")
        paths += _in(f"{_TALLY}.gen_windows", "addend_q u_rom.word_o")
        paths += _in(f"{_TALLY}.gen_windows.window_q", _FIXED_WINDOW)
    return paths


def _in_each_outcome(build: Build, names: str) -> list[str]:
    """A hardened engine has a second copy."""
    return _in("u_outcome", names) + _in(f"{_CHECKS}.u_outcome", names) * build.hardened


def _base_rom_outputs(build: Build) -> list[str]:
    """Each is loaded in every cycle, from an address that is zero between lookups."""
    roms = ["gen_first", "gen_second"][: len(build.base_windows)]
    return [f"{_BASE}.{rom}.u_rom.word_o" for rom in roms]


def _secret_in_the_term_issue(build: Build) -> list[str]:
    names = ["position_q", "last_bit_o", *_in("head_q", _TERM)]
    names += _in("stages_o", "valid negative b gap")
    second = _in("u_scalars.gen_hardened.u_issue", names) * build.hardened
    return _in("u_scalars.u_issue", names) + second


def _secret_in_the_datapath(build: Build) -> list[str]:
    stride = "gen_rotator.step_q" if build.normal_basis else "gen_squarers.whole_stride_q"
    paths = [
        *_in("control_q", "ports.select ports.address banks.enable banks.address frobenius.amount"),
        *_in("gen_frobenius.u_unit", ["value_o", "remaining_q", "busy_q", stride]),
        *_register_file(build),
        *_in("u_multiplier", _values_in_the_multiplier(build)),
    ]
    if build.parameters.datapath == "parallel":
        paths += _in("gen_parallel", "a_q b_q accumulator_q")
    if build.parameters.multipliers > 1:
        paths.append("link_o")
    if build.table_first or build.base_windows or build.hardened:
        paths.append("entry")
    if build.table_first or build.hardened:
        paths += _in("control_q.lookup.window", _FIXED_WINDOW)
    if build.table_first:
        paths += _in(_HALF, "write_q data_q unwanted_q value_q")
        paths += _in(f"{_HALF}.address_q", "spare row second")
        paths += _in("gen_table.u_dense", "gen_slice.u_slice.sums_q image_o")
    return paths


def _register_file(build: Build) -> list[str]:
    """With the table of points. A block RAM's output is loaded in every cycle."""
    if build.parameters.datapath == "parallel":
        table = _in(f"{_HALF}.u_ram", "words read_data_o") if build.table_first else []
        return ["gen_bank.u_bank.gen_distributed.u_ram.words", *table]
    return _in("gen_bank.u_bank.gen_block.u_ram", "words read_data_o")


def _values_in_the_multiplier(build: Build) -> list[str]:
    if build.normal_basis:
        return _in("gen_massey_omura.u_multiplier", "a_q b_q groups_q product_q")
    if build.parameters.multiplier == "digit_serial":
        return _in("gen_serial.u_multiplier", "a_q b_q product_o")
    down = ".gen_split.u_parts"  # the proofs' toy curve has three levels
    names = ["a_q", "b_q", "product_o", f"u_array{down}.product_o"]
    names += _in(f"u_array{down * 3}.gen_operands", "a_q b_q")
    return _in("gen_karatsuba.u_multiplier", names)


def secret_in_the_converter(build: Build) -> list[str]:
    """Below kln_converter with fixed windows, or in regular mode: what a scalar reaches."""
    reducer = ["word_q", "choice_q", "quotient_x_q", "quotient_y_q", "u_rom.word_o"]
    reducer += _in("shares_q", _SHARE)
    if build.parameters.recoder == "fixed":
        reducer += ["minus_x_o", "plus_y_o", *["gen_offset.offsets_q", "offset_o"] * build.hardened]
        recoder = _in(_FIXED, "history_q u_rom.word_o")
        recoder += _in(f"{_FIXED}.transition_q", "present negative entry carry")
    else:
        names = "zeros_q any_digit_q digit_q.negative digit_q.b hit_q may_stop_q was_stopped_q"
        names += " a_q index_q carry_o next_carry_q u_x_fits.uniform_q u_y_fits.uniform_q"
        recoder = _in(_WINDOW, names) + _in(f"{_WINDOW}.term_q", _TERM)
        recoder += _in(f"{_WINDOW}.u_tail", "u_rom.word_o slots_q base_q")
    expander = [
        *_in("u_reducer", reducer),
        *_in("u_remainder", "x_o y_o"),
        *recoder,
        *_in("term_o", _TERM),
    ]
    buffer = _in("u_buffer", "u_ram.words u_ram.fetched_q entry_o")
    return ["u_words.held_q", *_in("u_expander", expander), *buffer]


# ---- What need not be zero when there is no work. Everything else is proved to be.


def kept_by_the_engine(build: Build) -> list[str]:
    """Below kln_engine, the converter and the instruction words aside."""
    paths = [
        *("accepting_q", "tag_q", "u_scalars.from_bits_q"),
        *_in_each_fap(build, ["multiplier_clear_q"]),
        "u_transfer.coordinate_q",
        *_in("u_sequencer", "pc_q link_q pause_q"),
        # The sequencer's proof shows that these are back at their first values.
        *_in("u_scalars.u_feeder", "index_q"),
        *_in_each_fap(build, _register_file(build)),
        *_base_rom_outputs(build),
    ]
    if build.table_first:
        paths += _in_each_fap(build, [f"{_HALF}.unwanted_q"])
    if build.hardened:
        paths += _in(_MASKS, _GENERATOR)  # it runs on until a reset, and holds nothing of a scalar
    if Command.ROWS in build.commands:
        paths.append("u_scalars.gen_converter.gen_rows.from_rows_q")
        paths += _in(_ROWS, "state_q out_term_o.last out_term_o.empty")
    if build.normal_basis:
        # The converter steps through a ROM, whatever the value.
        paths += _in(
            "u_transfer.gen_converted", "index_q u_converter.address_q u_converter.u_rom.word_o"
        )
    return paths


def kept_by_the_expander(build: Build) -> list[str]:
    """Below kln_expander. Each of these comes to rest at a constant."""
    paths = ["restart_q", *_in("u_reducer", "row_q address_q scanning_q")]
    if build.parameters.recoder == "fixed":
        return paths
    if build.parameters.recoder == "block":
        return [*paths, f"{_BLOCK}.u_table.u_rom.word_o"]
    return paths + _in(
        _WINDOW, "u_tail.u_rom.word_o term_q.empty u_x_fits.uniform_q u_y_fits.uniform_q"
    )
