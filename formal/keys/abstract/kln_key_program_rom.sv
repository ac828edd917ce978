// A ROM that gives any word at any address. A proof with it holds for every program.
module kln_key_program_rom
  import kln_key_pkg::*;
(
    input  logic         clk_i,
    input  logic         read_i,
    input  pc_t          address_i,
    output logic         empty_o,
    output instruction_t word_o
);
  instruction_t choice;  // driven by the proof

  assign empty_o = 1'b0;
  always_ff @(posedge clk_i) if (read_i) word_o <= choice;
endmodule
