// A converter that offers any terms at any time, and is busy after a flush for as long as it likes.
module kln_converter
  import kln_converter_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  logic flush_i,
    output logic busy_o,

    input  logic        scalar_valid_i,
    output logic        scalar_ready_o,
    input  logic [31:0] scalar_word_i,
    input  logic        scalar_regular_i,

    output logic  term_valid_o,
    input  logic  term_ready_i,
    output term_t term_o
);
  // Driven by the proof.
  logic [2:0] pace;
  term_t choice;

  always_ff @(posedge clk_i) busy_o <= rst_i || flush_i || busy_o && pace[0];

  assign scalar_ready_o = !busy_o && pace[1];
  assign term_valid_o = !busy_o && pace[2];
  assign term_o = term_valid_o ? choice : '0;
endmodule
