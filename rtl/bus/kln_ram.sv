// A block RAM of 32-bit words with byte strobes. A read takes a cycle. What a read gives while
// the same word is written is undefined, and no user of this module looks at it.
module kln_ram #(
    parameter int AddressBits = 4
) (
    input logic clk_i,

    input logic [            3:0] write_strobe_i,
    input logic [AddressBits-1:0] write_address_i,
    input logic [           31:0] write_data_i,

    input  logic [AddressBits-1:0] read_address_i,
    output logic [           31:0] read_data_o
);
  (* ram_style = "block", no_rw_check *) logic [31:0] words[2**AddressBits];

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 4; i++) begin
      if (write_strobe_i[i]) words[write_address_i][8*i+:8] <= write_data_i[8*i+:8];
    end
    read_data_o <= words[read_address_i];
  end
endmodule
