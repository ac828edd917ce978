// Feeds kln_remainder with shares whose sum is the scalar, partly reduced modulo delta.
//
// It steps through the rows of a ROM, and ChoiceBits bits choose a share for each of its ports. They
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
    output logic                     regular_o,
    output logic [        ABits-1:0] offset_o    // in a hardened core, for kln_tally
);
  localparam int RowBits = $clog2(Rows);
  localparam int QuotientBits = WholeBits + FractionBits;
  localparam int StepBits = SharePorts * ChoiceBits;
  localparam int PhaseBits = $clog2(32 / StepBits);  // of the row, within a word
  localparam int CorrectionRows = UsedRows - CorrectionRow;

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
  assign word_ready_o = !word_valid_q || (scanning_q && &row_q[PhaseBits-1:0]);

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
  logic [CorrectionRows*StepBits-1:0] correction;
  logic [StepBits-1:0] choice;

  assign fraction = {
    quotient_y_q[FractionBits-1-:CellBits], quotient_x_q[FractionBits-1-:CellBits]
  };

  always_comb begin
    correction = '0;
    for (int i = 0; i < WholeBits; i++) begin
      correction[2*i+:2] = {quotient_y_q[FractionBits+i], quotient_x_q[FractionBits+i]};
    end
    correction[2*WholeBits+:2] = NearestCorner[{fraction, 1'b0}+:2];

    choice = scan ? word_q[{~row_q[PhaseBits-1:0], $clog2(StepBits)'(0)}+:StepBits] : '0;
    for (int i = 0; i < CorrectionRows; i++) begin
      if (row_q == row_t'(CorrectionRow + i)) choice |= correction[StepBits*i+:StepBits];
    end
  end

  // A block RAM's output is slow, so it meets a register before any logic.
  localparam int PortBits = $clog2(SharePorts);

  logic [$clog2(UsedRows)-1:0] address_q;
  logic [SharePorts-1:0][ChoiceBits-1:0] choice_q;
  logic [SharePorts-1:0][$bits(address_q)+PortBits+ChoiceBits-1:0] addresses;
  logic [SharePorts-1:0][TallyOffsetBits+$bits(share_t)-1:0] fetched;
  share_t [SharePorts-1:0] shares_q;
  logic [QuotientBits-1:0] quotient_x, quotient_y;

  kln_shares_rom u_rom (
      .clk_i,
      .read_i   (1'b1),
      .address_i(addresses),
      .word_o   (fetched)
  );

  always_comb begin
    {quotient_x, quotient_y} = {quotient_x_q, quotient_y_q};
    for (int i = 0; i < SharePorts; i++) begin
      quotient_x += QuotientBits'(shares_q[i].quotient_x);
      quotient_y += QuotientBits'(shares_q[i].quotient_y);
    end
  end

  always_ff @(posedge clk_i) begin
    {address_q, choice_q} <= rst_i ? '0 : {row_q[$bits(address_q)-1:0], choice};
    for (int i = 0; i < SharePorts; i++) shares_q[i] <= fetched[i][$bits(share_t)-1:0];
    {quotient_x_q, quotient_y_q} <= rst_i || restart_i ? '0 : {quotient_x, quotient_y};
  end

  if (TallyOffsetBits > 0) begin : gen_offset
    logic [1:0][TallyOffsetBits-1:0] offsets_q;

    always_ff @(posedge clk_i) begin
      for (int i = 0; i < 2; i++) offsets_q[i] <= fetched[i][$bits(share_t)+:TallyOffsetBits];
      offset_o <= rst_i || restart_i ? '0 : offset_o + offsets_q[0] + offsets_q[1];
    end
  end else begin : gen_no_offset
    assign offset_o = '0;
  end

  if (SharePorts == 2) begin : gen_two_ports
    assign addresses = {address_q, 1'b1, choice_q[1], address_q, 1'b0, choice_q[0]};

    // This stage costs no time: it fills the cycle in which kln_expander sees reduced_o.
    always_ff @(posedge clk_i) begin
      minus_x_o <= shares_q[0].minus_x + shares_q[1].minus_x;
      plus_y_o  <= shares_q[0].plus_y + shares_q[1].plus_y;
    end
  end else begin : gen_one_port
    assign addresses = {address_q, choice_q};
    assign {minus_x_o, plus_y_o} = {shares_q[0].minus_x, shares_q[0].plus_y};
  end
endmodule
