// A polynomial of Width >= M coefficients, modulo the field polynomial.
module kln_field_reducer
  import kln_field_pkg::*;
#(
    parameter int Width = 2 * M - 1
) (
    input  logic [Width-1:0] value_i,
    output logic [    M-1:0] reduced_o
);
  // A fold replaces t^M by the polynomial's lower terms, which lowers the degree by Gap.
  localparam int Gap = M - Taps[0];
  localparam int Folds = (Width - M + Gap - 1) / Gap;

  function automatic logic [Width-1:0] fold(logic [Width-1:0] value);
    logic [Width-1:0] lowered = '0;
    for (int i = 0; i < TapCount; i++) lowered ^= value >> M << Taps[i];
    return lowered ^ Width'(value[M-1:0]);
  endfunction

  logic [Width-1:0] folded;
  always_comb begin
    folded = value_i;
    for (int i = 0; i < Folds; i++) folded = fold(folded);
    reduced_o = folded[M-1:0];
  end
endmodule
