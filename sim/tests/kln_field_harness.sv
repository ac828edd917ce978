// Every module of rtl/field side by side, so that one model serves a build's benches.
module kln_field_harness
  import kln_field_pkg::*;
(
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         load_a_i,
    input  logic         start_i,
    input  logic         to_normal_i,
    input  logic [  5:0] amount_i,
    input  logic [M-1:0] a_i,
    input  logic [M-1:0] b_i,
    output logic [M-1:0] product_o,
    output logic [M-1:0] sum_o,
    output logic [M-1:0] squares_o  [4],
    output logic [M-1:0] rotated_o,
    output logic [M-1:0] value_o,
    output logic [M-1:0] one_o,
    output logic         trace_o
);
  localparam int Times[4] = '{0, 1, 2, 13};

  kln_multiplier u_multiplier (.*);
  kln_adder u_adder (.*);
  kln_rotator u_rotator (.*);
  kln_basis_converter u_basis_converter (
      .value_i(a_i),
      .*
  );
  for (genvar i = 0; i < 4; i++) begin : gen_squarer
    kln_squarer #(
        .Times(Times[i])
    ) u_squarer (
        .a_i,
        .square_o(squares_o[i])
    );
  end

  assign one_o   = One;
  assign trace_o = ^(a_i & TraceMask);
endmodule
