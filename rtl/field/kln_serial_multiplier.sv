// Digit-serial polynomial-basis multiplier: Horner's rule over the digits of b, most significant
// first. It has no counter, so the product is there for one cycle only.
module kln_serial_multiplier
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
  localparam int Width = M + Digit;
  localparam int Pairs = (Digit + 1) / 2;

  logic [M-1:0] a_q, product_d;
  logic [ Padded-1:0] b_q;

  // Two rows of the partial product fill a four-input LUT.
  logic [2*Pairs-1:0] digit;
  logic [Width-1:0] terms[Pairs+1], sum;
  assign digit = (2 * Pairs)'(b_q[Padded-1-:Digit]);
  for (genvar i = 0; i < Pairs; i++) begin : gen_pair
    assign terms[i] = {Digit'(0), a_q & {M{digit[2*i]}}} << 2 * i ^
        {Digit'(0), a_q & {M{digit[2*i+1]}}} << 2 * i + 1;
  end
  assign terms[Pairs] = {product_o, Digit'(0)};

  kln_xor_tree #(
      .Width(Width),
      .Count(Pairs + 1)
  ) u_sum (
      .terms_i(terms),
      .sum_o  (sum)
  );

  kln_field_reducer #(
      .Width(Width)
  ) u_reducer (
      .value_i  (sum),
      .reduced_o(product_d)
  );

  // Every clear has the form of a flip-flop's own synchronous reset, so it costs no LUT.
  always_ff @(posedge clk_i) begin
    if (clear_i || load_a_i) a_q <= clear_i ? '0 : a_i;
    b_q <= clear_i ? '0 : start_i ? Padded'(b_i) : b_q << Digit;
    product_o <= clear_i || start_i ? '0 : product_d;
  end
endmodule
