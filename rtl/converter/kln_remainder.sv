// The converter's only wide state: the Kleinian integer x - y tau, where tau^2 = tau - 2.
//
// It either sums the reducer's shares, or divides and drops Places bits. Both take two adders.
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
    output logic        [RemainderBits-1:0] y_o,
    output logic        [       Places-1:0] dropped_o
);
  typedef logic [RemainderBits-1:0] value_t;

  value_t next_x, next_y;

  if (Places == 1) begin : gen_one_place
    // Dividing by tau leaves the adder of y free, so the same step can take off carry_i times tau.
    value_t half;

    assign half = $signed(x_o) >>> 1;
    assign next_x = (divide_i ? half : x_o) - (divide_i ? y_o : minus_x_i);
    assign next_y = (divide_i ? half : y_o) + (divide_i ? value_t'(carry_i) : plus_y_i);
    assign dropped_o = x_o[0];
  end else begin : gen_two_places
    // Takes off dropped_o[0] - 2 dropped_o[1], and divides by -tau^2. With h = x >> 1, that gives
    // (y + h) / 2 rounded up and (y - h) / 2 rounded down. The low bits become carries.
    value_t quarter_x, half_y;
    logic unused_carry;

    function automatic value_t add(value_t a, value_t b, logic carry);
      return value_t'(({a, 1'b1} + {b, carry}) >> 1);
    endfunction

    assign quarter_x = $signed(x_o) >>> 2;
    assign half_y = $signed(y_o) >>> 1;
    assign next_x = add(
        divide_i ? quarter_x : x_o, divide_i ? half_y : ~minus_x_i, !divide_i || x_o[1] || y_o[0]
    );
    assign next_y = add(
        divide_i ? half_y : y_o, divide_i ? ~quarter_x : plus_y_i, divide_i && (!x_o[1] || y_o[0])
    );
    assign dropped_o = {x_o[1] ^ y_o[0], x_o[0]};
    assign unused_carry = ^carry_i;
  end

  always_ff @(posedge clk_i) begin
    x_o <= clear_i ? '0 : next_x;
    y_o <= clear_i ? '0 : next_y;
  end
endmodule
