// Carries a count that rises by at most one a cycle into another clock domain, in Gray code.
module kln_count_crossing #(
    parameter int Bits = 8
) (
    input logic            in_clk_i,
    input logic [Bits-1:0] in_count_i,

    input  logic            out_clk_i,
    input  logic            out_rst_i,
    output logic [Bits-1:0] out_count_o
);
  logic [Bits-1:0] gray_q, gray;

  always_ff @(posedge in_clk_i) gray_q <= in_count_i ^ (in_count_i >> 1);

  kln_synchronizer #(
      .Bits(Bits)
  ) u_gray (
      .clk_i  (out_clk_i),
      .rst_i  (out_rst_i),
      .value_i(gray_q),
      .value_o(gray)
  );

  always_ff @(posedge out_clk_i) begin
    for (int i = 0; i < Bits; i++) out_count_o[i] <= !out_rst_i && ^(gray >> i);
  end
endmodule
