// clk_o = oscillator_i / Predivide * Multiply / Divide on an ECP5.
// CLKOP only closes the loop, which leaves both ratios free.
module kln_pll #(
    parameter int Predivide = 1,
    parameter int Multiply = 24,
    parameter int Divide = 6
) (
    input  logic oscillator_i,
    output logic clk_o,
    output logic locked_o
);
  logic feedback;

  // The loop filter that Project Trellis's ecppll sets.
  (* ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1", MFG_GMCREF_SEL = "2" *)
  EHXPLLL #(
      .CLKI_DIV(Predivide),
      .CLKFB_DIV(1),
      .FEEDBK_PATH("CLKOP"),
      .CLKOP_ENABLE("ENABLED"),
      .CLKOP_DIV(Multiply),
      .CLKOP_CPHASE(Multiply - 1),
      .CLKOS_ENABLE("ENABLED"),
      .CLKOS_DIV(Divide),
      .CLKOS_CPHASE(Divide - 1)
  ) u_pll (
      .CLKI(oscillator_i),
      .CLKFB(feedback),
      .CLKOP(feedback),
      .CLKOS(clk_o),
      .LOCK(locked_o),
      .RST(1'b0),
      .STDBY(1'b0),
      .PLLWAKESYNC(1'b0),
      .ENCLKOP(1'b0),
      .PHASESEL0(1'b0),
      .PHASESEL1(1'b0),
      .PHASEDIR(1'b1),
      .PHASESTEP(1'b1),
      .PHASELOADREG(1'b1)
  );
endmodule
