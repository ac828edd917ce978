// a^(2^amount) in normal basis, where a squaring is a rotation by one place.
module kln_rotator
  import kln_field_pkg::*;
(
    input  logic [M-1:0] a_i,
    input  logic [  5:0] amount_i,
    output logic [M-1:0] rotated_o
);
  always_comb begin
    rotated_o = a_i;
    for (int i = 0; i < 6; i++) begin
      if (amount_i[i]) rotated_o = rotated_o << (1 << i) % M | rotated_o >> M - (1 << i) % M;
    end
  end
endmodule
