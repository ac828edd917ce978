// One read port of the datapath: the source that `select_i` names, or zero.
//
// A port's address and select lines reach every bit of the datapath, and so arrive late. This is a
// module of its own so that synthesis can hold it to two levels of LUTs, whatever lies around it.
module kln_operand_mux
  import kln_fap_pkg::*;
  import kln_field_pkg::M;
  import kln_microcode_pkg::*;
#(
    parameter logic [Sources-1:0] Wired = '1  // the sources that this port has
) (
    input logic [    Sources-1:0] select_i,
    input logic [AddressBits-1:0] address_i, // of a constant

    input logic [M-1:0] bank0_i,
    input logic [M-1:0] bank1_i,
    input logic [M-1:0] product_i,
    input logic [M-1:0] sum_i,
    input logic [M-1:0] image_i,
    input logic [M-1:0] entry_i,
    input logic [M-1:0] frobenius_i,
    input logic [M-1:0] operand_i,

    output logic [M-1:0] value_o
);
  logic [M-1:0] constant;
  always_comb begin
    constant = Constants[0];
    for (int c = 1; c < ConstantCount; c++) begin
      if (int'(address_i) % 2 ** $clog2(ConstantCount) == c) constant = Constants[c];
    end
  end

  // Not every code is a source.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [Sources-1:0] select;
  /* verilator lint_on UNUSEDSIGNAL */
  assign select = select_i & Wired;
  assign value_o = bank0_i & {M{select[SourceBank0]}} |
      bank1_i & {M{select[SourceBank1]}} |
      product_i & {M{select[SourceProduct]}} |
      sum_i & {M{select[SourceSum]}} |
      image_i & {M{select[SourceImage]}} |
      entry_i & {M{select[SourceEntry]}} |
      frobenius_i & {M{select[SourceFrobenius]}} |
      operand_i & {M{select[SourceOperand]}} |
      constant & {M{select[SourceConstant]}};
endmodule
