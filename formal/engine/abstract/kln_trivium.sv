// A generator of masks that gives any word.
module kln_trivium (
    input logic clk_i,
    input logic rst_i,

    input  logic [287:0] seed_i,
    output logic [ 31:0] word_o
);
  logic [31:0] choice;  // driven by the proof

  assign word_o = choice;
endmodule
