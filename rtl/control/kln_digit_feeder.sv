// Presents a scalar as signed odd digits ±(2b + 1), lowest first, one a cycle.
//
// The first term is empty, and its sign says whether k is even. The others are the digits of k | 1
// to the base 2^Width. Digit j is 2t + 1 - 2^Width, where t is window j of k >> 1 with a 1 on top.
// So no carry runs between digits, and none of them is 0.
module kln_digit_feeder
  import kln_config_pkg::*;
  import kln_converter_pkg::term_t;
#(
    parameter int Width = 4
) (
    input logic clk_i,
    input logic clear_i,

    input logic                  start_i,  // the scalar is there from the next cycle on
    input logic [ScalarBits-1:0] scalar_i,

    output logic  valid_o,
    input  logic  ready_i,
    output term_t term_o
);
  localparam int Digits = (ScalarBits + Width - 1) / Width;

  logic [Digits-1:0][Width-1:0] windows;
  logic [Width-1:0] window;
  logic [Width-2:0] b;
  logic [$clog2(Digits)-1:0] index_q;
  logic parity_q;  // the first term is on offer

  assign windows = {1'b1, (Digits * Width - 1)'(scalar_i[ScalarBits-1:1])};
  assign window = windows[index_q];
  assign b = window[Width-1] ? window[Width-2:0] : ~window[Width-2:0];

  always_comb begin
    term_o = '0;
    if (parity_q) begin
      {term_o.empty, term_o.negative} = {1'b1, !scalar_i[0]};
    end else begin
      term_o.last = int'(index_q) == Digits - 1;
      term_o.negative = !window[Width-1];
      term_o.b = $bits(term_o.b)'(b);
    end
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || valid_o && ready_i && term_o.last) begin
      {valid_o, parity_q, index_q} <= '0;
    end else if (start_i) begin
      {valid_o, parity_q} <= '1;
    end else if (valid_o && ready_i) begin
      parity_q <= 1'b0;
      if (!parity_q) index_q <= index_q + 1'b1;
    end
  end
endmodule
