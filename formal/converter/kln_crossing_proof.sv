// kln_converter's clock crossing and term buffer, around an abstract expander. Both clocks are
// free (see ticks.v), every register and memory starts in any state, and flush and reset come at
// any time.
module kln_crossing_proof
  import kln_converter_pkg::*;
(
    input logic       clk_i,
    input logic       conv_clk_i,
    input logic       rst_i,
    input logic       flush_i,
    input logic       scalar_valid_i,
    input logic       term_ready_i,
    input logic [2:0] whims_i
);
  localparam int Depth = 2 * MaxTerms;

  logic busy, scalar_ready, term_valid;
  logic [$clog2(Depth):0] occupied;
  term_t term;

  // Words and terms carry serial numbers, so that a loss, a repeat or a swap shows.
  logic [1:0] words_sent_q, words_taken_q;
  logic [2:0] terms_taken_q;
  logic
      was_reset_q = 1'b0, used_q, flushed_in_use_q = 1'b0, waiting_q, unoffered_q, drained_q, live;

  kln_converter dut (
      .clk_i,
      .rst_i,
      .conv_clk_i,
      .flush_i,
      .busy_o          (busy),
      .scalar_valid_i,
      .scalar_ready_o  (scalar_ready),
      .scalar_word_i   (32'(words_sent_q)),
      .scalar_regular_i(1'b1),
      .term_valid_o    (term_valid),
      .term_ready_i,
      .term_o          (term)
  );

  assign live = was_reset_q && !busy;

  always_ff @(posedge clk_i) begin
    if (rst_i) was_reset_q <= 1'b1;
    if (live && flush_i && occupied != '0) flushed_in_use_q <= 1'b1;
    unoffered_q <= busy || (scalar_ready && !scalar_valid_i);
    drained_q   <= busy || (dut.u_words.sent_q == dut.u_words.taken && !scalar_valid_i);
    waiting_q   <= term_valid && !term_ready_i;
    if (busy) begin
      {words_sent_q, terms_taken_q, used_q} <= '0;
    end else begin
      if (scalar_valid_i && scalar_ready) {words_sent_q, used_q} <= {words_sent_q + 2'd1, 1'b1};
      if (term_valid && term_ready_i) terms_taken_q <= terms_taken_q + 1'b1;
    end
  end

  always_ff @(posedge conv_clk_i) begin
    if (dut.conv_rst) words_taken_q <= '0;
    else if (dut.word_valid && dut.word_ready) words_taken_q <= words_taken_q + 1'b1;
  end

  logic [Depth-1:0] dirty, in_use;

  assign occupied = dut.u_buffer.written_q - dut.u_buffer.erased_q;

  for (genvar i = 0; i < Depth; i++) begin : gen_entry
    assign dirty[i]  = dut.u_buffer.u_ram.words[i] != '0;
    assign in_use[i] = $clog2(Depth)'(i - dut.u_buffer.erased_q) < occupied;
  end

  // What a synchroniser samples is about to change in one bit at most.
  function automatic logic one_step(logic [$clog2(Depth):0] count, logic [$clog2(Depth):0] gray);
    logic [$clog2(Depth):0] change = count ^ (count >> 1) ^ gray;
    return (change & (change - 1'b1)) == '0;
  endfunction

  always_comb begin
    if (live) begin
      // This holds in every step, so a word is at rest for as long as it is offered.
      if (dut.word_valid) assert ({dut.word_regular, dut.word[1:0]} == {1'b1, words_taken_q});
      if (scalar_ready) assert (2'(words_sent_q - words_taken_q) < SharePorts);
      if (unoffered_q) assert (dut.u_words.held_q[dut.u_words.in_slot] == '0);
      if (drained_q) assert (dut.u_words.held_q == '0);
      assert (term == (term_valid ? {1'b1, terms_taken_q} : '0));
      if (waiting_q) assert (term_valid);

      if (dut.push) assert (occupied < Depth);
      assert (dirty == in_use);
      if (!used_q) assert (dirty == '0 && !term_valid && !dut.word_valid && !dut.word_regular);

      assert (one_step(dut.u_buffer.written_q, dut.u_buffer.u_written.gray_q));
      assert (one_step(dut.u_buffer.read_q, dut.u_buffer.u_read.gray_q));
    end
    if (was_reset_q && busy) assert (!term_valid && !scalar_ready);

`ifdef COVER
    assume (clk_i && conv_clk_i && rst_i == !was_reset_q);
    assume (scalar_valid_i && whims_i == 3'b011 && flush_i == (live && terms_taken_q == 3'd6));
    assume (term_ready_i == (terms_taken_q != '0 || occupied == Depth));
`endif
    cover (live && occupied == Depth);
    cover (live && terms_taken_q == 3'd5);
    cover (live && words_taken_q == 2'd2);
    cover (live && 2'(words_sent_q - words_taken_q) == SharePorts);
    cover (live && flushed_in_use_q);
  end
endmodule
