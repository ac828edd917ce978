// The core without queue or bus: it runs one request at a time, and converts scalars ahead.
// docs/architecture.md describes it. Every port belongs to clk_i.
module kln_engine
  import kln_config_pkg::*;
  import kln_fap_pkg::*;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  logic abort_i,  // drop the request and every scalar taken so far; no done_o follows
    output logic idle_o,   // nothing runs, and everything is wiped

    // Scalars in the order of their requests, most significant word first, ahead of the start.
    input  logic        scalar_valid_i,
    output logic        scalar_ready_o,
    input  logic [31:0] scalar_word_i,
    input  logic [ 1:0] scalar_mode_i,

    input  logic       start_valid_i,
    output logic       start_ready_o,
    input  logic [3:0] start_command_i,

    // An operand comes OperandLatency cycles after its read.
    output logic         operand_read_o,
    output logic [  2:0] operand_index_o,
    input  logic [M-1:0] operand_i,
    input  logic         operand_wide_i,   // it has more than M bits

    // A result stands only if done_o then comes with neither an error nor infinity.
    output logic         result_write_o,
    output logic         result_index_o,
    output logic [M-1:0] result_o,

    output logic        done_o,
    output logic [ 3:0] error_o,
    output logic        infinity_o,
    output logic [31:0] engine_cycles_o
);
  instruction_t instruction;
  issued_t [Stages-1:0] terms;
  control_t control;
  logic [Stages-1:0] term_last;
  logic [M-1:0] fetched, tap;
  logic flush, running, wiping, terms_wiping, offered, issue, word_ready;
  logic term_waiting, last_bit, more_rows, flag, refused, out_of_range;
  error_e error;

  assign flush   = rst_i || abort_i;
  assign issue   = offered && !flush;
  assign error_o = error;
  for (genvar i = 0; i < Stages; i++) begin : gen_last
    assign term_last[i] = terms[i].last;
  end

  // The parts of an instruction that are not the datapath's, delayed as its controls are.
  typedef struct packed {
    test_e test;
    verdict_e verdict;
    transfer_e transfer;
    logic [2:0] slot;
    counter_e counter;
  } order_t;
  order_t order_q;

  logic clear_q, accepting_q;
  always_ff @(posedge clk_i) begin
    order_q <= '0;
    if (issue) begin
      order_q <= '{
          test: instruction.test,
          verdict: instruction.verdict,
          transfer: instruction.transfer,
          slot: instruction.slot,
          counter: instruction.counter
      };
    end
    done_o <= issue && instruction.flow == FlowDone && !wiping;
    clear_q <= flush || issue && instruction.flow == FlowDone;
    // After a flush the next request waits until the converter is clean too.
    accepting_q <= !flush && (accepting_q || !wiping && !terms_wiping);
  end

  assign start_ready_o = accepting_q && !running;
  assign scalar_ready_o = accepting_q && word_ready;
  assign idle_o = start_ready_o && !clear_q && !terms_wiping;

  kln_sequencer u_sequencer (
      .clk_i,
      .flush_i      (flush),
      .start_i      (start_valid_i && start_ready_o),
      .command_i    (start_command_i),
      .running_o    (running),
      .wiping_o     (wiping),
      .term_ready_i (term_waiting),
      .term_last_i  (term_last),
      .term_valid_i (terms[0].valid),
      .more_rows_i  (more_rows),
      .flag_i       (flag),
      .instruction_o(instruction),
      .issue_o      (offered)
  );

  kln_scalar_path u_scalars (
      .clk_i,
      .rst_i,
      .conv_clk_i,
      .flush_i     (flush),
      .clear_i     (clear_q),
      .wiping_o    (terms_wiping),
      .word_valid_i(scalar_valid_i && accepting_q),
      .word_ready_o(word_ready),
      .word_i      (scalar_word_i),
      .mode_i      (scalar_mode_i),
      .order_i     (offered ? instruction.terms : TermsNone),
      .refused_i   (refused),
      .waiting_o   (term_waiting),
      .stages_o    (terms),
      .last_bit_o  (last_bit),
      .more_rows_o (more_rows)
  );

  kln_decoder u_decoder (
      .instruction_i(instruction),
      .terms_i      (terms),
      .flag_i       (flag),
      .last_bit_i   (last_bit),
      .control_o    (control)
  );

  kln_fap u_fap (
      .clk_i,
      .clear_i  (clear_q),
      .issue_i  (issue),
      .control_i(control),
      .operand_i(fetched),
      .tap_o    (tap)
  );

  kln_outcome u_outcome (
      .clk_i,
      .clear_i       (clear_q),
      .value_i       (tap),
      .test_i        (order_q.test),
      .verdict_i     (order_q.verdict),
      .out_of_range_i(out_of_range),
      .counter_i     (order_q.counter),
      .flag_o        (flag),
      .refused_o     (refused),
      .error_o       (error),
      .infinity_o,
      .engine_cycles_o
  );

  kln_transfer u_transfer (
      .clk_i,
      .clear_i       (clear_q),
      .transfer_i    (order_q.transfer),
      .slot_i        (order_q.slot),
      .tap_i         (tap),
      .fetched_o     (fetched),
      .out_of_range_o(out_of_range),
      .operand_read_o,
      .operand_index_o,
      .operand_i,
      .operand_wide_i,
      .result_write_o,
      .result_index_o,
      .result_o
  );
endmodule
