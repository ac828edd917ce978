// The microcode ROM. It is as long as the build's programs.
module kln_rom
  import kln_microcode_pkg::*;
(
    input  logic                      clk_i,
    input  logic                      read_i,
    input  logic         [PcBits-1:0] address_i,
    output instruction_t              word_o
);
  (* rom_style = "block" *) logic [$bits(instruction_t)-1:0] words[RomWords];
  initial words = RomImage;

  always_ff @(posedge clk_i) if (read_i) word_o <= words[address_i];
endmodule
