// The queue loses, repeats and reorders nothing. Requests are numbered as they come, and one
// number, which may be any, is followed: the request with that number is the one streamed,
// started, finished and collected in that turn, in its own slot, with its own command and outcome.
module kln_ring_proof
  import kln_engine_pkg::*;
  import kln_layout_pkg::*;
  import kln_queue_pkg::*;
(
    input logic clk_i,
    input logic flush_i,
    input logic submit_i,
    input logic [3:0] command_i,
    input logic streamed_i,
    input logic request_ready_i,
    input logic done_i,
    input logic [3:0] error_i,
    input kind_e kind_i,
    input logic collect_i
);
  logic started_q = 1'b0;
  logic flush, full_o, running_o, finish_o;
  request_t stream_o, request_o;
  outcome_t oldest_o;
  logic [PendingBits-1:0] pending_o;
  logic [Slots-1:0] good_o;
  slot_t open_slot_o, finish_slot_o, head_slot_o;

  assign flush = flush_i || !started_q;

  kln_ring u_dut (
      .flush_i(flush),
      .*
  );

  logic [2:0] followed_q, submits_q, streams_q, starts_q, dones_q, finishes_q, collects_q;
  logic [3:0] command_q, error_q;
  kind_e kind_q, shown;
  logic good, holds;
  slot_t slot_q;

  assign shown = error_q == '0 ? kind_q : KindNothing;
  assign good  = shown == KindPoint || shown == KindNumbers;
  assign holds = 3'(followed_q - collects_q) < 3'(submits_q - collects_q);

  always_comb begin
    assume (!(submit_i && full_o) && !(collect_i && !oldest_o.done));
    assume (!(streamed_i && !stream_o.valid));
    // The engine has taken a request's scalars by the time that it is done.
    assume (!(done_i && (!running_o || streams_q == dones_q)));
  end

  // The state of the ring follows from the counts, which makes the proof inductive.
  logic [2:0] submitted, streamed, started, done, finished;  // counted from the head

  function automatic slot_t slot_at(logic [2:0] place);
    return slot_t'((4'(head_slot_o) + 4'(place)) % 4'(Slots));
  endfunction

  always_comb begin
    {submitted, streamed} = {3'(submits_q - collects_q), 3'(streams_q - collects_q)};
    {started, done} = {3'(starts_q - collects_q), 3'(dones_q - collects_q)};
    finished = finishes_q - collects_q;
    if (started_q) begin
      assert (head_slot_o < Slots && open_slot_o == slot_at(submitted));
      assert (stream_o.tag == slot_at(streamed) && request_o.tag == slot_at(done));
      assert (finished <= done && done <= streamed && streamed <= submitted);
      assert (done <= started && started <= submitted);
      assert (started == done + 3'(running_o) && done == finished + 3'(finish_o));
      if (finish_o) assert (finish_slot_o == slot_at(finished) && !running_o);
      for (logic [2:0] i = 0; i < 3'(Slots); i++) begin
        assert (u_dut.unstreamed_q[slot_at(i)] == (streamed <= i && i < submitted));
        assert (u_dut.unstarted_q[slot_at(i)] == (started <= i && i < submitted));
        assert (u_dut.done_q[slot_at(i)] == (i < finished));
        if (i >= finished) assert (!good_o[slot_at(i)]);
        if (3'(collects_q + i) == followed_q && i < submitted) begin
          assert (slot_q == slot_at(i) && u_dut.command_q[slot_q] == command_q);
          if (i < done) assert (u_dut.error_q[slot_q] == error_q);
          if (i < done) assert (u_dut.kind_q[slot_q] == shown);
          if (i < finished) assert (good_o[slot_q] == good);
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    followed_q <= followed_q;
    submits_q <= submits_q + 3'(submit_i);
    streams_q <= streams_q + 3'(streamed_i);
    starts_q <= starts_q + 3'(request_o.valid && request_ready_i);
    dones_q <= dones_q + 3'(done_i);
    finishes_q <= dones_q;
    collects_q <= collects_q + 3'(collect_i);
    if (flush) {submits_q, streams_q, starts_q, dones_q, finishes_q, collects_q} <= '0;
    if (submit_i && submits_q == followed_q) {command_q, slot_q} <= {command_i, open_slot_o};
    if (done_i && dones_q == followed_q) {error_q, kind_q} <= {error_i, kind_i};

    if (started_q) begin
      assert (3'(pending_o) == 3'(submits_q - collects_q) && pending_o <= Slots);
      assert (full_o == (pending_o == Slots));
      assert (stream_o.valid == (streams_q != submits_q));
      assert (running_o == (starts_q != dones_q));
      assert (request_o.valid == (starts_q != submits_q && !running_o));
      assert (finish_o == (finishes_q != dones_q));
      assert (oldest_o.done == (collects_q != finishes_q));
      if (!oldest_o.done) assert (!good_o[head_slot_o] && oldest_o == '0);
    end
    if (started_q && holds) begin
      if (!full_o) assert (open_slot_o != slot_q);
      if (streams_q == followed_q) assert ({stream_o.tag, stream_o.command} == {slot_q, command_q});
      if (dones_q == followed_q) assert ({request_o.tag, request_o.command} == {slot_q, command_q});
      if (finish_o && finishes_q == followed_q) assert (finish_slot_o == slot_q);
      if (oldest_o.done && collects_q == followed_q) begin
        assert (head_slot_o == slot_q && oldest_o.error == error_q && good_o[slot_q] == good);
        assert (oldest_o.kind == shown);
        cover (good && full_o && collect_i && followed_q == 5);
      end
    end
  end
endmodule
