// Gathers the unsigned tau-adic digits in blocks of Width, and looks up each block's shortest
// expansion. That has at most Width terms, so it is out before the next block is complete.
module kln_block_recoder
  import kln_converter_pkg::*;
(
    input logic clk_i,
    input logic run_i,  // the remainder is dividing; low clears everything

    input logic [RemainderBits-1:0] x_i,
    input logic [RemainderBits-1:0] y_i,

    output logic  valid_o,
    output term_t term_o
);
  localparam int PhaseBits = $clog2(Width);

  logic [PhaseBits-1:0] phase_q;
  logic [Width-1:0] block_q;
  logic [ABits-1:0] base_q;
  logic block_ends, complete_q, loading_q, final_q;

  assign block_ends = phase_q == PhaseBits'(Width - 1);

  always_ff @(posedge clk_i) begin
    if (!run_i) begin
      {phase_q, block_q, base_q, complete_q, loading_q, final_q} <= '0;
    end else begin
      phase_q    <= block_ends ? '0 : phase_q + 1'b1;
      block_q    <= {x_i[0], block_q[Width-1:1]};
      complete_q <= block_ends && !final_q;
      loading_q  <= complete_q;
      if (complete_q) final_q <= x_i == '0 && y_i == '0;
      if (loading_q) base_q <= base_q + ABits'(Width);
    end
  end

  kln_term_table u_table (
      .clk_i,
      .clear_i  (!run_i),
      .start_i  (complete_q),
      .index_i  (IndexBits'(block_q)),
      .base_i   (base_q),
      .final_i  (final_q),
      .regular_i(1'b0),
      .valid_o,
      .term_o
  );
endmodule
