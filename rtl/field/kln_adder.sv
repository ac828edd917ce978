// a + b, in either basis.
module kln_adder
  import kln_field_pkg::*;
(
    input  logic [M-1:0] a_i,
    input  logic [M-1:0] b_i,
    output logic [M-1:0] sum_o
);
  assign sum_o = a_i ^ b_i;
endmodule
