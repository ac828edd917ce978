// One read port of the datapath: the source that `select_i` names, or zero.
//
// The banks answer late, since their address lines reach every bit of the datapath, and the sum
// comes later still. This is a module of its own so that synthesis keeps that order, whatever lies
// around it: two levels of LUTs for the banks, and one for the sum.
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

  logic [M-1:0] stored, other;
  assign stored = bank0_i & {M{select[SourceBank0]}} | bank1_i & {M{select[SourceBank1]}};
  assign other = product_i & {M{select[SourceProduct]}} |
      image_i & {M{select[SourceImage]}} |
      entry_i & {M{select[SourceEntry]}} |
      frobenius_i & {M{select[SourceFrobenius]}} |
      operand_i & {M{select[SourceOperand]}} |
      constant & {M{select[SourceConstant]}};

  // A serial datapath's sum comes straight from a register.
  if (Parallel) begin : gen_late_sum
    kln_last_gate u_gate (
        .select_i(select[SourceSum]),
        .late_i  (sum_i),
        .early_i ({stored, other}),
        .value_o
    );
  end else begin : gen_early_sum
    assign value_o = stored | other | sum_i & {M{select[SourceSum]}};
  end
endmodule
