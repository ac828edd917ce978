// In regular mode the first a is below 2 * Width, and so is each rise in a, whatever the remainder
// is in each cycle. kln_timing_proof assumes this.
module kln_gap_proof
  import kln_converter_pkg::*;
(
    input logic                     clk_i,
    input logic                     run_i,
    input logic [RemainderBits-1:0] x_i,
    input logic [RemainderBits-1:0] y_i
);
  logic run_q = 1'b0;
  logic valid;
  logic [ABits-1:0] a_q;  // of the term before
  term_t term;

  kln_window_recoder dut (
      .clk_i,
      .run_i    (run_q),
      .regular_i(1'b1),
      .x_i,
      .y_i,
      .carry_o  (),
      .valid_o  (valid),
      .term_o   (term)
  );

  // As in kln_expander, a run ends with its last term, and the next is at least two cycles away.
  logic rested_q = 1'b0;

  always_ff @(posedge clk_i) begin
    rested_q <= !run_q;
    run_q <= run_i && (run_q ? !(valid && term.last) : rested_q);
    if (!run_q) a_q <= '0;
    else if (valid) a_q <= term.a;
  end

  always_comb begin
    if (run_q && valid) begin
      assert (term.a >= a_q && int'(term.a) - int'(a_q) < 2 * Width);
      cover (term.last && !term.empty);
      cover (int'(term.a) - int'(a_q) == 2 * Width - 1);
    end
  end
endmodule
