// An engine as kln_places_proof shows it to be: a queue behind a register each way. This one has
// two places, takes any time, and gives as its result the last word that was written for a request.
// It asserts what that proof assumes.
module kln_stream_engine
  import kln_stream_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic conv_clk_i,

    input  to_engines_t   front_i,
    output from_engines_t front_o
);
  logic [2:0] pace;  // driven by the proof

  to_engines_t order_q;
  logic [2:0] started_q = '0;  // the first reset takes three cycles to act here
  logic flushing_q, room, ended;
  logic [1:0] committed_q, ended_q, popped_q, wiped_q;
  logic [1:0][2:0] words_q;
  logic [2:0] word_q;

  assign room  = !flushing_q && (committed_q ^ wiped_q) != 2;
  assign ended = !flushing_q && ended_q != popped_q;

  always_ff @(posedge clk_i) begin
    order_q <= front_i;
    flushing_q <= order_q.cancel || (flushing_q && pace[0]);
    if (flushing_q) begin
      {committed_q, ended_q, popped_q, wiped_q} <= {2'd2, 2'd2, 2'd2, 2'd0};
    end else begin
      if (order_q.write.valid) words_q[committed_q[0]] <= order_q.write.word[2:0];
      committed_q <= committed_q + 2'(order_q.commit.valid);
      ended_q <= ended_q + 2'(ended_q != committed_q && pace[1]);
      popped_q <= popped_q + 2'(order_q.pop);
      wiped_q <= wiped_q + 2'(wiped_q != popped_q && pace[2]);
    end
    word_q <= words_q[popped_q[0]];
    front_o <= '{
        idle: !flushing_q && committed_q == wiped_q,
        room: room,
        rom_empty: 1'b0,
        outcome: '{valid: ended, default: '0},
        word: 32'(word_q)
    };

    started_q <= {started_q[1:0], 1'b1};
    if (started_q[2] && !order_q.cancel) begin
      if (order_q.write.valid || order_q.commit.valid) assert (room);
      if (order_q.pop) assert (ended);
    end
  end
endmodule
