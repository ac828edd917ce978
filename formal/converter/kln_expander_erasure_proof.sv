// After its last term or a reset, the expander erases itself unless it has another word: from any
// state, everything in it is zero Settle cycles later. exemptions.py lists the exceptions.
module kln_expander_erasure_proof
  import kln_converter_pkg::*;
(
    input logic        clk_i,
    input logic        rst_i,
    input logic        word_valid_i,
    input logic [31:0] word_i,
    input logic        word_regular_i,
    input logic        room_i
);
  localparam int Settle = 7;

  logic  valid;
  term_t term;

  kln_expander dut (
      .word_ready_o(),
      .valid_o     (valid),
      .term_o      (term),
      .*
  );

  // Bit i is set if the work ended i + 1 cycles ago, and no word has been there since.
  logic [Settle-1:0] quiet_q = '0;
  logic ends, has_word, used_q = 1'b0;

  assign ends = rst_i || dut.finish;
  assign has_word = word_valid_i || dut.u_reducer.word_valid_q && !rst_i;

  always_ff @(posedge clk_i) begin
    quiet_q <= has_word ? '0 : {quiet_q[Settle-1] || quiet_q[Settle-2], quiet_q[Settle-3:0], ends};
    if (valid && term.last && !term.empty) used_q <= 1'b1;
  end

  kln_erased u_erased (.check_i(quiet_q[Settle-1]));

  always_comb cover (used_q && quiet_q[Settle-1]);
endmodule
