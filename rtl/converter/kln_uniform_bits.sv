// Tells whether the bits of the previous cycle were all equal. The register stands in the middle
// of the tree, which keeps a test of hundreds of bits off the critical path.
module kln_uniform_bits #(
    parameter int Bits = 80
) (
    input  logic            clk_i,
    input  logic [Bits-1:0] bits_i,
    output logic            uniform_o
);
  localparam int Stride = 15;
  localparam int Groups = (Bits - 2) / Stride + 1;

  logic [Groups-1:0] uniform_q;

  // Neighbouring groups share a bit.
  for (genvar i = 0; i < Groups; i++) begin : gen_group
    localparam int Low = i * Stride;
    localparam int High = i == Groups - 1 ? Bits - 1 : Low + Stride;

    always_ff @(posedge clk_i) uniform_q[i] <= &bits_i[High:Low] || ~|bits_i[High:Low];
  end

  assign uniform_o = &uniform_q;
endmodule
