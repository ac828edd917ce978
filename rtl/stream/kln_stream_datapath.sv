// The one instruction: register ← (A B + the product before + an operand)^(2^s). The factors A and
// B each load, or add in, a register. Nothing is forwarded, so any stage may be cut to suit the
// clock. The ports are in the order of their stages.
module kln_stream_datapath
  import kln_field_pkg::M;
  import kln_stream_code_pkg::*;
#(
    localparam int FileBits = $clog2(Turns) + RegisterBits
) (
    input logic clk_i,

    input logic [FileBits-1:0] a_address_i,
    input logic [FileBits-1:0] b_address_i,

    // Two cycles later.
    input logic a_adds_i,
    input logic b_adds_i,

    input logic drops_product_i,  // the next operation does not add the product that is there now

    // With the product.
    input logic         fetches_i,
    input logic [M-1:0] operand_i,

    output logic [M-1:0] sum_o,

    input logic [Squarers-1:0] squares_i,  // bit i comes i cycles after the sum

    // After the last squarer.
    input logic blanks_i,
    input logic writes_one_i,

    input logic                writes_i,
    input logic [FileBits-1:0] write_address_i
);
  logic [M-1:0] written_q, factors[2], product, before_q;

  // Each factor has a copy of the registers, since a block RAM of this width has one read port.
  for (genvar i = 0; i < 2; i++) begin : gen_port
    logic [M-1:0] read, read_q, factor_q;

    kln_ram #(
        .Depth  (2 ** FileBits),
        .Bits   (M),
        .Strobes(1)
    ) u_registers (
        .clk_i,
        .write_strobe_i(writes_i),
        .write_address_i,
        .write_data_i  (written_q),
        .read_address_i(i == 0 ? a_address_i : b_address_i),
        .read_data_o   (read)
    );

    assign factors[i] = read_q ^ factor_q & {M{i == 0 ? a_adds_i : b_adds_i}};
    always_ff @(posedge clk_i) {read_q, factor_q} <= {read, factors[i]};
  end

  kln_multiplier u_multiplier (
      .clk_i,
      .clear_i  (1'b0),
      .load_a_i (1'b1),
      .a_i      (factors[0]),
      .start_i  (1'b1),
      .b_i      (factors[1]),
      .product_o(product)
  );

  always_ff @(posedge clk_i) begin
    before_q <= drops_product_i ? '0 : product;
    sum_o    <= product ^ before_q ^ operand_i & {M{fetches_i}};
  end

  for (genvar i = 0; i < Squarers; i++) begin : gen_squarer
    logic [M-1:0] value, square, value_q;

    if (i == 0) begin : gen_first
      assign value = sum_o;
    end else begin : gen_next
      assign value = gen_squarer[i-1].value_q;
    end

    kln_squarer #(
        .Times(SquarerSizes[i])
    ) u_squarer (
        .a_i     (value),
        .square_o(square)
    );

    always_ff @(posedge clk_i) value_q <= squares_i[i] ? square : value;
  end

  always_ff @(posedge clk_i) begin
    written_q <= blanks_i ? M'(writes_one_i) : gen_squarer[Squarers-1].value_q;
  end
endmodule
