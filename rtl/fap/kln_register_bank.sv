// One bank of the register file: a write port, and a read port for each port of the datapath.
module kln_register_bank
  import kln_fap_pkg::*;
  import kln_field_pkg::M;
  import kln_microcode_pkg::*;
#(
    parameter int Size = 16
) (
    input logic clk_i,

    input bank_control_t         write_i,
    input logic          [M-1:0] product_i,
    input logic          [M-1:0] sum_i,
    input logic          [M-1:0] image_i,

    // On a serial datapath the address comes a cycle before the data.
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [AddressBits-1:0] address_i[Ports],
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [          M-1:0] data_o   [Ports]
);
  localparam int Bits = $clog2(Size);

  logic [M-1:0] data;
  assign data = written(write_i, product_i, sum_i, image_i);

  if (Parallel) begin : gen_distributed
    logic [Ports-1:0][Bits-1:0] addresses;
    logic [Ports-1:0][M-1:0] values;

    for (genvar i = 0; i < Ports; i++) begin : gen_read
      assign addresses[i] = address_i[i][Bits-1:0];
      assign data_o[i] = values[i];
    end

    kln_lut_ram #(
        .Depth  (Size),
        .Bits   (M),
        .Strobes(1),
        .Reads  (Ports)
    ) u_ram (
        .clk_i,
        .write_strobe_i (write_i.enable),
        .write_address_i(write_i.address[Bits-1:0]),
        .write_data_i   (data),
        .read_address_i (addresses),
        .read_data_o    (values)
    );
  end else begin : gen_block
    kln_ram #(
        .Depth  (Size),
        .Bits   (M),
        .Strobes(1)
    ) u_ram (
        .clk_i,
        .write_strobe_i (write_i.enable),
        .write_address_i(write_i.address[Bits-1:0]),
        .write_data_i   (data),
        .read_address_i (address_i[0][Bits-1:0]),
        .read_data_o    (data_o[0])
    );
  end
endmodule
