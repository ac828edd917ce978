// Hands words to another clock domain by a two-phase handshake. sent_q toggles for each word, and
// taken_q follows it. The word itself needs no synchroniser: it stays in held_q from before the
// toggle arrives until the answer is back. Then it is erased.
//
// That round trip takes six cycles at equal clocks. Two slots take turns, and halve it.
module kln_word_crossing #(
    parameter int Bits  = 32,
    parameter int Slots = 1    // or 2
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
  logic [Slots-1:0][Bits-1:0] held_q;
  logic [Slots-1:0] sent_q, taken_q, sent, taken;
  logic in_slot, out_slot;

  // The toggles of two slots are a count in Gray code, whose parity says whose turn it is.
  assign in_slot     = Slots == 2 && ^sent_q;
  assign out_slot    = Slots == 2 && ^taken_q;

  assign in_ready_o  = !in_rst_i && sent_q[in_slot] == taken[in_slot];
  assign out_valid_o = sent[out_slot] != taken_q[out_slot];
  assign out_word_o  = held_q[out_slot];

  always_ff @(posedge in_clk_i) begin
    for (int i = 0; i < Slots; i++) begin
      if (in_rst_i) begin
        sent_q[i] <= 1'b0;
        held_q[i] <= '0;
      end else if (sent_q[i] == taken[i]) begin
        sent_q[i] <= sent_q[i] ^ (in_valid_i && in_slot == 1'(i));
        held_q[i] <= in_valid_i && in_slot == 1'(i) ? in_word_i : '0;
      end
    end
  end

  always_ff @(posedge out_clk_i) begin
    if (out_rst_i) taken_q <= '0;
    else if (out_ready_i) taken_q[out_slot] <= sent[out_slot];
  end

  kln_synchronizer #(
      .Bits(Slots)
  ) u_sent (
      .clk_i  (out_clk_i),
      .rst_i  (out_rst_i),
      .value_i(sent_q),
      .value_o(sent)
  );

  kln_synchronizer #(
      .Bits(Slots)
  ) u_taken (
      .clk_i  (in_clk_i),
      .rst_i  (in_rst_i),
      .value_i(taken_q),
      .value_o(taken)
  );
endmodule
