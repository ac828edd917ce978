// Two places a cycle lose nothing, from any remainder: it is the dropped bits plus -tau^2 times the
// next one. Here -tau^2 (x - y tau) = 2 (x - y) - (x + y) tau.
module kln_division_proof
  import kln_converter_pkg::*;
(
    input logic                     clk_i,
    input logic                     divide_i,
    input logic [RemainderBits-1:0] minus_x_i,
    input logic [RemainderBits-1:0] plus_y_i
);
  typedef logic signed [RemainderBits+1:0] value_t;

  logic signed [RemainderBits-1:0] x, y;
  logic [1:0] dropped;

  kln_remainder dut (
      .clear_i  (1'b0),
      .carry_i  ('0),
      .x_o      (x),
      .y_o      (y),
      .dropped_o(dropped),
      .*
  );

  logic divided_q = 1'b0;
  value_t rest_x_q, rest_y_q;

  always_ff @(posedge clk_i) begin
    divided_q <= divide_i;
    rest_x_q  <= value_t'(x) - value_t'({1'b0, dropped[0]}) + value_t'({1'b0, dropped[1], 1'b0});
    rest_y_q  <= value_t'(y);
  end

  always_comb begin
    if (divided_q) begin
      assert (rest_x_q == (value_t'(x) - value_t'(y)) <<< 1);
      assert (rest_y_q == value_t'(x) + value_t'(y));
      cover (x < 0 && y > 0);
    end
  end
endmodule
