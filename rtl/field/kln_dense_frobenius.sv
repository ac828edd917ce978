// A power of the Frobenius map that no short chain of squarings reaches, such as ten square roots.
// It is linear, so each bit of the image is a sum of bits of a_i: DenseRows says which, and about
// half of them take part.
//
// The sums share work, by the method of the four Russians. The first cycle forms every sum within
// each small group of bits. The second adds one of those from each group, and addend_i.
module kln_dense_frobenius
  import kln_field_pkg::*;
(
    input  logic         clk_i,
    input  logic         valid_i,   // else a_i counts as zero
    input  logic [M-1:0] a_i,
    input  logic [M-1:0] addend_i,  // a cycle after a_i
    output logic [M-1:0] image_o    // two cycles after a_i
);
  // Four bits fill a LUT. A larger field takes five, so that three levels of LUTs add the groups.
  localparam int GroupBits = M < 4 * 64 ? 4 : 5;
  localparam int Groups = (M + GroupBits - 1) / GroupBits;
  localparam int Subsets = 2 ** GroupBits;
  typedef logic [Groups-1:0][GroupBits-1:0] grouped_t;

  grouped_t a;
  logic [Groups-1:0][Subsets-1:0] sums_q;
  assign a = $bits(grouped_t)'(a_i);

  // Bit s is set if subset s has this member.
  function automatic logic [Subsets-1:0] subsets_with(int member);
    logic [Subsets-1:0] found;
    for (int s = 0; s < Subsets; s++) found[s] = 1'(s >> member);
    return found;
  endfunction

  for (genvar group = 0; group < Groups; group++) begin : gen_group
    logic [Subsets-1:0] sums;
    always_comb begin
      sums = '0;
      for (int i = 0; i < GroupBits; i++) sums ^= {Subsets{a[group][i]}} & subsets_with(i);
    end
    always_ff @(posedge clk_i) sums_q[group] <= valid_i ? sums : '0;
  end

  logic [M-1:0] image;
  for (genvar i = 0; i < M; i++) begin : gen_bit
    localparam grouped_t Row = $bits(grouped_t)'(DenseRows[i]);
    logic [Groups-1:0] chosen;
    always_comb
      for (int group = 0; group < Groups; group++) chosen[group] = sums_q[group][Row[group]];
    assign image[i] = ^{addend_i[i], chosen};
  end

  always_ff @(posedge clk_i) image_o <= image;
endmodule
