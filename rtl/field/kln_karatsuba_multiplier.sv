// Pipelined polynomial-basis multiplier. Each cycle it multiplies a by one digit of b, most
// significant first; with Digit = M that is a whole product.
//
// The four registers of the shortest pipeline hold the operands, the leaves' operands, the
// products two levels above the leaves, and the reduced product. The first and last stages cross
// the whole array and get few LUT levels; the middle one is deeper, but its wires are local.
module kln_karatsuba_multiplier
  import kln_field_pkg::*;
(
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         load_a_i,
    input  logic [M-1:0] a_i,
    input  logic         start_i,
    input  logic [M-1:0] b_i,
    output logic [M-1:0] product_o
);
  localparam int Padded = Digits * Digit;
  localparam int Width = Padded + Digit;

  // Depth 5 adds a register in the middle of the first additions, 6 one before the reduction, and 7
  // one behind the leaves. In a tree too low to tell the levels apart, they go before the reduction.
  localparam int MiddleLevel = KaratsubaLevels < 2 ? KaratsubaLevels : 2;
  localparam int OperandRegisters = int'(Depth >= 5) << MiddleLevel | 1;
  localparam int ProductRegisters = 1 << MiddleLevel | int'(Depth == 7);
  localparam int Delay = Depth - 2 - $countones(OperandRegisters) - $countones(ProductRegisters);

  logic [Padded-1:0] a_q, b_q;
  always_ff @(posedge clk_i) begin
    if (OperandsStream || load_a_i) a_q <= Padded'(a_i);
    if (OperandsStream || start_i) b_q <= Padded'(b_i);
    else b_q <= b_q << Digit;
    if (!OperandsStream && clear_i) {a_q, b_q} <= '0;
  end

  // Each digit of a gets a lane.
  logic [Digits-1:0] a[Digit], b[Digit], lanes[2*Digit-1];
  always_comb begin
    for (int i = 0; i < Digit; i++) begin
      for (int lane = 0; lane < Digits; lane++) a[i][lane] = a_q[lane*Digit+i];
      b[i] = {Digits{b_q[Padded-Digit+i]}};
    end
  end

  kln_karatsuba #(
      .Size(Digit),
      .Lanes(Digits),
      .Levels(KaratsubaLevels),
      .OperandRegisters(OperandRegisters),
      .ProductRegisters(ProductRegisters)
  ) u_array (
      .clk_i,
      .a_i(a),
      .b_i(b),
      .product_o(lanes)
  );

  logic [Width-1:0] low, high, partial, carried;
  always_comb begin
    {low, high} = '0;
    for (int lane = 0; lane < Digits; lane++) begin
      for (int i = 0; i < Digit; i++) low[lane*Digit+i] = lanes[i][lane];
      for (int i = Digit; i < 2 * Digit - 1; i++) high[lane*Digit+i] = lanes[i][lane];
    end
  end

  if (Delay == 0) begin : gen_direct
    assign partial = low ^ high;
  end else begin : gen_delayed
    logic [Delay-1:0][Width-1:0] partial_q;
    always_ff @(posedge clk_i) partial_q <= (Delay * Width)'({partial_q, low ^ high});
    assign partial = partial_q[Delay-1];
  end

  if (Digits == 1) begin : gen_whole
    assign carried = '0;
  end else begin : gen_horner
    logic [Depth-2:0] first_q;
    always_ff @(posedge clk_i) first_q <= {first_q[Depth-3:0], start_i || clear_i};
    assign carried = first_q[Depth-2] ? '0 : Width'(product_o) << Digit;
  end

  logic [M-1:0] product_d;
  kln_field_reducer #(
      .Width(Width)
  ) u_reducer (
      .value_i  (partial ^ carried),
      .reduced_o(product_d)
  );
  always_ff @(posedge clk_i) product_o <= product_d;
endmodule
