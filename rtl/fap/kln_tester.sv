// Tests a field element. The outcome is there in the next cycle.
module kln_tester
  import kln_field_pkg::*;
  import kln_microcode_pkg::*;
(
    input  logic          clk_i,
    input  logic  [M-1:0] value_i,
    input  test_e         test_i,
    output logic          holds_o
);
  // Two levels of LUTs before the register, and two behind it.
  localparam int GroupBits = 16;
  localparam int Groups = (M + GroupBits - 1) / GroupBits;
  typedef logic [Groups-1:0][GroupBits-1:0] grouped_t;

  logic [M-1:0] mask;
  grouped_t value, chosen;
  assign mask   = test_i == TestTrace ? TraceMask : LowBitMask;
  assign value  = $bits(grouped_t)'(value_i);
  assign chosen = value & $bits(grouped_t)'(mask);

  logic [Groups-1:0] any_q, parity_q;
  test_e test_q;
  always_ff @(posedge clk_i) begin
    test_q <= test_i;
    for (int i = 0; i < Groups; i++) {any_q[i], parity_q[i]} <= {|value[i], ^chosen[i]};
  end

  assign holds_o = test_q == TestNonzero ? |any_q : test_q == TestZero ? ~|any_q : ^parity_q;
endmodule
