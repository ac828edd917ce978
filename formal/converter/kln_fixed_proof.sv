// From any remainder that the reducer can leave, fixed windows give exactly MaxTerms terms, and
// their sum is that remainder. The deadline makes the bounded proof complete.
module kln_fixed_proof
  import kln_converter_pkg::*;
  import kln_proof_pkg::*;
(
    input logic                            clk_i,
    input logic signed [RemainderBits-1:0] x_i,
    input logic signed [RemainderBits-1:0] y_i
);
  typedef logic signed [ValueBits-1:0] value_t;
  typedef logic signed [2*RemainderBits+1:0] norm_t;

  logic [7:0] cycle_q = '0;
  logic done_q = 1'b0, run, valid;
  logic [Places-1:0] dropped;
  term_t term;

  // One cycle clears the remainder, and the next loads the start.
  assign run = cycle_q > 1 && !done_q;

  kln_remainder u_remainder (
      .clk_i,
      .clear_i  (cycle_q == 0),
      .divide_i (run),
      .minus_x_i(-x_i),
      .plus_y_i (-y_i),
      .carry_i  ('0),
      .x_o      (),
      .y_o      (),
      .dropped_o(dropped)
  );

  kln_fixed_recoder dut (
      .clk_i,
      .run_i    (run),
      .dropped_i(dropped),
      .valid_o  (valid),
      .term_o   (term)
  );

  value_t left_x_q, left_y_q, term_x, term_y;
  logic [$clog2(MaxTerms+1)-1:0] terms_q = '0;
  norm_t x, y;

  assign {term_y, term_x} = term.empty ? '0 : TermValues[{terms_q, term.negative, term.b}];
  assign {x, y} = {norm_t'(x_i), norm_t'(y_i)};

  always_ff @(posedge clk_i) begin
    cycle_q <= cycle_q + 1'b1;
    if (cycle_q == 1) {left_x_q, left_y_q} <= {value_t'(x_i), value_t'(y_i)};
    if (run && valid) begin
      left_x_q <= left_x_q - term_x;
      left_y_q <= left_y_q - term_y;
      terms_q  <= terms_q + 1'b1;
      done_q   <= term.last;
    end
  end

  always_comb begin
    if (cycle_q == 1) assume (x * (x + y) + 2 * y * y <= MaxNorm);
    if (done_q) assert (left_x_q == 0 && left_y_q == 0 && terms_q == MaxTerms);
    if (run && valid && term.empty) assert (!term.negative && term.b == 0);
    assert (done_q || cycle_q < Deadline);
    cover (run && valid && term.last && !term.empty);
  end
endmodule
