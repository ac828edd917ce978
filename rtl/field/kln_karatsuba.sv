// Lanes independent products of polynomials with Size coefficients, by Levels of Karatsuba's rule.
// Bit l of element i is coefficient i of lane l. Each level halves the size and triples the
// lanes, so the whole tree of products is one chain of instances working on wide vectors.
//
// A level registers its operands if its bit is set in OperandRegisters, and its product if its bit
// is set in ProductRegisters. The leaves are level 0.
module kln_karatsuba #(
    parameter int Size = 1,
    parameter int Lanes = 1,
    parameter int Levels = 0,
    parameter int OperandRegisters = 0,
    parameter int ProductRegisters = 0
) (
    input  logic             clk_i,
    input  logic [Lanes-1:0] a_i      [    Size],
    input  logic [Lanes-1:0] b_i      [    Size],
    output logic [Lanes-1:0] product_o[2*Size-1]
);
  logic [Lanes-1:0] a[Size], b[Size], product[2*Size-1];

  if (OperandRegisters[Levels]) begin : gen_operands
    logic [Lanes-1:0] a_q[Size], b_q[Size];
    always_ff @(posedge clk_i) begin
      a_q <= a_i;
      b_q <= b_i;
    end
    assign a = a_q;
    assign b = b_q;
  end else begin : gen_direct
    assign a = a_i;
    assign b = b_i;
  end

  if (Levels == 0) begin : gen_leaves
    kln_schoolbook #(
        .Size (Size),
        .Lanes(Lanes)
    ) u_leaves (
        .a_i      (a),
        .b_i      (b),
        .product_o(product)
    );
  end else begin : gen_split
    localparam int Half = (Size + 1) / 2;
    localparam int Terms = 2 * Half - 1;

    typedef struct packed {logic [Lanes-1:0] high, middle, low;} parts_t;

    function automatic parts_t split(logic [Lanes-1:0] low, logic [Lanes-1:0] high);
      return '{high: high, middle: low ^ high, low: low};
    endfunction

    parts_t a_parts[Half], b_parts[Half], parts[Terms];
    always_comb begin
      for (int i = 0; i < Half; i++) begin
        a_parts[i] = split(a[i], Half + i < Size ? a[Half+i] : '0);
        b_parts[i] = split(b[i], Half + i < Size ? b[Half+i] : '0);
      end
    end

    kln_karatsuba #(
        .Size(Half),
        .Lanes(3 * Lanes),
        .Levels(Levels - 1),
        .OperandRegisters(OperandRegisters),
        .ProductRegisters(ProductRegisters)
    ) u_parts (
        .clk_i,
        .a_i(a_parts),
        .b_i(b_parts),
        .product_o(parts)
    );

    // low + (low + middle + high) t^Half + high t^(2 Half): at most four terms a coefficient.
    always_comb begin
      for (int i = 0; i < Terms; i++) product[i] = parts[i].low;
      product[Terms] = '0;
      for (int i = 2 * Half; i < 2 * Size - 1; i++) product[i] = parts[i-2*Half].high;
      for (int i = 0; i < Terms; i++) begin
        product[Half+i] ^= parts[i].low ^ parts[i].middle ^ parts[i].high;
      end
    end
  end

  if (ProductRegisters[Levels]) begin : gen_registered
    always_ff @(posedge clk_i) product_o <= product;
  end else begin : gen_combinational
    assign product_o = product;
  end
endmodule
