// Takes a scalar's words and holds them all, for those who read its windows in another order than
// the words come in: the table for G, and the digit feeder.
module kln_scalar_register
  import kln_config_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input logic open_i,   // take the next scalar

    input  logic        word_valid_i,
    output logic        word_ready_o,
    // Most significant first. A scalar of one word may not fill it.
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [31:0] word_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic                  completes_o,  // the scalar is whole from the next cycle on
    output logic [ScalarBits-1:0] scalar_o
);
  logic [Words-1:0] wanted_q;  // one-hot: the word that comes next, if any

  assign completes_o = word_valid_i && wanted_q[0];

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {wanted_q, word_ready_o} <= '0;
    end else if (open_i) begin
      wanted_q <= Words'(1) << Words - 1;
      word_ready_o <= 1'b1;
    end else if (word_valid_i) begin
      wanted_q <= wanted_q >> 1;
      word_ready_o <= |(wanted_q >> 1);
    end
  end

  for (genvar w = 0; w < Words; w++) begin : gen_word
    localparam int Bits = w == Words - 1 ? ScalarBits - 32 * w : 32;
    logic [Bits-1:0] word_q;

    always_ff @(posedge clk_i) begin
      if (clear_i) word_q <= '0;
      else if (word_valid_i && wanted_q[w]) word_q <= word_i[Bits-1:0];
    end
    assign scalar_o[32*w+:Bits] = word_q;
  end
endmodule
