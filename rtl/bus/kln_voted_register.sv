// The state of a bus's handshake. A hardened core keeps it three times and takes the majority.
// Noticing a flip would not do, since the abort that ends a fault has to come over this same bus.
module kln_voted_register #(
    parameter int Width = 1
) (
    input  logic             clk_i,
    input  logic [Width-1:0] next_i,
    output logic [Width-1:0] value_o
);
  if (kln_config_pkg::Hardened) begin : gen_hardened
    logic [Width-1:0] first, second, third;

    kln_copy #(
        .Width(Width)
    ) u_first (
        .clk_i,
        .next_i,
        .value_o(first)
    );
    kln_copy #(
        .Width(Width)
    ) u_second (
        .clk_i,
        .next_i,
        .value_o(second)
    );
    kln_copy #(
        .Width(Width)
    ) u_third (
        .clk_i,
        .next_i,
        .value_o(third)
    );

    assign value_o = (first & second) | (third & (first | second));
  end else begin : gen_plain
    always_ff @(posedge clk_i) value_o <= next_i;
  end
endmodule
