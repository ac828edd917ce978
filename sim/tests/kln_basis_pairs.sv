// Multiplies every pair of basis vectors at the multiplier's full rate, and counts right products.
module kln_basis_pairs
  import kln_field_pkg::*;
#(
    parameter int Latency  = 1,
    parameter int Interval = 1
) (
    input logic clk_i,
    input logic rst_i,
    // Polynomial basis: t^k. Normal basis: the product of vectors 0 and k, for k below M.
    input logic [M-1:0] products_i[2*M],
    output logic done_o,
    output int right_o
);
  function automatic logic [M-1:0] expected(int i, int j);
    logic [M-1:0] first = products_i[(j-i+M)%M];
    return NormalBasis ? first << i | first >> M - i : products_i[i+j];
  endfunction

  int cycle_q, issued, due;
  logic start;
  logic [M-1:0] product;
  assign start = !rst_i && cycle_q % Interval == 0;
  assign issued = cycle_q / Interval;
  assign due = (cycle_q - Latency) / Interval;
  assign done_o = due >= M * M;

  kln_multiplier u_multiplier (
      .clk_i,
      .clear_i(rst_i),
      .load_a_i(start),
      .a_i(M'(1) << issued / M),
      .start_i(start),
      .b_i(M'(1) << issued % M),
      .product_o(product)
  );

  always_ff @(posedge clk_i) begin
    cycle_q <= rst_i ? 0 : cycle_q + 1;
    if (rst_i) begin
      right_o <= 0;
    end else if (cycle_q == Latency + due * Interval && due >= 0 && !done_o) begin
      if (product == expected(due / M, due % M)) right_o <= right_o + 1;
    end
  end
endmodule
