// Converts between polynomial and normal basis: one row of a ROM matrix for each bit of the value.
// With start_i in cycle t, value_o is right from cycle t + M + 3 until the next start or clear.
// The ROM is read in the same order whatever the value.
module kln_basis_converter
  import kln_field_pkg::*;
(
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         start_i,
    input  logic         to_normal_i,
    input  logic [M-1:0] value_i,
    output logic [M-1:0] value_o
);
  localparam int AddressBits = $clog2(2 * M);

  logic [AddressBits-1:0] address_q;
  logic [M-1:0] bits_q, row;
  logic add_q;

  kln_basis_rom u_rom (
      .clk_i,
      .read_i   (1'b1),
      .address_i(address_q),
      .word_o   (row)
  );

  // The address stops at the last row. By then bits_q is empty, so nothing more is added.
  always_ff @(posedge clk_i) begin
    if (start_i || clear_i) address_q <= to_normal_i && !clear_i ? AddressBits'(M) : '0;
    else if (address_q != AddressBits'(2 * M - 1)) address_q <= address_q + 1'b1;

    {bits_q, add_q} <= clear_i ? '0 : start_i ? {value_i, 1'b0} : {1'b0, bits_q};
    if (start_i || clear_i) value_o <= '0;
    else if (add_q) value_o <= value_o ^ row;
  end
endmodule
