// The key slots. Each has a key, its public key, and a state that anyone may read.
module kln_key_slots
  import kln_key_slots_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  slot_order_t order_i,
    output directory_t  directory_o,

    output logic [31:0] word_o,
    input  logic        put_i,
    input  logic [31:0] word_i
);
  kln_key_directory u_directory (
      .clk_i,
      .rst_i,
      .order_i,
      .directory_o
  );

  kln_ram #(
      .Depth  (Depth),
      .Strobes(1)
  ) u_ram (
      .clk_i,
      .write_strobe_i (put_i || directory_o.wiping),
      .write_address_i(directory_o.write_address),
      .write_data_i   (directory_o.wiping ? '0 : word_i),
      .read_address_i (directory_o.read_address),
      .read_data_o    (word_o)
  );
endmodule
