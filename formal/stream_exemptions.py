"""What a packet's numbers reach, below kln_stream_top. Every other register is proved to agree.

The rules are those of exemptions.py. Whether a number is too wide counts as a secret here.
"""

from .exemptions import _in

_QUEUE = "u_core.u_queue"
_ENGINES = "u_core.u_engines"
_STEP = "adds negative entry gap"
_RAM = "words read_data_o"
_ANSWER = "word outcome.error outcome.infinity"
_DOWN = ".gen_split.u_parts"  # the toy curve's multiplier has three levels

_MULTIPLIER = [
    *("a_q", "b_q", "product_o", "gen_delayed.partial_q"),
    *_in(f"u_array{_DOWN}", "product_o gen_operands.a_q gen_operands.b_q"),
    *_in(f"u_array{_DOWN * 3}", "product_o gen_operands.a_q gen_operands.b_q"),
]
_PROCESSOR = [
    *("acts_q", "b_adds_q", "b_q", "fetches_q", "flag_q", "squarers_q", "squarings_q"),
    "stages_q.owner.active",
    *_in("step_q", _STEP),
    *_in("steps_q", _STEP),
    *_in("u_datapath", "before_q sum_o written_q gen_squarer.value_q"),
    *_in("u_datapath.gen_port", ["factor_q", "read_q", *_in("u_registers", _RAM)]),
    *_in("u_datapath.u_multiplier.gen_karatsuba.u_multiplier", _MULTIPLIER),
    *_in("u_transfer", "arriving_q leaving_q"),
    *_in("u_verdicts", "nonzero_q trace_q low_bit_q holds_q active_q u_found.words"),
    *_in("u_verdicts.found_q", "off_curve subgroup fault infinity flag"),
    *_in("u_verdicts.ending_o", "error infinity"),
]
_ENGINE = [
    *_in("order_q", "write.word commit.refused"),
    *_in("front_o", _ANSWER),
    *_in("u_gatherer", "request_q.refused round_o.active"),
    *_in("u_sequencer", "active_q fetching_q.active fetched_q.active issued_o.owner.active"),
    *_in("u_places", [*_in("u_operands", _RAM), *_in("u_results", _RAM), "u_outcomes.words"]),
    *_in("u_scalars", ["word_q", "last_a_q", *_in("step_q", _STEP)]),
    *_in("u_scalars", [*_in("u_words", _RAM), *_in("u_steps", _RAM)]),
    *_in("u_processor", _PROCESSOR),
]

SECRET = [
    *_in(f"{_QUEUE}.u_window", ["fetched_o", *_in("u_ram", _RAM)]),
    *_in(f"{_QUEUE}.u_receiver", "streamed_q write_o.word wide_q too_wide_q commit_o.refused"),
    *_in(_ENGINES, ["sent_q.write.word", "sent_q.commit.refused", "reads_q"]),
    *_in(f"{_ENGINES}.front_o", _ANSWER),
    *_in(f"{_ENGINES}.gen_engine.u_engine", _ENGINE),
    *_in(f"{_QUEUE}.u_reader", "error_q infinity_q finite_q oldest_o.error oldest_o.kind"),
    *_in(f"{_QUEUE}.u_reader", "source_q.element constant_q word_q packet_o.data read_data_o"),
    f"{_QUEUE}.u_sender.stream_o.data",
    *_in("u_core.u_registers", "answer_o.data error_o"),
    # kln_stream_timing_proof compares the public parts of these.
    f"{_QUEUE}.u_receiver.word_q",
    f"{_QUEUE}.u_sender.u_ram.words",
    *_in(_ENGINES, "received_q gen_engine.u_engine.u_gatherer.u_requests.words"),
]
