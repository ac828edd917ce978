// Lanes independent products of polynomials with Size coefficients, combinational.
// Bit l of element i is coefficient i of lane l.
module kln_schoolbook #(
    parameter int Size  = 1,
    parameter int Lanes = 1
) (
    input  logic [Lanes-1:0] a_i      [    Size],
    input  logic [Lanes-1:0] b_i      [    Size],
    output logic [Lanes-1:0] product_o[2*Size-1]
);
  for (genvar k = 0; k < 2 * Size - 1; k++) begin : gen_coefficient
    localparam int First = k < Size ? 0 : k - Size + 1;
    localparam int Count = k + 1 - 2 * First;

    logic [Lanes-1:0] x[Count], y[Count];
    for (genvar i = 0; i < Count; i++) begin : gen_term
      assign x[i] = a_i[First+i];
      assign y[i] = b_i[k-First-i];
    end

    kln_dot_product #(
        .Width(Lanes),
        .Count(Count)
    ) u_sum (
        .x_i  (x),
        .y_i  (y),
        .sum_o(product_o[k])
    );
  end
endmodule
