// One engine of the `stream` profile. Its ports are those of kln_stream_pkg, a few cycles late.
//
// A request moves through a ring of places: written, converted, gathered into a round, run,
// read and wiped. Each part counts the places that it has passed on, and follows the part before.
module kln_stream_engine
  import kln_stream_pkg::*;
  import kln_turn_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  to_engines_t   front_i,  // `cancel` comes with a reset too
    output from_engines_t front_o
);
  to_engines_t order_q;
  logic reset_q;

  always_ff @(posedge clk_i) begin
    reset_q <= rst_i;
    order_q <= front_i;
    if (!front_i.write.valid) order_q.write.word <= '0;
  end

  // A flush lasts until the sequencer has wiped the registers. By then nothing is left in the
  // pipeline, which therefore needs no reset.
  logic flushing, running, converter_wiping, rom_empty;
  place_count_t committed, converted;
  wipe_t wipe;
  logic empty, room, storing_term, start;
  outcome_t outcome, ending;
  logic [31:0] operand_word, result_word;
  operand_address_t operand_address;
  result_write_t result_write;
  round_t round;
  issued_t issued;
  owner_t asking;
  step_t [1:0] steps;

  kln_stream_places u_places (
      .clk_i,
      .flushing_i       (flushing),
      .write_i          (order_q.write),
      .commit_i         (order_q.commit.valid),
      .committed_o      (committed),
      .room_o           (room),
      .operand_address_i(operand_address),
      .operand_word_o   (operand_word),
      .result_i         (result_write),
      .ending_i         (ending),
      .outcome_o        (outcome),
      .read_i           (order_q.read),
      .result_word_o    (result_word),
      .pop_i            (order_q.pop),
      .storing_term_i   (storing_term),
      .wipe_o           (wipe),
      .empty_o          (empty)
  );

  kln_stream_scalars u_scalars (
      .clk_i,
      .rst_i      (reset_q),
      .conv_clk_i,
      .flush_i    (order_q.cancel),
      .flushing_i (flushing),
      .wiping_o   (converter_wiping),
      .write_i    (order_q.write),
      .commit_i   (order_q.commit),
      .committed_i(committed),
      .converted_o(converted),
      .storing_o  (storing_term),
      .wipe_i     (wipe),
      .asking_i   (asking),
      .steps_o    (steps)
  );

  kln_stream_gatherer u_gatherer (
      .clk_i,
      .flushing_i (flushing),
      .commit_i   (order_q.commit),
      .committed_i(committed),
      .converted_i(converted),
      .running_i  (running),
      .start_o    (start),
      .round_o    (round)
  );

  kln_stream_sequencer u_sequencer (
      .clk_i,
      .flush_i    (order_q.cancel),
      .flushing_o (flushing),
      .start_i    (start),
      .round_i    (round),
      .running_o  (running),
      .issued_o   (issued),
      .rom_empty_o(rom_empty)
  );

  kln_stream_processor u_processor (
      .clk_i,
      .flushing_i       (flushing),
      .issued_i         (issued),
      .asking_o         (asking),
      .steps_i          (steps),
      .operand_address_o(operand_address),
      .operand_word_i   (operand_word),
      .result_o         (result_write),
      .ending_o         (ending)
  );

  always_ff @(posedge clk_i) begin
    front_o <= '{
        idle: rom_empty || (empty && !running && !converter_wiping),
        room: room && !rom_empty,
        rom_empty: rom_empty,
        outcome: outcome,
        word: result_word
    };
  end
endmodule
