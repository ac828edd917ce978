// A Yosys techmap that reads a clock input as "this clock has an edge now". The solver still picks
// any order of edges, coinciding ones too, with a third of the state of sampled clocks.
(* techmap_celltype = "$dff $adff" *)
module ticked_register (
    input              CLK,
    input              ARST,
    input  [WIDTH-1:0] D,
    output [WIDTH-1:0] Q
);
  parameter WIDTH = 1;
  parameter CLK_POLARITY = 1;
  parameter ARST_POLARITY = 1;
  parameter ARST_VALUE = 0;
  parameter _TECHMAP_CELLTYPE_ = "";
  parameter _TECHMAP_WIREINIT_Q_ = {WIDTH{1'bx}};

  wire _TECHMAP_FAIL_ = !CLK_POLARITY || !ARST_POLARITY;
  wire [WIDTH-1:0] _TECHMAP_REMOVEINIT_Q_ = {WIDTH{1'b1}};
  wire reset = _TECHMAP_CELLTYPE_ == "$adff" ? ARST : 1'b0;
  (* init = _TECHMAP_WIREINIT_Q_ *) wire [WIDTH-1:0] state;

  assign Q = reset ? ARST_VALUE : state;

  \$ff #(.WIDTH(WIDTH)) held (.D(CLK && !reset ? D : Q), .Q(state));
endmodule
