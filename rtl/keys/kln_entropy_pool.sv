// Keeps the words from the entropy port until a command takes them. Each is used once at most.
//
// This is no generator, and cannot judge the source. It only drops a word that equals the one
// before, so that a source which is stuck, or tied to a constant, never fills the pool.
module kln_entropy_pool
  import kln_key_pkg::PoolWords;
(
    input logic clk_i,
    input logic rst_i,
    input logic clear_i, // drops the rest of a pool that is partly taken

    input logic        entropy_valid_i,
    input logic [31:0] entropy_i,

    output logic        full_o,
    input  logic        take_i,  // the oldest word first
    output logic [31:0] word_o   // zero unless it is taken
);
  logic [PoolWords-1:0][31:0] words_q;  // the newest is at the bottom
  logic [PoolWords-1:0] filled_q;  // ones from the bottom, one for each word
  logic draining_q, offered_q, novel_q;
  logic [31:0] offer_q;

  // A word waits in offer_q for two cycles: it is compared in the first, and stored in the second.
  logic free;
  assign free = !offered_q && !novel_q;

  always_ff @(posedge clk_i) begin
    if (rst_i || full_o || draining_q) begin
      {offered_q, novel_q, offer_q} <= '0;
    end else begin
      offered_q <= free && entropy_valid_i;
      novel_q   <= offered_q && offer_q != words_q[0];
      if (!offered_q) offer_q <= free && entropy_valid_i ? entropy_i : '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || (clear_i && (draining_q || take_i))) begin
      {words_q, filled_q, draining_q} <= '0;
    end else if (take_i) begin
      words_q <= {words_q[PoolWords-2:0], 32'd0};
      filled_q <= filled_q >> 1;
      draining_q <= filled_q[1];
    end else if (novel_q) begin
      words_q  <= {words_q[PoolWords-2:0], offer_q};
      filled_q <= {filled_q[PoolWords-2:0], 1'b1};
    end
  end

  assign full_o = filled_q[PoolWords-1];
  assign word_o = take_i ? words_q[PoolWords-1] : '0;

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i)
    if (!rst_i && take_i)
      TakeOnlyAFullPool : assert (full_o || draining_q);
`endif
endmodule
