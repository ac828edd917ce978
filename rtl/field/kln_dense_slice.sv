// The dense Frobenius image of four groups of bits, from bit First of an element on.
//
// The bits of the image share work, by the method of the four Russians. A register holds every sum
// within each group, and one LUT for each bit adds one of those from each group.
//
// As a module, it keeps those LUTs from reading other slices, so the wires of the sums stay short.
module kln_dense_slice
  import kln_field_pkg::*;
#(
    parameter int GroupBits = 4,
    parameter int First = 0
) (
    input  logic                        clk_i,
    input  logic                        valid_i,  // else bits_i count as zero
    input  logic [  3:0][GroupBits-1:0] bits_i,
    output logic [M-1:0]                image_o   // a cycle after bits_i
);
  localparam int Subsets = 2 ** GroupBits;
  typedef logic [3:0][GroupBits-1:0] grouped_t;

  // Bit s is set if subset s has this member.
  function automatic logic [Subsets-1:0] subsets_with(int member);
    logic [Subsets-1:0] found;
    for (int s = 0; s < Subsets; s++) found[s] = 1'(s >> member);
    return found;
  endfunction

  logic [3:0][Subsets-1:0] sums, sums_q;

  always_comb begin
    sums = '0;
    for (int group = 0; group < 4; group++) begin
      for (int i = 0; i < GroupBits; i++) begin
        sums[group] ^= {Subsets{bits_i[group][i]}} & subsets_with(i);
      end
    end
  end

  always_ff @(posedge clk_i) sums_q <= valid_i ? sums : '0;

  for (genvar i = 0; i < M; i++) begin : gen_bit
    localparam grouped_t Row = $bits(grouped_t)'({DenseRows[i] >> First});
    logic [3:0] chosen;
    always_comb for (int group = 0; group < 4; group++) chosen[group] = sums_q[group][Row[group]];
    assign image_o[i] = ^chosen;
  end
endmodule
