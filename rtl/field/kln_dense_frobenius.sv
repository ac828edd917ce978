// A power of the Frobenius map that no short chain of squarings reaches, such as ten square roots.
// It is linear, so each bit of the image is a sum of bits of a_i: DenseRows says which, and about
// half of them take part.
//
// a_i is cut into slices, and the images of the slices are added up.
module kln_dense_frobenius
  import kln_field_pkg::*;
(
    input  logic         clk_i,
    input  logic         valid_i,   // else a_i counts as zero
    input  logic [M-1:0] a_i,
    input  logic [M-1:0] addend_i,  // a cycle after a_i
    output logic [M-1:0] image_o    // two cycles after a_i
);
  // A slice is four groups, and a group of four bits fills a LUT. In a large field the wires run
  // out before the LUTs do. A smaller group has fewer sums, so more LUTs can share each wire.
  localparam int GroupBits = M < 256 ? 4 : 3;
  localparam int SliceBits = 4 * GroupBits;
  localparam int Slices = (M + SliceBits - 1) / SliceBits;

  logic [M-1:0] terms[Slices+1], image;

  for (genvar i = 0; i < Slices; i++) begin : gen_slice
    kln_dense_slice #(
        .GroupBits(GroupBits),
        .First    (i * SliceBits)
    ) u_slice (
        .clk_i,
        .valid_i,
        .bits_i (SliceBits'({a_i >> i * SliceBits})),  // the braces keep the shift M bits wide
        .image_o(terms[i])
    );
  end
  assign terms[Slices] = addend_i;

  kln_xor_tree #(
      .Width(M),
      .Count(Slices + 1)
  ) u_sum (
      .terms_i(terms),
      .sum_o  (image)
  );

  always_ff @(posedge clk_i) image_o <= image;
endmodule
