// Carries a level, or a Gray-coded count, into another clock domain.
module kln_synchronizer #(
    parameter int Bits = 1
) (
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic [Bits-1:0] value_i,  // straight from a register
    output logic [Bits-1:0] value_o
);
  (* async_reg = "true" *) logic [Bits-1:0] first_q, second_q;

  always_ff @(posedge clk_i) begin
    first_q  <= rst_i ? '0 : value_i;
    second_q <= rst_i ? '0 : first_q;
  end

  assign value_o = second_q;
endmodule
