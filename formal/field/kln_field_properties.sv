// The modules of rtl/field against the definition of the field, from any state.
//
// The definition is shift-and-add in polynomial basis. Normal-basis values are carried there
// first, so the proof does not rest on the multiplier's own table.
module kln_field_properties
  import kln_field_pkg::*;
#(
    parameter int Latency  = 1,
    parameter int Interval = 1,
    parameter int Modulus  = 0
) (
    input logic         clk_i,
    input logic         clear_i,
    input logic         load_a_i,
    input logic         start_i,
    input logic [M-1:0] a_i,
    input logic [M-1:0] b_i,
    input logic [  5:0] amount_i
);
  typedef logic [M-1:0] element_t;

  function automatic element_t polynomial(element_t value);
    element_t sum = '0;
    for (int i = 0; i < M; i++) if (value[i]) sum ^= kln_proof_pkg::Basis[i];
    return sum;
  endfunction

  function automatic element_t multiply(element_t a, element_t b);
    element_t sum = '0;
    for (int i = M - 1; i >= 0; i--)
    sum = sum << 1 ^ (sum[M-1] ? M'(Modulus) : '0) ^ (b[i] ? a : '0);
    return sum;
  endfunction

  // The multiplier. Induction needs a bound on how long a may wait for its start.
  localparam int LongestWait = OperandsStream ? 0 : 3;

  element_t product, a, a_q, expected_q[Latency];
  logic [3:0] loaded;
  logic [2:0] loaded_q = '0;
  logic [Latency-1:0] started_q = '0, due_q = '0, cleared_q = '0;
  logic erasing;

  kln_multiplier u_multiplier (
      .product_o(product),
      .*
  );

  assign a = load_a_i ? a_i : a_q;
  assign loaded = {loaded_q, load_a_i};
  assign erasing = OperandsStream ? a_i == '0 && b_i == '0 : clear_i;

  always_ff @(posedge clk_i) begin
    a_q <= a;
    loaded_q <= start_i || clear_i ? '0 : loaded[2:0];
    started_q <= Latency'({started_q, start_i});
    due_q <= clear_i ? '0 : Latency'({due_q, start_i && |loaded[LongestWait:0]});
    cleared_q <= Latency'({cleared_q, erasing});
    expected_q[0] <= multiply(polynomial(a), polynomial(b_i));
    for (int i = 1; i < Latency; i++) expected_q[i] <= expected_q[i-1];
  end

  always_comb begin
    for (int i = 0; i < Interval - 1; i++) if (started_q[i]) assume (!load_a_i && !start_i);
    if (due_q[Latency-1]) assert (polynomial(product) == expected_q[Latency-1]);
    if (&cleared_q) assert (product == '0);
    cover (due_q[Latency-1] && due_q[Latency-1-Interval%Latency] && product == '1);
    cover (&cleared_q);
  end

  // The adder, the squarers and the rotator.
  element_t sum, rotated, squares[M];
  always_comb begin
    squares[0] = polynomial(a_i);
    for (int i = 1; i < M; i++) squares[i] = multiply(squares[i-1], squares[i-1]);
  end

  kln_adder u_adder (
      .a_i,
      .b_i,
      .sum_o(sum)
  );
  always_comb assert (polynomial(sum) == (polynomial(a_i) ^ polynomial(b_i)));

  for (genvar times = 0; times <= M + 1; times++) begin : gen_squarer
    element_t result;
    kln_squarer #(
        .Times(times)
    ) u_squarer (
        .a_i,
        .square_o(result)
    );
    always_comb assert (polynomial(result) == squares[times%M]);
  end

  if (NormalBasis) begin : gen_rotator
    kln_rotator u_rotator (
        .a_i,
        .amount_i,
        .rotated_o(rotated)
    );
    always_comb assert (polynomial(rotated) == squares[amount_i%M]);
  end
endmodule
