// a^(2^Times), combinational.
module kln_squarer
  import kln_field_pkg::*;
#(
    parameter int Times = 1
) (
    input  logic [M-1:0] a_i,
    output logic [M-1:0] square_o
);
  localparam int Chunks = (M + 15) / 16;

  // Moves bit i to bit 2i. This is only wiring; the masks let a simulator do it a word at a time.
  function automatic logic [32*Chunks-1:0] spread(logic [M-1:0] value);
    logic [16*Chunks-1:0] padded = (16 * Chunks)'(value);
    logic [32*Chunks-1:0] result;
    for (int i = 0; i < Chunks; i++) begin
      logic [31:0] word = 32'(padded[16*i+:16]);
      word = (word | word << 8) & 32'h00ff00ff;
      word = (word | word << 4) & 32'h0f0f0f0f;
      word = (word | word << 2) & 32'h33333333;
      result[32*i+:32] = (word | word << 1) & 32'h55555555;
    end
    return result;
  endfunction

  if (NormalBasis || Times == 0) begin : gen_rotation
    assign square_o = a_i << Times % M | a_i >> M - Times % M;
  end else begin : gen_chain
    for (genvar i = 0; i < Times; i++) begin : gen_step
      logic [M-1:0] operand, square;
      if (i == 0) begin : gen_first
        assign operand = a_i;
      end else begin : gen_next
        assign operand = gen_step[i-1].square;
      end
      kln_field_reducer u_reducer (
          .value_i  ((2 * M - 1)'(spread(operand))),
          .reduced_o(square)
      );
    end
    assign square_o = gen_step[Times-1].square;
  end
endmodule
