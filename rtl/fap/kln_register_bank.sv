// One bank of the register file: a write port, and a read port for each port of the datapath.
module kln_register_bank
  import kln_fap_pkg::*;
  import kln_field_pkg::M;
  import kln_field_pkg::One;
  import kln_microcode_pkg::*;
#(
    parameter int Size = 16
) (
    input logic clk_i,

    // A small bank ignores the top of an address.
    /* verilator lint_off UNUSEDSIGNAL */
    input bank_control_t         write_i,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic          [M-1:0] product_i,
    input logic          [M-1:0] sum_i,

    // On a serial datapath the address comes a cycle before the data.
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [AddressBits-1:0] address_i[Ports],
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [          M-1:0] data_o   [Ports]
);
  localparam int Bits = $clog2(Size);

  logic [M-1:0] data;
  assign data = product_i & {M{write_i.product}} | sum_i & {M{write_i.sum}} |
      One & {M{write_i.one}};

  if (Parallel) begin : gen_distributed
    (* ram_style = "distributed" *) logic [M-1:0] registers[Size];

    always_ff @(posedge clk_i) if (write_i.enable) registers[write_i.address[Bits-1:0]] <= data;
    for (genvar i = 0; i < Ports; i++) begin : gen_read
      assign data_o[i] = registers[address_i[i][Bits-1:0]];
    end
  end else begin : gen_block
    // The compiler never reads a register in the cycle in which it is written.
    (* ram_style = "block", no_rw_check *) logic [M-1:0] registers[Size];

    always_ff @(posedge clk_i) begin
      if (write_i.enable) registers[write_i.address[Bits-1:0]] <= data;
      data_o[0] <= registers[address_i[0][Bits-1:0]];
    end
  end
endmodule
