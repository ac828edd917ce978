// The result port keeps the rules of AXI4-Stream under any sink, through aborts too. Unless an abort
// comes, a packet leaves whole and in order: one of its words, which may be any, is followed.
module kln_sender_proof
  import kln_format_pkg::*;
  import kln_packet_pkg::*;
(
    input logic        clk_i,
    input logic        rst_i,
    input logic        abort_i,
    input logic        begins_i,
    input logic [32:0] word_i,
    input logic        ready_i
);
  logic started_q = 1'b0;
  logic rst, flush, was_reset_q, waited_q, free, moves, showing_q;
  logic [2:0] arrived_q, moved_q, followed_q, base_q;
  logic [32:0] word_q;
  result_word_t packet;
  beat_t out, offered_q;

  assign rst   = rst_i || !started_q;
  assign flush = abort_i || was_reset_q;
  assign moves = dut.advance && dut.send;  // a word goes on offer

  always_comb begin
    packet = '0;
    if (arrived_q == '0 ? begins_i && free : arrived_q < ResultWords) begin
      packet = {1'b1, arrived_q == ResultWords - 1, word_i};
    end
  end

  kln_packet_sender dut (
      .clk_i,
      .rst_i   (rst),
      .flush_i (flush),
      .packet_i(packet),
      .free_o  (free),
      .stream_o(out),
      .ready_i
  );

  always_ff @(posedge clk_i) begin
    {started_q, was_reset_q, followed_q} <= {1'b1, rst, followed_q};
    {offered_q, waited_q} <= {out, out.valid && !ready_i};
    arrived_q <= arrived_q + 3'(packet.valid);
    moved_q <= moved_q + 3'(moves);
    showing_q <= !rst && moves && moved_q == followed_q;
    if (packet.valid && arrived_q == '0) base_q <= dut.write_address_q;
    if (packet.valid && arrived_q == followed_q) word_q <= word_i;
    if (rst || flush || (moves && moved_q == ResultWords - 1)) {arrived_q, moved_q} <= '0;
  end

  always_comb begin
    if (started_q) begin
      if (was_reset_q)
        assert (!out.valid);
        else if (waited_q) assert (out == offered_q);
      if (showing_q) assert (out == {1'b1, word_q});
      cover (showing_q && followed_q == 2 && out.last);

      // The sender is busy exactly while it owes a word. The rest makes the proof inductive.
      assert (dut.holding_q == (arrived_q != '0) && arrived_q <= ResultWords);
      if (!dut.holding_q) assert (moved_q == '0);
      if (dut.holding_q) begin
        assert (moved_q < arrived_q && !dut.closing_q);
        assert (dut.read_address_q == 3'(base_q + moved_q));
        assert (dut.write_address_q == 3'(base_q + arrived_q));
        for (logic [2:0] i = 0; i < ResultWords; i++) begin
          if (i < arrived_q) assert (dut.u_ram.words[3'(base_q+i)][33] == (i == ResultWords - 1));
        end
        if (followed_q < arrived_q) assert (dut.u_ram.words[3'(base_q+followed_q)][32:0] == word_q);
      end
    end
  end
endmodule
