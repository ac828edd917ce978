// Forms the seal of a request, for the key unit of a hardened core: to send with its own requests
// to the engine, and to compare with the host's.
//
// It is given the command as one word, and then each scalar with its most significant word first.
module kln_key_seal
  import kln_config_pkg::ScalarBits;
  import kln_config_pkg::SealBits;
  import kln_config_pkg::Words;
  import kln_key_pkg::address_t;
  import kln_seal_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input logic            put_i,
    input address_t        put_address_i,  // of the word within its number
    input logic     [31:0] word_i,

    input  logic        take_i,  // two cycles after the last word, or later; it begins a new seal
    output logic [31:0] word_o   // zero unless it is taken
);
  localparam int TopWordBits = ScalarBits - 32 * (Words - 1);

  residue_t residue, residue_q, seal_q;
  logic due_q, top_q;

  always_comb begin
    residue = '0;
    for (int low = 0; low < 32; low += SealBits) residue = add(residue, residue_t'(word_i >> low));
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || !put_i) {due_q, top_q, residue_q} <= '0;
    else {due_q, top_q, residue_q} <= {1'b1, put_address_i == address_t'(Words - 1), residue};

    if (clear_i || take_i) seal_q <= '0;
    else if (due_q)
      seal_q <= add(top_q ? doubled(seal_q, TopWordBits) : doubled(seal_q, 32), residue_q);
  end

  assign word_o = take_i ? 32'(seal_q) : '0;
endmodule
