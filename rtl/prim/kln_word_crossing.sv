// Hands words to another clock domain, one at a time, by a two-phase handshake. sent_q toggles for
// each word, and taken_q follows it. The word itself needs no synchroniser: it stays in held_q from
// before the toggle arrives until the answer is back. Then it is erased.
module kln_word_crossing #(
    parameter int Bits = 32
) (
    input  logic            in_clk_i,
    input  logic            in_rst_i,
    input  logic            in_valid_i,
    output logic            in_ready_o,
    input  logic [Bits-1:0] in_word_i,

    input  logic            out_clk_i,
    input  logic            out_rst_i,
    output logic            out_valid_o,
    input  logic            out_ready_i,
    output logic [Bits-1:0] out_word_o
);
  logic [Bits-1:0] held_q;
  logic sent_q, taken_q, sent, taken;

  assign in_ready_o  = !in_rst_i && sent_q == taken;
  assign out_valid_o = sent != taken_q;
  assign out_word_o  = held_q;

  always_ff @(posedge in_clk_i) begin
    if (in_rst_i) begin
      sent_q <= 1'b0;
      held_q <= '0;
    end else if (sent_q == taken) begin
      sent_q <= sent_q ^ in_valid_i;
      held_q <= in_valid_i ? in_word_i : '0;
    end
  end

  always_ff @(posedge out_clk_i) begin
    if (out_rst_i) taken_q <= 1'b0;
    else if (out_ready_i) taken_q <= sent;
  end

  kln_synchronizer u_sent (
      .clk_i  (out_clk_i),
      .rst_i  (out_rst_i),
      .value_i(sent_q),
      .value_o(sent)
  );

  kln_synchronizer u_taken (
      .clk_i  (in_clk_i),
      .rst_i  (in_rst_i),
      .value_i(taken_q),
      .value_o(taken)
  );
endmodule
