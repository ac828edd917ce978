// The stimulus that reaches kln_timing_proof's covers: a request with two scalars that differ, and
// a program that opens one, takes its terms and ends.
module kln_timing_script
  import kln_config_pkg::*;
  import kln_converter_pkg::term_t;
  import kln_microcode_pkg::*;
(
    input logic clk_i
);
  // Clear, U, the command LADDER.
  localparam logic [3:0][11:0] Addresses = {12'h000, 12'h680, 12'h700, 12'h020};
  localparam logic [3:0][31:0] Data = {32'd0, 32'd1, 32'd5, 32'd4};

  logic [1:0] step_q = '0;
  logic [5:0] running_for_q = '0;
  logic writing;
  logic [31:0] data[2];
  term_t term[2];
  instruction_t word;

  assign writing = u.started_q && step_q != 3;
  assign data = '{Data[step_q], Data[step_q] + 32'(step_q == 1)};
  assign term = '{'{default: '0}, '{negative: 1'b1, default: '0}};

  always_ff @(posedge clk_i) begin
    if (writing && u.gen_copy[0].handshakes[0]) step_q <= step_q + 1'b1;
    running_for_q <= u.gen_copy[0].top.u_core.from_engines[0].idle ? '0 : running_for_q + 1'b1;
  end

  always_comb begin
    word = '0;
    word.terms = TermsNext;
    if (running_for_q == 1) word.terms = HasConverter ? TermsOpenExpansion : TermsOpenBits;
    if (running_for_q == 1 && TableFirst) word.terms = TermsOpenWindows;
    if (running_for_q == 1 && HasDigits) word.terms = TermsOpenDigits;
    if (&running_for_q || u.gen_copy[0].top.u_core.gen_engine[0].u_engine.wiping) begin
      word = '0;
      word.flow = FlowDone;
    end
    // A hardened engine takes no term once it has met a word without its signature.
    for (int i = SignatureBits; i < $bits(word); i++) word.signature[i%SignatureBits] ^= word[i];
  end

  kln_timing_proof u (
      .clk_i,
      .rst_i    (1'b0),
      .awvalid_i(writing),
      .awaddr_i (Addresses[step_q]),
      .wvalid_i (writing),
      .wdata_i  (data),
      .wstrb_i  ('1),
      .bready_i (1'b1),
      .arvalid_i(1'b0),
      .araddr_i ('0),
      .rready_i (1'b1),
      .entropy_i('{default: '0}),
      .word_i   (word),
      .pace_i   (3'b110),
      .last_i   (1'b1),
      .term_i   (term)
  );
endmodule
