// Turns scalars into terms, within the converter's clock domain: first reduce, then recode.
module kln_expander
  import kln_converter_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic        word_valid_i,
    output logic        word_ready_o,
    input  logic [31:0] word_i,
    input  logic        word_regular_i,

    input  logic  room_i,   // for MaxTerms terms
    output logic  valid_o,
    output term_t term_o
);
  logic [RemainderBits-1:0] minus_x, plus_y, x, y;
  logic signed [CarryBits-1:0] carry;
  logic [Places-1:0] dropped;
  logic idle, reduced, regular, run_q, restart_q, found, finish;
  logic [ABits-1:0] offset;
  term_t term;

  assign finish = run_q && found && term.last;

  // The remainder is cleared in every idle cycle, so a bit that flips then cannot spoil the next
  // scalar.
  always_ff @(posedge clk_i) begin
    restart_q <= rst_i || finish || idle;
    if (rst_i || finish || restart_q) run_q <= 1'b0;
    else if (reduced && room_i) run_q <= 1'b1;
  end

  // Where the ring's tau is minus the Frobenius map, each factor tau or tau - 1 flips the sign. The
  // ROM of fixed windows has seen to that.
  always_ff @(posedge clk_i) begin
    valid_o <= !rst_i && run_q && found;
    term_o  <= run_q ? term : '0;
    if (TallyOffsetBits > 0 && run_q) term_o.a <= offset;
    if (NegatedTau && !UsesFixedWindows && run_q && !term.empty)
      term_o.negative <= ^{term.negative, term.a[0], term.b[0]};
  end

  kln_reducer u_reducer (
      .clk_i,
      .rst_i,
      .restart_i(restart_q),
      .idle_o   (idle),
      .word_valid_i,
      .word_ready_o,
      .word_i,
      .word_regular_i,
      .minus_x_o(minus_x),
      .plus_y_o (plus_y),
      .reduced_o(reduced),
      .regular_o(regular),
      .offset_o (offset)
  );

  kln_remainder u_remainder (
      .clk_i,
      .clear_i  (restart_q),
      .divide_i (run_q),
      .minus_x_i(minus_x),
      .plus_y_i (plus_y),
      .carry_i  (carry),
      .x_o      (x),
      .y_o      (y),
      .dropped_o(dropped)
  );

  if (UsesFixedWindows) begin : gen_fixed
    logic unused;

    assign unused = ^{regular, x, y};
    assign carry  = '0;

    kln_fixed_recoder u_recoder (
        .clk_i,
        .run_i    (run_q),
        .dropped_i(dropped),
        .valid_o  (found),
        .term_o   (term)
    );
  end else if (UsesBlocks) begin : gen_block
    logic unused;

    assign unused = ^{regular, dropped};
    assign carry  = '0;

    kln_block_recoder u_recoder (
        .clk_i,
        .run_i  (run_q),
        .x_i    (x),
        .y_i    (y),
        .valid_o(found),
        .term_o (term)
    );
  end else begin : gen_window
    logic unused;

    assign unused = ^dropped;

    kln_window_recoder u_recoder (
        .clk_i,
        .run_i    (run_q),
        .regular_i(regular),
        .x_i      (x),
        .y_i      (y),
        .carry_o  (carry),
        .valid_o  (found),
        .term_o   (term)
    );
  end
endmodule
