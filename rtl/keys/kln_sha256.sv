// The 64 rounds of SHA-256 (FIPS 180-4), one a cycle. The program pads the message, and adds the
// state from before a block to the state after it.
//
// The state shifts in and out with h first. Each of a block's 16 words starts a round, and the other
// 48 follow by themselves.
//
// A round is spread over three cycles, so that no sum has more than three terms: first the terms that
// do not depend on the round before, then e, and last a.
module kln_sha256 (
    input logic clk_i,
    input logic clear_i,

    input  logic        put_state_i,
    input  logic        put_message_i,
    input  logic [31:0] word_i,
    output logic        busy_o,

    input  logic        take_i,
    output logic [31:0] word_o   // zero unless it is taken
);
  typedef logic [31:0] word_t;

  function automatic word_t rotated(word_t x, int places);
    return x >> places | x << 32 - places;
  endfunction

  function automatic word_t majority(word_t x, word_t y, word_t z);
    return x & y | x & z | y & z;
  endfunction

  // With one carry chain.
  function automatic word_t sum(word_t x, word_t y, word_t z);
    return (x ^ y ^ z) + (majority(x, y, z) << 1);
  endfunction

  // ---- Which round's word is at which stage

  logic [5:0] round_q;
  logic [5:1] stage_q;
  logic expanding_q, advance;

  assign advance = put_message_i || expanding_q;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {round_q, stage_q, expanding_q, busy_o} <= '0;
    end else begin
      if (advance) {round_q, expanding_q} <= {round_q + 1'b1, round_q >= 6'd15 && round_q != 6'd63};
      stage_q <= {stage_q[4:1], advance};
      busy_o  <= advance || stage_q[4:1] != '0;
    end
  end

  // ---- The schedule. w_q[i] is W(t - i), and oldest_q is the sum's part from W(t - 15) and W(t - 16).

  word_t [15:1] w_q;
  word_t oldest_q, expanded;

  assign expanded = sum(rotated(w_q[2], 17) ^ rotated(w_q[2], 19) ^ w_q[2] >> 10, w_q[7], oldest_q);

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {w_q, oldest_q} <= '0;
    end else if (advance) begin
      w_q <= {w_q[14:1], expanding_q ? expanded : word_i};
      oldest_q <= (rotated(w_q[14], 7) ^ rotated(w_q[14], 18) ^ w_q[14] >> 3) + w_q[15];
    end
  end

  // ---- W + K + h, in stages 1 to 3

  word_t a_q, b_q, c_q, d_q, e_q, f_q, g_q, h_q;
  word_t constant, constant_q, word_q, with_constant_q, ahead_q, ahead_with_d_q;

  kln_sha256_rom u_constants (
      .clk_i,
      .read_i   (1'b1),
      .address_i(round_q),
      .word_o   (constant)
  );

  // This round's h and d. The rounds in stages 4 and 5 have yet to shift them into place.
  word_t h, d;

  assign h = stage_q[4] ? g_q : h_q;
  assign d = &stage_q[5:4] ? b_q : |stage_q[5:4] ? c_q : d_q;

  always_ff @(posedge clk_i) begin
    {constant_q, word_q} <= {constant, w_q[1]};
    with_constant_q <= stage_q[2] ? constant_q + word_q : '0;
    ahead_q <= with_constant_q + h;
    ahead_with_d_q <= sum(with_constant_q, h, d);
  end

  // ---- The standard's T1 and the new e in stage 4, and the new a in stage 5

  word_t sigma_e, sigma_a, choice, t1_q;
  logic shifts;

  assign sigma_e = rotated(e_q, 6) ^ rotated(e_q, 11) ^ rotated(e_q, 25);
  assign sigma_a = rotated(a_q, 2) ^ rotated(a_q, 13) ^ rotated(a_q, 22);
  assign choice  = e_q & f_q | ~e_q & g_q;
  assign shifts  = put_state_i || take_i;

  always_ff @(posedge clk_i) begin
    t1_q <= sum(ahead_q, sigma_e, choice);
    if (clear_i) begin
      {a_q, b_q, c_q, d_q, e_q, f_q, g_q, h_q} <= '0;
    end else begin
      if (stage_q[4] || shifts) begin
        e_q <= stage_q[4] ? sum(ahead_with_d_q, sigma_e, choice) : d_q;
        {f_q, g_q, h_q} <= {e_q, f_q, g_q};
      end
      if (stage_q[5] || shifts) begin
        a_q <= stage_q[5] ? sum(t1_q, sigma_a, majority(a_q, b_q, c_q)) : word_i;
        {b_q, c_q, d_q} <= {a_q, b_q, c_q};
      end
    end
  end

  assign word_o = take_i ? h_q : '0;
endmodule
