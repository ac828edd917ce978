// Presents a scalar's bits as terms for the ladder, most significant first. A term is negative
// where its bit differs from the one before. The word stays on the input, so no copy is kept.
module kln_bit_feeder
  import kln_config_pkg::*;
  import kln_converter_pkg::term_t;
(
    input logic clk_i,
    input logic restart_i, // before each scalar and after each request

    input  logic        word_valid_i,
    output logic        word_ready_o,
    input  logic [31:0] word_i,

    output logic  valid_o,
    input  logic  ready_i,
    output term_t term_o
);
  logic [$clog2(32*Words)-1:0] index_q;
  logic previous_q, current, take;

  assign current = word_i[index_q[4:0]];
  assign valid_o = word_valid_i;
  assign term_o = '{last: index_q == 0, negative: current != previous_q, default: '0};
  assign take = valid_o && ready_i;
  assign word_ready_o = ready_i && index_q[4:0] == 0;

  always_ff @(posedge clk_i) begin
    if (restart_i) begin
      index_q <= $bits(index_q)'(ScalarBits - 1);
      previous_q <= 1'b0;
    end else if (take) begin
      index_q <= index_q - 1'b1;
      previous_q <= current;
    end
  end
endmodule
