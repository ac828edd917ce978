// One of several registers with the same input. As a module of its own, it is not merged with them.
(* keep_hierarchy = "yes" *)
module kln_copy #(
    parameter int Width = 1
) (
    input  logic             clk_i,
    input  logic [Width-1:0] next_i,
    output logic [Width-1:0] value_o
);
  always_ff @(posedge clk_i) value_o <= next_i;
endmodule
