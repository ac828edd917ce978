// clk_o = oscillator_i / Predivide * Multiply / Divide on an iCE40. Divide is a power of two.
// The oscillator has to be on the PLL's own pad.
module kln_pll #(
    parameter int Predivide = 1,
    parameter int Multiply = 64,
    parameter int Divide = 32
) (
    input  logic oscillator_i,
    output logic clk_o,
    output logic locked_o
);
  SB_PLL40_PAD #(
      .FEEDBACK_PATH("SIMPLE"),
      .DIVR(4'(Predivide - 1)),
      .DIVF(7'(Multiply - 1)),
      .DIVQ(3'($clog2(Divide))),
      .FILTER_RANGE(3'd1)  // for a reference of 10 to 17 MHz
  ) u_pll (
      .PACKAGEPIN(oscillator_i),
      .PLLOUTGLOBAL(clk_o),
      .LOCK(locked_o),
      .RESETB(1'b1),
      .BYPASS(1'b0)
  );
endmodule
