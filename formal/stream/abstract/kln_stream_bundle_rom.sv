// A ROM that gives any bundle at any address. A proof with it holds for every program.
module kln_stream_bundle_rom
  import kln_stream_code_pkg::*;
(
    input  logic                     clk_i,
    input  logic                     read_i,
    input  logic    [BundleBits-1:0] address_i,
    output logic                     empty_o,
    output bundle_t                  word_o
);
  bundle_t choice;  // driven by the proof

  assign empty_o = 1'b0;
  always_ff @(posedge clk_i) word_o <= choice;
endmodule
