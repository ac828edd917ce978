// Rewrites scalars as terms ±tau^a (tau - mu)^b, on a clock of its own. Every port belongs to the
// core's domain. docs/design/converter.md has the method and the bounds.
module kln_converter
  import kln_converter_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  logic flush_i,  // drop and erase everything
    output logic busy_o,   // from the cycle after flush_i or rst_i until both domains are clean

    input  logic        scalar_valid_i,
    output logic        scalar_ready_o,
    input  logic [31:0] scalar_word_i,    // most significant first
    input  logic        scalar_regular_i,

    output logic  term_valid_o,
    input  logic  term_ready_i,
    output term_t term_o
);
  logic conv_rst, conv_clean;
  logic word_valid, word_ready, word_regular;
  logic [31:0] word;
  logic room, push;
  term_t term;

  kln_flush_crossing u_flush (
      .clk_i,
      .rst_i,
      .flush_i,
      .busy_o,
      .conv_clk_i,
      .conv_rst_o  (conv_rst),
      .conv_clean_i(conv_clean)
  );

  // With two ports the reducer is through a word in four cycles, less than one slot's round trip.
  kln_word_crossing #(
      .Bits (33),
      .Slots(SharePorts)
  ) u_words (
      .in_clk_i   (clk_i),
      .in_rst_i   (busy_o),
      .in_valid_i (scalar_valid_i),
      .in_ready_o (scalar_ready_o),
      .in_word_i  ({scalar_regular_i, scalar_word_i}),
      .out_clk_i  (conv_clk_i),
      .out_rst_i  (conv_rst),
      .out_valid_o(word_valid),
      .out_ready_i(word_ready),
      .out_word_o ({word_regular, word})
  );

  kln_expander u_expander (
      .clk_i         (conv_clk_i),
      .rst_i         (conv_rst),
      .word_valid_i  (word_valid),
      .word_ready_o  (word_ready),
      .word_i        (word),
      .word_regular_i(word_regular),
      .room_i        (room),
      .valid_o       (push),
      .term_o        (term)
  );

  kln_term_buffer #(
      .Bits ($bits(term_t)),
      .Burst(MaxTerms)
  ) u_buffer (
      .write_clk_i(conv_clk_i),
      .write_rst_i(conv_rst),
      .clean_o    (conv_clean),
      .room_o     (room),
      .push_i     (push),
      .entry_i    (term),
      .read_clk_i (clk_i),
      .read_rst_i (rst_i || flush_i || busy_o),
      .valid_o    (term_valid_o),
      .ready_i    (term_ready_i),
      .entry_o    (term_o)
  );

`ifdef KLN_CONTRACTS
  // Nothing holds before the first reset, nor while busy_o is high: then one domain may have been
  // reset and the other not yet.
  bit was_reset_q;
  int terms_q;  // of the scalar that is being converted

  always_ff @(posedge clk_i) if (rst_i) was_reset_q <= 1'b1;

  always_ff @(posedge conv_clk_i) begin
    if (conv_rst) terms_q <= 0;
    else if (push) terms_q <= term.last ? 0 : terms_q + 1;

    if (was_reset_q && !busy_o && push) begin
      AtMostMaxTermsForAScalar : assert (terms_q < MaxTerms);
      PushOnlyIntoAnErasedEntry : assert (u_buffer.u_ram.words[u_buffer.address] == '0);
    end
  end
`endif
endmodule
