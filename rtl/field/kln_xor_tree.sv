// The sum of Count vectors. Each node adds four, so that it fills a four-input LUT.
module kln_xor_tree #(
    parameter int Width = 1,
    parameter int Count = 1
) (
    input  logic [Width-1:0] terms_i[Count],
    output logic [Width-1:0] sum_o
);
  // A queue: each new node sums the four oldest entries, and joins the end.
  localparam int Nodes = (Count + 1) / 3;

  logic [Width-1:0] queue[Count+Nodes];
  always_comb begin
    for (int i = 0; i < Count; i++) queue[i] = terms_i[i];
    for (int i = 0; i < Nodes; i++) begin
      queue[Count+i] = '0;
      for (int j = 0; j < 4; j++) if (4 * i + j < Count + i) queue[Count+i] ^= queue[4*i+j];
    end
    sum_o = queue[Count+Nodes-1];
  end
endmodule
