// A RAM that is read within the cycle, at any number of addresses. FPGAs build it from LUTs, and
// those that cannot, from flip-flops.
module kln_lut_ram #(
    parameter  int Depth       = 16,
    parameter  int Bits        = 32,
    parameter  int Strobes     = 4,             // a word is written in this many equal parts
    parameter  int Reads       = 1,
    localparam int AddressBits = $clog2(Depth)
) (
    input logic clk_i,

    input logic [    Strobes-1:0] write_strobe_i,
    input logic [AddressBits-1:0] write_address_i,
    input logic [       Bits-1:0] write_data_i,

    input  logic [Reads-1:0][AddressBits-1:0] read_address_i,
    output logic [Reads-1:0][       Bits-1:0] read_data_o
);
  localparam int Part = Bits / Strobes;

  (* ram_style = "distributed" *) logic [Bits-1:0] words[Depth];

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Strobes; i++) begin
      if (write_strobe_i[i]) words[write_address_i][Part*i+:Part] <= write_data_i[Part*i+:Part];
    end
  end

  for (genvar i = 0; i < Reads; i++) begin : gen_read
    assign read_data_o[i] = words[read_address_i[i]];
  end
endmodule
