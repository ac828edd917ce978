// A register that squares itself a given number of times, up to Stride times a cycle.
// The squarings begin in the cycle after the order, and the result stays until the next one.
module kln_frobenius
  import kln_fap_pkg::*;
  import kln_field_pkg::*;
  import kln_microcode_pkg::AmountBits;
#(
    parameter int Stride = 1
) (
    input  logic                       clk_i,
    input  logic                       clear_i,
    input  frobenius_control_t         control_i,
    input  logic               [M-1:0] value_i,
    output logic               [M-1:0] value_o
);
  typedef logic [AmountBits-1:0] amount_t;

  // An order comes only when the last has run out, so the two counts can be joined by OR.
  amount_t remaining, remaining_q, step;
  logic whole_stride, busy_q;
  assign remaining = control_i.amount | remaining_q;
  assign whole_stride = remaining >= amount_t'(Stride);
  assign step = whole_stride ? amount_t'(Stride) : NormalBasis ? remaining : amount_t'(|remaining);

  always_ff @(posedge clk_i) begin
    remaining_q <= clear_i ? '0 : remaining - step;
    busy_q <= !clear_i && |remaining;
  end

  logic [M-1:0] squared;
  if (NormalBasis) begin : gen_rotator
    logic [5:0] step_q;
    always_ff @(posedge clk_i) step_q <= 6'(step);
    kln_rotator u_rotator (
        .a_i(value_o),
        .amount_i(step_q),
        .rotated_o(squared)
    );
  end else begin : gen_squarers
    logic [M-1:0] once, many;
    logic whole_stride_q;
    always_ff @(posedge clk_i) whole_stride_q <= whole_stride;
    kln_squarer u_once (
        .a_i(value_o),
        .square_o(once)
    );
    kln_squarer #(
        .Times(Stride)
    ) u_many (
        .a_i(value_o),
        .square_o(many)
    );
    assign squared = Stride > 1 && whole_stride_q ? many : once;
  end

  always_ff @(posedge clk_i) begin
    if (clear_i || control_i.load || busy_q) begin
      value_o <= clear_i ? '0 : control_i.load ? value_i ^ value_o & {M{control_i.add}} : squared;
    end
  end

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) begin
    if (!clear_i && control_i.amount != '0) OneOrderAtATime : assert (remaining_q == '0);
  end
`endif
endmodule
