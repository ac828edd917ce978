// The last LUT of an operand multiplexer. As a module, it keeps the latest input out of the others.
module kln_last_gate
  import kln_field_pkg::M;
(
    input logic select_i,
    input logic [M-1:0] late_i,
    input logic [1:0][M-1:0] early_i,  // at most one is not zero, and none if late_i is selected
    output logic [M-1:0] value_o
);
  assign value_o = late_i & {M{select_i}} | early_i[0] | early_i[1];
endmodule
