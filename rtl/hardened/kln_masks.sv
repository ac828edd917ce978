// A hardened engine's randomness: field elements that scale its coordinates, and masks for its
// addresses. The generator runs in every cycle, and takes seeds from the entropy port and the host.
module kln_masks
  import kln_config_pkg::*;
  import kln_fap_pkg::*;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic clear_i, // after each request, and after a flush

    input logic        entropy_valid_i,
    input logic [31:0] entropy_i,

    input verdict_e         verdict_i,
    input logic     [M-1:0] value_i,
    input logic             flag_i,     // with VerdictMask: the host's seed was not zero

    input  logic         lookup_i,
    output logic [M-1:0] element_o, // a cycle later, and never zero; zero in other cycles

    output address_masks_t addresses_o,
    output logic           unseeded_o,   // this request wanted masks before there was a seed
    output logic           fault_o
);
  localparam int SeedWords = 8;

  logic [31:0] word;
  logic [287:0] from_host, from_port;
  assign from_host = verdict_i == VerdictSeed ? 288'(value_i) : '0;
  assign from_port = entropy_valid_i ? 288'(entropy_i) : '0;

  kln_trivium u_generator (
      .clk_i,
      .rst_i,
      .seed_i(from_host ^ from_port),
      .word_o(word)
  );

  // A word counts only if it differs from the one before, so a source that is stuck is no seed.
  logic [7:0] last_byte_q;
  logic [SeedWords-1:0] words_q;  // ones from the bottom, one for each word
  logic draws, seeded;

  assign draws  = verdict_i == VerdictMask;
  assign seeded = words_q[SeedWords-1] || flag_i;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {words_q, last_byte_q} <= '0;
    end else if (draws && flag_i) begin
      words_q <= '1;
    end else if (entropy_valid_i && entropy_i[7:0] != last_byte_q) begin
      words_q <= {words_q[SeedWords-2:0], 1'b1};
      last_byte_q <= entropy_i[7:0];
    end
  end

  logic [M-1:0] gathered_q;
  logic lookup_q, parity_q;

  assign element_o = lookup_q ? gathered_q | M'(1) : '0;
  assign fault_o   = ^addresses_o != parity_q;

  always_ff @(posedge clk_i) begin
    gathered_q <= M'({gathered_q, word});
    lookup_q   <= lookup_i;
    if (clear_i) begin
      {addresses_o, parity_q, unseeded_o} <= '0;
    end else if (draws) begin
      addresses_o <= gathered_q[$bits(addresses_o)-1:0];
      parity_q <= ^gathered_q[$bits(addresses_o)-1:0];
      unseeded_o <= !seeded;
    end
  end
endmodule
