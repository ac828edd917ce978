// The PLL's interface, and a stand-in for simulation. Synthesis takes the family's own instead.
module kln_pll #(
    /* verilator lint_off UNUSEDPARAM */  // the stand-in passes the oscillator through
    parameter int Predivide = 1,
    parameter int Multiply = 1,
    parameter int Divide = 1
    /* verilator lint_on UNUSEDPARAM */
) (
    input  logic oscillator_i,
    output logic clk_o,
    output logic locked_o
);
  assign clk_o = oscillator_i;
  assign locked_o = 1'b1;
endmodule
