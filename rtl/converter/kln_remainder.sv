// The converter's only wide state: the Kleinian integer x - y tau, where tau^2 = tau - 2.
//
// It either sums the reducer's shares, or divides by tau and drops the digit x[0]. Dividing
// leaves the adder of y free, so the same step can take off carry_i times tau.
module kln_remainder
  import kln_converter_pkg::*;
(
    input  logic                            clk_i,
    input  logic                            clear_i,
    input  logic                            divide_i,
    input  logic        [RemainderBits-1:0] minus_x_i,
    input  logic        [RemainderBits-1:0] plus_y_i,
    input  logic signed [    CarryBits-1:0] carry_i,
    output logic        [RemainderBits-1:0] x_o,
    output logic        [RemainderBits-1:0] y_o
);
  logic [RemainderBits-1:0] half;

  assign half = $signed(x_o) >>> 1;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      x_o <= '0;
      y_o <= '0;
    end else begin
      x_o <= (divide_i ? half : x_o) - (divide_i ? y_o : minus_x_i);
      y_o <= (divide_i ? half : y_o) + (divide_i ? RemainderBits'(carry_i) : plus_y_i);
    end
  end
endmodule
