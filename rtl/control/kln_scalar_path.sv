// From a scalar's words to the terms in flight: through the bit feeder, the converter, or the
// converter and the row store, whichever the program opens. Fixed windows go to a store instead,
// and a scalar for the table for G or for the digit feeder to a register.
module kln_scalar_path
  import kln_base_pkg::HasBaseTable;
  import kln_config_pkg::*;
  import kln_converter_pkg::term_t;
  import kln_fap_pkg::*;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    // Without a converter there is nothing in its domain.
    /* verilator lint_off UNUSEDSIGNAL */
    input logic rst_i,
    input logic conv_clk_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  logic flush_i,
    input  logic clear_i,  // after each request, and after a flush
    output logic wiping_o,

    input  logic        word_valid_i,
    output logic        word_ready_o,
    input  logic [31:0] word_i,
    input  logic [ 1:0] mode_i,

    input  logic                           issue_i,
    // Only the fields about scalars matter here.
    /* verilator lint_off UNUSEDSIGNAL */
    input  instruction_t                   instruction_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic                           refused_i,
    output logic                           waiting_o,
    output issued_t      [     Stages-1:0] stages_o,
    output logic                           last_bit_o,
    output logic                           more_rows_o,
    output window_t      [Multipliers-1:0] windows_o,
    output logic                           late_o,
    output logic         [ ScalarBits-1:0] scalar_o,

    // The checks of a hardened engine.
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic                start_i,
    input  logic [         3:0] command_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [SealBits-1:0] tally_o,
    output logic                fault_o
);
  terms_e order;
  assign order = issue_i ? instruction_i.terms : TermsNone;

  logic term_waiting, windows_waiting;
  assign waiting_o = term_waiting || windows_waiting;

  logic opens, opens_register, as_bits, from_bits_q, ready;
  assign opens_register = order inside {TermsOpenBase, TermsOpenDigits};
  assign opens = opens_register || order inside {TermsOpenBits, TermsOpenExpansion, TermsOpenRow};
  assign as_bits = !HasConverter || mode_i == ScalarModeBits;
  always_ff @(posedge clk_i) begin
    if (opens) from_bits_q <= !HasConverter || order inside {TermsOpenBits, TermsOpenBase};
  end

  logic bit_valid, bit_word_ready, expanded_valid, converter_ready;
  term_t bit_term, expanded_term;
  logic gathering, gathered, from_digits;
  assign word_ready_o = as_bits ? bit_word_ready || gathering : converter_ready;

  kln_bit_feeder u_feeder (
      .clk_i,
      .restart_i   (opens || clear_i),
      .word_valid_i(word_valid_i && as_bits),
      .word_ready_o(bit_word_ready),
      .word_i,
      .valid_o     (bit_valid),
      .ready_i     (ready && from_bits_q && !gathering && !from_digits),
      .term_o      (bit_term)
  );

  if (HasBaseTable || HasDigits) begin : gen_register
    kln_scalar_register u_register (
        .clk_i,
        .clear_i     (clear_i || flush_i),
        .open_i      (opens_register),
        .word_valid_i(word_valid_i && as_bits),
        .word_ready_o(gathering),
        .word_i,
        .completes_o (gathered),
        .scalar_o
    );
  end else begin : gen_no_register
    assign {gathering, gathered, scalar_o} = '0;
  end

  logic  digit_valid;
  term_t digit_term;

  if (HasDigits) begin : gen_digits
    always_ff @(posedge clk_i) begin
      if (clear_i || flush_i) from_digits <= 1'b0;
      else if (opens) from_digits <= order == TermsOpenDigits;
    end

    kln_digit_feeder #(
        .Width($clog2(Buckets) + 1)
    ) u_digits (
        .clk_i,
        .clear_i (clear_i || flush_i),
        .start_i (gathered && from_digits),
        .scalar_i(scalar_o),
        .valid_o (digit_valid),
        .ready_i (ready),
        .term_o  (digit_term)
    );
  end else begin : gen_no_digits
    assign {from_digits, digit_valid, digit_term} = '0;
  end

  logic  plain_valid;
  term_t plain_term;

  // A scalar for the table for G makes one term, for which the program can wait.
  always_comb begin
    if (from_digits) {plain_valid, plain_term} = {digit_valid, digit_term};
    else if (gathering) {plain_valid, plain_term} = {gathered, term_t'{last: 1'b1, default: '0}};
    else {plain_valid, plain_term} = {bit_valid, bit_term};
  end

  // The last of a scalar's fixed windows is taken. Its `a` is the offset for the tally.
  /* verilator lint_off UNUSEDSIGNAL */
  logic windows_end, windows_fault;
  term_t last_window;
  /* verilator lint_on UNUSEDSIGNAL */

  if (HasConverter) begin : gen_converter
    logic busy, term_valid, term_ready;
    term_t term;

    kln_converter u_converter (
        .clk_i,
        .rst_i,
        .conv_clk_i,
        .flush_i,
        .busy_o          (busy),
        .scalar_valid_i  (word_valid_i && !as_bits),
        .scalar_ready_o  (converter_ready),
        .scalar_word_i   (word_i),
        .scalar_regular_i(mode_i == ScalarModeRegular),
        .term_valid_o    (term_valid),
        .term_ready_i    (term_ready),
        .term_o          (term)
    );

    if (HasRows) begin : gen_rows
      logic from_rows_q, collecting, row_valid, rows_wiping;
      term_t row_term;
      always_ff @(posedge clk_i) if (opens) from_rows_q <= order == TermsOpenRow;

      kln_row_store u_rows (
          .clk_i,
          .flush_i,
          .finish_i   (clear_i),
          .wiping_o   (rows_wiping),
          .open_i     (order == TermsOpenRow),
          .more_rows_o,
          .in_valid_i (term_valid),
          .in_ready_o (collecting),
          .in_term_i  (term),
          .out_valid_o(row_valid),
          .out_ready_i(ready),
          .out_term_o (row_term)
      );

      assign term_ready = from_rows_q ? collecting : ready && !from_bits_q;
      assign {expanded_valid, expanded_term} = from_rows_q ? {row_valid, row_term} :
          {term_valid, term};
      assign wiping_o = busy || rows_wiping;
    end else if (TableFirst) begin : gen_windows
      kln_window_store u_windows (
          .clk_i,
          .flush_i,
          .clear_i,
          .open_i(order == TermsOpenWindows),
          .begin_i(issue_i && instruction_i.await_term),
          .lookup_i(issue_i && instruction_i.lookup inside {TableMain, TableSpare}),
          .branch_i(issue_i && instruction_i.flow == FlowIfLate),
          .valid_i(term_valid),
          .ready_o(term_ready),
          .term_i(term),
          .waiting_o(windows_waiting),
          .late_o,
          .step_i(instruction_i.step),
          .refused_i,
          .windows_o,
          .fault_o(windows_fault)
      );

      assign {windows_end, last_window} = {term_valid && term_ready && term.last, term};
      assign {expanded_valid, expanded_term, more_rows_o} = '0;
      assign wiping_o = busy;
    end else begin : gen_direct
      assign term_ready = ready && !from_bits_q;
      assign {expanded_valid, expanded_term, wiping_o, more_rows_o} = {
        term_valid, term, busy, 1'b0
      };
    end
  end else begin : gen_bits_only
    assign {converter_ready, expanded_valid, expanded_term, wiping_o, more_rows_o} = '0;
  end

  if (!TableFirst) begin : gen_no_windows
    assign {windows_waiting, late_o, windows_o, windows_end, windows_fault, last_window} = '0;
  end

  logic from_bits, next, offered;
  term_t offer;
  assign from_bits = !HasConverter || from_bits_q;
  assign next = order inside {TermsNext, TermsNextSpaced};
  assign {offered, offer} = from_bits ? {plain_valid, plain_term} : {expanded_valid, expanded_term};

  kln_term_issue u_issue (
      .clk_i,
      .clear_i  (clear_i || flush_i),
      .open_i   (opens),
      .next_i   (next),
      .spaced_i (Parallel && order == TermsNextSpaced),
      .refused_i,
      .valid_i  (offered),
      .ready_o  (ready),
      .term_i   (offer),
      .waiting_o(term_waiting),
      .stages_o,
      .last_bit_o
  );

  if (Hardened) begin : gen_hardened
    issued_t [Stages-1:0] stages;
    logic second_ready, waiting, last_bit, issued_q, differs;

    // The tally sees a term once, but the datapath goes on using it. So there is a second copy.
    kln_term_issue u_issue (
        .clk_i,
        .clear_i   (clear_i || flush_i),
        .open_i    (opens),
        .next_i    (next),
        .spaced_i  (1'b0),
        .refused_i,
        .valid_i   (offered),
        .ready_o   (second_ready),
        .term_i    (offer),
        .waiting_o (waiting),
        .stages_o  (stages),
        .last_bit_o(last_bit)
    );
    assign fault_o = differs || windows_fault;
    assign differs = {second_ready, waiting, stages, last_bit} !=
        {ready, term_waiting, stages_o, last_bit_o};

    always_ff @(posedge clk_i) issued_q <= next;

    kln_tally u_tally (
        .clk_i,
        .clear_i,
        .start_i,
        .command_i,
        .bit_valid_i(issued_q && stages_o[0].valid),
        .bit_i(last_bit_o),
        .open_i(order == TermsOpenWindows),
        .offset_valid_i(windows_end),
        .offset_i(last_window.a),
        .lookup_i(issue_i && instruction_i.lookup == TableMain && instruction_i.column == ColumnZ),
        .step_i(instruction_i.step),
        .window_i(windows_o[0]),
        .tally_o
    );
  end else begin : gen_plain
    assign {tally_o, fault_o} = '0;
  end
endmodule
