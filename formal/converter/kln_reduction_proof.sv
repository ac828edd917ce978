// Where the step's invariant starts: the reducer leaves k modulo delta, for every k of a toy curve.
// Z[tau] / delta is Z / n, with tau as Eigenvalue, and Twist is the power of it that the shares
// hold. The deadline makes the bounded proof complete.
module kln_reduction_proof
  import kln_converter_pkg::*;
  import kln_proof_pkg::*;
(
    input logic                  clk_i,
    input logic [ScalarBits-1:0] k_i
);
  localparam int ResetCycles = 5;

  logic [7:0] cycle_q = '0;
  logic done_q = 1'b0, starts;
  logic [ScalarBits-1:0] k_q;

  kln_expander dut (
      .clk_i,
      .rst_i         (cycle_q < ResetCycles),
      .word_valid_i  (cycle_q == ResetCycles),
      .word_ready_o  (),
      .word_i        (32'(k_i)),
      .word_regular_i(1'b0),
      .room_i        (1'b1),
      .valid_o       (),
      .term_o        ()
  );

  assign starts = cycle_q > ResetCycles && dut.run_q && !done_q;

  always_ff @(posedge clk_i) begin
    cycle_q <= cycle_q + 1'b1;
    if (cycle_q == ResetCycles) k_q <= k_i;
    if (starts) done_q <= 1'b1;
  end

  // The offset keeps the difference positive.
  logic [19:0] difference;

  assign difference = 20'($signed(
      dut.x
  ) - Eigenvalue * $signed(
      dut.y
  ) + 400 * Order) - 20'(Twist * k_q % Order);

  always_comb begin
    if (starts) assert (difference % 20'(Order) == 0);
    assert (done_q || cycle_q < Deadline);
    cover (starts && k_q > Order && dut.x != 0 && dut.y != 0);
  end
endmodule
