// Two converters get other scalars at the same times, in regular mode or with fixed windows. At any
// ratio of the clocks they agree on every register that exemptions.py does not list as secret: so
// on when they take a word, when they offer a term, and which term is the last. They start in any
// two states that agree in this way.
module kln_regular_proof
  import kln_converter_pkg::*;
(
    input logic        clk_i,
    input logic        conv_clk_i,
    input logic        rst_i,
    input logic        flush_i,
    input logic        scalar_valid_i,
    input logic [31:0] scalar_word_i [2],
    input logic        term_ready_i
);
  logic started_q = 1'b0;
  always_ff @(posedge clk_i) started_q <= 1'b1;

  for (genvar i = 0; i < 2; i++) begin : gen_copy
    logic busy, scalar_ready, term_valid, orderly;
    logic [2**$clog2(2*MaxTerms):0] lasts;
    term_t term;

    kln_converter top (
        .clk_i,
        .rst_i,
        .conv_clk_i,
        .flush_i,
        .busy_o          (busy),
        .scalar_valid_i,
        .scalar_ready_o  (scalar_ready),
        .scalar_word_i   (scalar_word_i[i]),
        .scalar_regular_i(1'b1),
        .term_valid_o    (term_valid),
        .term_ready_i,
        .term_o          (term)
    );

    always_comb begin
      foreach (top.u_buffer.u_ram.words[e]) lasts[e] = top.u_buffer.u_ram.words[e][$bits(term_t)-1];
      lasts[$high(lasts)] = top.u_buffer.fetched[$bits(term_t)-1];
    end

    logic has_word, scanning, reduced, running;
    assign has_word = top.u_expander.u_reducer.word_valid_q;
    assign scanning = top.u_expander.u_reducer.scanning_q;
    assign {reduced, running} = {top.u_expander.reduced, top.u_expander.run_q};

    logic ends_early;
    if (UsesFixedWindows) begin : gen_fixed
      assign ends_early = 1'b0;
    end else begin : gen_window
      assign ends_early = top.u_expander.gen_window.u_recoder.term_q.last;
    end

    // A reset leaves this true.
    always_comb begin
      orderly = !ends_early;
      if (has_word) orderly &= top.u_expander.u_reducer.word_regular_q;
      if (!scanning) orderly &= top.u_expander.regular && top.u_expander.u_reducer.begun_q;
      if (reduced) orderly &= !scanning;
      if (running) orderly &= reduced && !top.u_expander.restart_q;
    end

    // The proof of the clock crossing shows that a word arrives as it was sent.
    always_comb if (top.word_valid) assume (top.word_regular);
  end

  kln_agreement u_agreement (.given_i(!started_q));

  logic agree;
  assign agree = gen_copy[0].orderly && gen_copy[1].orderly &&
      gen_copy[0].lasts == gen_copy[1].lasts && gen_copy[0].term.last == gen_copy[1].term.last;

  always_comb begin
    if (!started_q) begin
      assume (agree);
    end else begin
      assert (agree);
      assert (gen_copy[0].busy == gen_copy[1].busy);
      assert (gen_copy[0].scalar_ready == gen_copy[1].scalar_ready);
      assert (gen_copy[0].term_valid == gen_copy[1].term_valid);
    end
    cover (started_q && gen_copy[0].term_valid && gen_copy[0].term.last &&
           gen_copy[0].term != gen_copy[1].term);
    cover (started_q && gen_copy[0].top.push && gen_copy[0].top.term != gen_copy[1].top.term);
    cover (started_q && gen_copy[0].top.conv_rst && gen_copy[0].top.u_expander.restart_q);
  end
endmodule
