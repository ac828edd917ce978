// A RAM whose two ports may have different clocks. Synthesis chooses what it is built from.
// A read takes a cycle. What a read gives while the same word is written is undefined.
module kln_two_clock_ram #(
    parameter  int Depth       = 16,
    parameter  int Bits        = 32,
    localparam int AddressBits = $clog2(Depth)
) (
    input logic                   write_clk_i,
    input logic                   write_i,
    input logic [AddressBits-1:0] write_address_i,
    input logic [       Bits-1:0] write_data_i,

    input  logic                   read_clk_i,
    input  logic                   read_i,          // else the output stays
    input  logic [AddressBits-1:0] read_address_i,
    output logic [       Bits-1:0] read_data_o
);
  (* no_rw_check *) logic [Bits-1:0] words[Depth];
  logic [Bits-1:0] fetched_q;

  always_ff @(posedge write_clk_i) if (write_i) words[write_address_i] <= write_data_i;
  always_ff @(posedge read_clk_i) if (read_i) fetched_q <= words[read_address_i];

  assign read_data_o = fetched_q;
endmodule
