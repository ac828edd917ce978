// Digit-serial Massey-Omura multiplier for a Gaussian normal basis.
//
// Bit k of a product is one fixed bilinear form of the operands rotated right by k. Digit copies
// of the form give Digit bits a cycle, least significant first, while the operands rotate.
// A register in the middle of the form's adder tree takes the long wires out of its second half.
module kln_massey_omura
  import kln_field_pkg::*;
(
    input  logic         clk_i,
    input  logic         clear_i,
    input  logic         load_a_i,
    input  logic [M-1:0] a_i,
    input  logic         start_i,
    input  logic [M-1:0] b_i,
    output logic [M-1:0] product_o
);
  localparam int Padded = Digits * Digit;
  localparam int GroupRows = 8;
  localparam int Groups = (M + GroupRows - 1) / GroupRows;

  logic [M-1:0] a_q, b_q;
  logic a_waits_q;

  // Every rotation of an operand is a slice of these.
  logic [M+Digit-1:0] a_ring, b_ring;
  assign a_ring = {a_q[Digit-1:0], a_q};
  assign b_ring = {b_q[Digit-1:0], b_q};

  always_ff @(posedge clk_i) begin
    a_waits_q <= !clear_i && !start_i && (load_a_i || a_waits_q);
    if (clear_i) a_q <= '0;
    else if (load_a_i) a_q <= a_i;
    else if (!a_waits_q) a_q <= a_ring[Digit+:M];
    b_q <= clear_i ? '0 : start_i ? b_i : b_ring[Digit+:M];
  end

  function automatic logic [Digit-1:0] row_sum(logic [M+Digit-1:0] ring,
                                               logic [BasisType-1:0][IndexBits-1:0] row);
    logic [Digit-1:0] sum = '0;
    for (int n = 0; n < BasisType; n++) if (int'(row[n]) < M) sum ^= ring[int'(row[n])+:Digit];
    return sum;
  endfunction

  logic [Digit-1:0] groups_d[Groups], groups_q[Groups];
  for (genvar g = 0; g < Groups; g++) begin : gen_group
    localparam int First = g * GroupRows;
    localparam int Rows = M - First < GroupRows ? M - First : GroupRows;

    logic [Digit-1:0] x[Rows], y[Rows];
    for (genvar i = 0; i < Rows; i++) begin : gen_row
      assign x[i] = a_ring[First+i+:Digit];
      assign y[i] = row_sum(b_ring, ProductTable[First+i]);
    end

    kln_dot_product #(
        .Width(Digit),
        .Count(Rows)
    ) u_sum (
        .x_i  (x),
        .y_i  (y),
        .sum_o(groups_d[g])
    );
  end
  always_ff @(posedge clk_i) groups_q <= groups_d;

  logic [Digit-1:0] digit;
  kln_xor_tree #(
      .Width(Digit),
      .Count(Groups)
  ) u_digit (
      .terms_i(groups_q),
      .sum_o  (digit)
  );

  logic [Padded-1:0] product_q;
  always_ff @(posedge clk_i) product_q <= Padded'({digit, product_q} >> Digit);
  assign product_o = product_q[M-1:0];
endmodule
