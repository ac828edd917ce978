// Feeds kln_remainder with shares whose sum is the scalar, partly reduced modulo delta.
//
// It steps through the rows of a ROM, and two bits choose one of the four shares in a row. They
// come first from the scalar; then from the whole part of the quotient sum / delta, which builds
// up alongside; and last from that quotient's fraction, to round it. Choice 0 is always zero.
module kln_reducer
  import kln_converter_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic restart_i,
    output logic idle_o,  // no word of a scalar is here or arriving

    input  logic        word_valid_i,
    output logic        word_ready_o,
    input  logic [31:0] word_i,
    input  logic        word_regular_i,

    output logic [RemainderBits-1:0] minus_x_o,
    output logic [RemainderBits-1:0] plus_y_o,
    output logic                     reduced_o,  // the sum is complete, until restart_i
    output logic                     regular_o
);
  localparam int RowBits = $clog2(Rows);
  localparam int QuotientBits = WholeBits + FractionBits;

  typedef logic [RowBits-1:0] row_t;
  typedef struct packed {
    logic [FractionBits:0]    quotient_y;
    logic [FractionBits:0]    quotient_x;
    logic [RemainderBits-1:0] plus_y;
    logic [RemainderBits-1:0] minus_x;
  } share_t;

  logic [31:0] word_q;
  logic word_valid_q, word_regular_q;
  row_t row_q;
  logic begun_q, scanning_q, scan;
  logic [QuotientBits-1:0] quotient_x_q, quotient_y_q;

  assign scan = scanning_q && word_valid_q;
  assign idle_o = !begun_q && !word_valid_q && !word_valid_i;
  assign word_ready_o = !word_valid_q || (scanning_q && &row_q[3:0]);

  always_ff @(posedge clk_i) begin
    if (rst_i || (word_ready_o && !word_valid_i)) begin
      {word_valid_q, word_regular_q, word_q} <= '0;
    end else if (word_ready_o) begin
      {word_valid_q, word_regular_q, word_q} <= {1'b1, word_regular_i, word_i};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || restart_i) begin
      row_q      <= row_t'(FirstRow);
      begun_q    <= 1'b0;
      scanning_q <= 1'b1;
      reduced_o  <= 1'b0;
      regular_o  <= 1'b0;
    end else if (scan) begin
      row_q      <= row_q + 1'b1;
      begun_q    <= 1'b1;
      scanning_q <= row_q != row_t'(SettlingRow - 1);
      regular_o  <= word_regular_q;
    end else if (!scanning_q && !reduced_o) begin
      row_q     <= row_q + 1'b1;
      reduced_o <= row_q == row_t'(Rows - 2);
    end
  end

  logic [2*CellBits-1:0] fraction;
  logic [1:0] choice;

  assign fraction = {
    quotient_y_q[FractionBits-1-:CellBits], quotient_x_q[FractionBits-1-:CellBits]
  };

  always_comb begin
    choice = scan ? word_q[{~row_q[3:0], 1'b0}+:2] : 2'b00;
    for (int i = 0; i < WholeBits; i++) begin
      if (row_q == row_t'(CorrectionRow + i)) begin
        choice |= {quotient_y_q[FractionBits+i], quotient_x_q[FractionBits+i]};
      end
    end
    if (row_q == row_t'(CorrectionRow + WholeBits)) choice |= NearestCorner[{fraction, 1'b0}+:2];
  end

  // A block RAM's output is slow, so it meets a register before any logic.
  logic [RowBits+1:0] address_q;
  share_t fetched, share_q;

  kln_shares_rom u_rom (
      .clk_i,
      .read_i   (1'b1),
      .address_i(address_q),
      .word_o   (fetched)
  );

  always_ff @(posedge clk_i) begin
    address_q <= rst_i ? '0 : {row_q, choice};
    share_q   <= fetched;
    if (rst_i || restart_i) begin
      quotient_x_q <= '0;
      quotient_y_q <= '0;
    end else begin
      quotient_x_q <= quotient_x_q + QuotientBits'(share_q.quotient_x);
      quotient_y_q <= quotient_y_q + QuotientBits'(share_q.quotient_y);
    end
  end

  assign minus_x_o = share_q.minus_x;
  assign plus_y_o  = share_q.plus_y;
endmodule
