// The sum of x[i] & y[i]. Terms are added in pairs first: two of them fill a four-input LUT.
module kln_dot_product #(
    parameter int Width = 1,
    parameter int Count = 1
) (
    input  logic [Width-1:0] x_i  [Count],
    input  logic [Width-1:0] y_i  [Count],
    output logic [Width-1:0] sum_o
);
  localparam int Pairs = (Count + 1) / 2;

  logic [Width-1:0] pairs[Pairs];
  for (genvar i = 0; i < Pairs; i++) begin : gen_pair
    if (2 * i + 1 < Count) begin : gen_two
      assign pairs[i] = x_i[2*i] & y_i[2*i] ^ x_i[2*i+1] & y_i[2*i+1];
    end else begin : gen_one
      assign pairs[i] = x_i[2*i] & y_i[2*i];
    end
  end

  kln_xor_tree #(
      .Width(Width),
      .Count(Pairs)
  ) u_tree (
      .terms_i(pairs),
      .sum_o
  );
endmodule
