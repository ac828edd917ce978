// A block RAM. A read takes a cycle. What a read gives while the same word is written is undefined.
module kln_ram #(
    parameter  int Depth       = 16,
    parameter  int Bits        = 32,
    parameter  int Strobes     = 4,             // a word is written in this many equal parts
    localparam int AddressBits = $clog2(Depth)
) (
    input logic clk_i,

    input logic [    Strobes-1:0] write_strobe_i,
    input logic [AddressBits-1:0] write_address_i,
    input logic [       Bits-1:0] write_data_i,

    input  logic [AddressBits-1:0] read_address_i,
    output logic [       Bits-1:0] read_data_o
);
  localparam int Part = Bits / Strobes;

  (* ram_style = "block", no_rw_check *) logic [Bits-1:0] words[Depth];

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Strobes; i++) begin
      if (write_strobe_i[i]) words[write_address_i][Part*i+:Part] <= write_data_i[Part*i+:Part];
    end
    read_data_o <= words[read_address_i];
  end
endmodule
