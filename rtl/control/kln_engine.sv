// Runs one request at a time, and converts the scalars of later ones ahead. kln_engine_pkg describes
// its interface, and docs/design/architecture.md its parts.
module kln_engine
  import kln_base_pkg::HasBaseTable;
  import kln_config_pkg::*;
  import kln_engine_pkg::*;
  import kln_fap_pkg::*;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  to_engine_t   queue_i,
    output from_engine_t queue_o,

    // Only a hardened engine has a use for these.
    /* verilator lint_off UNUSEDSIGNAL */
    input logic        entropy_valid_i,
    input logic [31:0] entropy_i
    /* verilator lint_on UNUSEDSIGNAL */
);
  instruction_t instruction;
  issued_t [Stages-1:0] terms;
  window_t [Multipliers-1:0] windows;
  control_t control;
  address_masks_t masks;
  logic [SealBits-1:0] tally;
  logic [Stages-1:0] term_last;
  logic [ScalarBits-1:0] scalar;
  logic [M-1:0] fetched, tap, link, random, base_entry[Multipliers];
  logic flush, running, wiping, terms_wiping, offered, issue, ends, word_ready, request_ready;
  logic term_waiting, last_bit, more_rows, late, flag, refused, out_of_range, rom_empty;
  logic check_failed, control_parity, terms_fault;

  assign flush = rst_i || queue_i.cancel;
  assign issue = offered && !flush;
  assign ends  = issue && instruction.flow == FlowDone;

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
  order_t order, order_q;

  assign order = '{
          test: instruction.test,
          verdict: instruction.verdict,
          transfer: instruction.transfer,
          slot: instruction.slot,
          counter: instruction.counter
      };
  always_ff @(posedge clk_i) order_q <= issue ? order : '0;

  // ---- The life of a request

  logic clear_q;  // erases what a request has left outside the register file
  logic accepting_q;  // after a flush, low until the register file and the converter are clean
  logic done_q, start;
  tag_t tag_q;

  assign request_ready = accepting_q && !running;
  assign start = queue_i.request.valid && request_ready;

  always_ff @(posedge clk_i) begin
    if (flush) begin
      clear_q <= 1'b1;
      {accepting_q, done_q, tag_q} <= '0;
    end else begin
      clear_q <= ends;
      done_q  <= ends && !wiping;
      if (!wiping && !terms_wiping) accepting_q <= 1'b1;
      if (start) tag_q <= queue_i.request.tag;
    end
  end

  fetch_t   fetch;
  element_t element;
  result_t outcome, result;

  assign queue_o = '{
          idle: request_ready && !clear_q && !terms_wiping || rom_empty,
          rom_empty: rom_empty,
          scalar_ready: accepting_q && word_ready,
          request_ready: request_ready,
          fetch: fetch,
          element: element,
          result: result
      };

  // ---- The parts

  kln_sequencer u_sequencer (
      .clk_i,
      .flush_i      (flush),
      .start_i      (start),
      .command_i    (queue_i.request.command),
      .running_o    (running),
      .wiping_o     (wiping),
      .rom_empty_o  (rom_empty),
      .term_ready_i (term_waiting),
      .term_last_i  (term_last),
      .term_valid_i (terms[0].valid),
      .more_rows_i  (more_rows),
      .flag_i       (flag),
      .late_i       (late),
      .instruction_o(instruction),
      .issue_o      (offered)
  );

  kln_scalar_path u_scalars (
      .clk_i,
      .rst_i,
      .conv_clk_i,
      .flush_i      (flush),
      .clear_i      (clear_q),
      .wiping_o     (terms_wiping),
      .word_valid_i (queue_i.scalar.valid && accepting_q),
      .word_ready_o (word_ready),
      .word_i       (queue_i.scalar.word),
      .mode_i       (queue_i.scalar.mode),
      .issue_i      (offered),
      .instruction_i(instruction),
      .refused_i    (refused),
      .waiting_o    (term_waiting),
      .stages_o     (terms),
      .last_bit_o   (last_bit),
      .more_rows_o  (more_rows),
      .windows_o    (windows),
      .late_o       (late),
      .scalar_o     (scalar),
      .start_i      (start),
      .command_i    (queue_i.request.command),
      .tally_o      (tally),
      .fault_o      (terms_fault)
  );

  if (HasBaseTable) begin : gen_base
    for (genvar i = 0; i < Multipliers; i++) begin : gen_share
      kln_base_table #(
          .Share(i)
      ) u_table (
          .clk_i,
          .lookup_i(issue && instruction.lookup == TableBase),
          .step_i  (instruction.step),
          .column_i(instruction.column),
          .scalar_i(scalar),
          .entry_o (base_entry[i])
      );
    end
  end else begin : gen_no_base
    logic unused_scalar;
    assign unused_scalar = ^scalar;
    assign base_entry = '{default: '0};
  end

  kln_decoder u_decoder (
      .instruction_i(instruction),
      .terms_i      (terms),
      .window_i     (windows[0]),
      .masks_i      (masks),
      .flag_i       (flag),
      .last_bit_i   (last_bit),
      .control_o    (control)
  );

  /* verilator lint_off PINCONNECTEMPTY */
  kln_fap u_fap (
      .clk_i,
      .clear_i     (clear_q),
      .issue_i     (issue),
      .control_i   (control),
      .base_entry_i(base_entry[0] | random),
      .link_i      (link),
      .link_o      (),
      .operand_i   (fetched),
      .tap_o       (tap),
      .parity_o    (control_parity)
  );

  // A second FAP obeys the same words with other windows. Only its link leads out of it.
  if (Multipliers > 1) begin : gen_second
    control_t second_control;

    kln_decoder #(
        .Second(1'b1)
    ) u_decoder (
        .instruction_i(instruction),
        .terms_i(terms),
        .window_i(windows[1]),
        .masks_i(masks),
        .flag_i(flag),
        .last_bit_i(last_bit),
        .control_o(second_control)
    );

    kln_fap u_fap (
        .clk_i,
        .clear_i(clear_q),
        .issue_i(issue),
        .control_i(second_control),
        .base_entry_i(base_entry[1]),
        .link_i('0),
        .link_o(link),
        .operand_i(fetched),
        .tap_o(),
        .parity_o()
    );
  end else begin : gen_alone
    assign link = '0;
  end
  /* verilator lint_on PINCONNECTEMPTY */

  kln_outcome u_outcome (
      .clk_i,
      .clear_i       (clear_q),
      .value_i       (tap),
      .test_i        (order_q.test),
      .verdict_i     (order_q.verdict),
      .out_of_range_i(out_of_range),
      .counter_i     (order_q.counter),
      .done_i        (done_q),
      .tag_i         (tag_q),
      .flag_o        (flag),
      .refused_o     (check_failed),
      .result_o      (outcome)
  );

  if (Hardened) begin : gen_hardened
    logic unseeded, masks_fault, withheld;
    assign refused = check_failed || withheld;

    kln_masks u_masks (
        .clk_i,
        .rst_i,
        .clear_i    (clear_q),
        .entropy_valid_i,
        .entropy_i,
        .verdict_i  (order_q.verdict),
        .value_i    (tap),
        .flag_i     (flag),
        .lookup_i   (issue && instruction.lookup == TableRandom),
        .element_o  (random),
        .addresses_o(masks),
        .unseeded_o (unseeded),
        .fault_o    (masks_fault)
    );

    kln_engine_checks u_checks (
        .clk_i,
        .flush_i       (flush),
        .clear_i       (clear_q),
        .start_i       (start),
        .command_i     (queue_i.request.command),
        .term_ready_i  (term_waiting),
        .term_last_i   (term_last),
        .term_valid_i  (terms[0].valid),
        .late_i        (late),
        .issue_i       (offered),
        .instruction_i (instruction),
        .next_parity_i (issue && ^{control, order}),
        .held_parity_i (control_parity ^ ^order_q),
        .value_i       (tap),
        .test_i        (order_q.test),
        .verdict_i     (order_q.verdict),
        .transfer_i    (order_q.transfer),
        .out_of_range_i(out_of_range),
        .flag_i        (flag),
        .result_i      (outcome),
        .tally_i       (tally),
        .unseeded_i    (unseeded),
        .fault_i       (terms_fault || masks_fault),
        .refused_o     (withheld),
        .result_o      (result)
    );
  end else begin : gen_plain
    logic unused_checks;
    assign unused_checks = ^{tally, terms_fault, control_parity};
    assign {refused, result, random, masks} = {check_failed, outcome, M'(0), address_masks_t'(0)};
  end

  kln_transfer u_transfer (
      .clk_i,
      .clear_i       (clear_q),
      .tag_i         (tag_q),
      .transfer_i    (order_q.transfer),
      .slot_i        (order_q.slot),
      .tap_i         (tap),
      .fetched_o     (fetched),
      .out_of_range_o(out_of_range),
      .fetch_o       (fetch),
      .operand_i     (queue_i.operand),
      .element_o     (element)
  );

`ifdef KLN_CONTRACTS
  // The bit feeder keeps no copy of a word, but reads it here bit by bit.
  scalar_t untaken_q;

  always_ff @(posedge clk_i) begin
    untaken_q <= flush || queue_o.scalar_ready ? '0 : queue_i.scalar;
    if (!flush) begin
      if (untaken_q.valid) ScalarStaysUntilTaken : assert (queue_i.scalar == untaken_q);
      if (start) StartOnlyAKnownCommand : assert (Entries[queue_i.request.command] != WipeEntry);
    end
  end
`endif
endmodule
