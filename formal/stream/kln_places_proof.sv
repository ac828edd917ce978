// One engine loses, repeats and reorders nothing, whatever its programs and its converter do. Each
// part stays behind the part before it in the ring of places, and requests end in the order of their
// places. A place that has been given up holds no operand, scalar or term.
module kln_places_proof
  import kln_converter_pkg::term_t;
  import kln_stream_code_pkg::*;
  import kln_stream_pkg::*;
  import kln_turn_pkg::*;
(
`ifndef COVER
    input to_engines_t order_i,
    input bundle_t bundle_i,
    input operation_t operation_i,
    input logic [2:0] pace_i,
    input term_t term_i,
`endif
    input logic clk_i
);
  `define SEQUENCER dut.u_sequencer
  `define PLACES dut.u_places
  `define GATHERER dut.u_gatherer
  `define SCALARS dut.u_scalars

  // Far fewer cycles than the program that wipes every register takes.
  localparam int ShortestFlush = 32;
  // The registers from the sequencer to the verdicts, and then the two in which a request ends.
  localparam int Judged = 2 + kln_field_pkg::Depth + 9;
  localparam int Stages = Judged + 3;

  logic [1:0] age_q = '0;
  logic [5:0] flushed_for_q;
  to_engines_t order;
  logic collecting;  // the terms of a scalar

  assign collecting = `SCALARS.state_q >= 5;

`ifdef COVER
  to_engines_t order_i;
  bundle_t bundle_i;
  operation_t operation_i;
  logic [2:0] pace_i;
  term_t term_i;
  logic [1:0] beat_q = '0;

  always_ff @(posedge clk_i) beat_q <= beat_q + 1'b1;
  always_comb begin
    {order_i, operation_i} = '0;
    order_i.write = '{valid: beat_q == 0 && dut.room, field: FieldPx, index: '0, word: '1};
    order_i.commit = '{valid: order_i.write.valid, command: 4'd4, refused: 1'b0};
    order_i.pop = beat_q == 0 && dut.outcome.valid;
    bundle_i = '{more: 11, last: 1'b1, default: '0};
    {pace_i, term_i} = {2'b11, 1'b0, term_t'('1)};
    pace_i[2] = collecting && !`SCALARS.scalar_ends_q;
  end
`endif

  always_comb begin
    order = order_i;
    order.cancel |= !age_q[0];
  end

  kln_stream_engine dut (
      .clk_i,
      .rst_i     (!age_q[0]),
      .conv_clk_i(clk_i),
      .front_i   (order),
      .front_o   ()
  );

  assign `SEQUENCER.u_bundles.choice = bundle_i;
  assign `SEQUENCER.u_operations.choice = operation_i;
  assign `SCALARS.u_converter.pace = pace_i;
  assign `SCALARS.u_converter.choice = term_i;

  always_ff @(posedge clk_i) begin
    age_q <= {age_q[0], 1'b1};
    if (dut.order_q.cancel) flushed_for_q <= '0;
    else if (flushed_for_q < ShortestFlush) flushed_for_q <= flushed_for_q + 1'b1;
  end

  always_comb begin
    if (age_q[1]) begin
      // kln_rotation_proof shows these two.
      if (dut.order_q.write.valid || dut.order_q.commit.valid) assume (dut.room);
      if (dut.order_q.pop) assume (dut.outcome.valid);
      if (`SEQUENCER.loads_q) assume (`SEQUENCER.next_bundle_q.more != 0);
      if (`SEQUENCER.stops_q) assume (flushed_for_q == ShortestFlush);
      // A converter gives terms only for a scalar that it has taken.
      if (`SCALARS.term_valid) begin
        assume (collecting && !`SCALARS.scalar_ends_q);
      end
    end
  end

  // ---- The sequencer's own rhythm

  logic issuing, last_turn_ends;

  assign issuing = `SEQUENCER.issuing_q;
  assign last_turn_ends = `SEQUENCER.turn_ends_q && &`SEQUENCER.turn_q;

  always_comb begin
    assert (age_q != 2'b10);
    if (age_q == 2'b01) assert (dut.order_q.cancel);
    if (age_q[0] && !dut.order_q.write.valid) assert (dut.order_q.write.word == '0);
    if (age_q[1]) begin
      assert ($countones(
          {`SEQUENCER.starting_q, `SEQUENCER.loads_q && !issuing, issuing}
      ) == int'(dut.running));
      assert (`SEQUENCER.turn_ends_q == (issuing && `SEQUENCER.left_q == '0));
      assert (`SEQUENCER.stops_q == (last_turn_ends && `SEQUENCER.bundle_q.last));
      if (issuing) assert (`SEQUENCER.loads_q == (last_turn_ends && !`SEQUENCER.bundle_q.last));
      if (issuing) assert (`SEQUENCER.bundle_q.more != '0);
      assert (flushed_for_q <= ShortestFlush);
      assert (dut.flushing ? dut.running : flushed_for_q == ShortestFlush);
    end
  end

  // ---- Requests that are about to end. passed[i] counts those at stage i and beyond it.

  owner_t [Judged:0] owners;
  logic [Stages-1:0] ends;
  place_count_t [Stages:0] passed;
  place_count_t [Stages:1] passed_q;


  always_comb begin
    owners[1:0] = {`SEQUENCER.fetched_q, `SEQUENCER.fetching_q};
    for (int i = 2; i <= Judged; i++) owners[i] = dut.u_processor.stages[i-2].owner;
    for (int i = 0; i <= Judged; i++) ends[i] = owners[i].ends && owners[i].present;
    ends[Stages-1-:2] = {dut.ending.valid, dut.u_processor.u_verdicts.ends_q};
  end

  assign passed = {passed_q, passed_q[1] + place_count_t'(ends[0])};
  always_ff @(posedge clk_i) passed_q <= dut.flushing ? {Stages{FlushedCount}} : passed[Stages-1:0];

  function automatic place_count_t ahead(place_count_t count);
    return count - `PLACES.wiped_q;
  endfunction

  place_count_t size_q, gathering, finished, started;
  turn_t turn;

  assign turn = issuing ? `SEQUENCER.turn_q : '0;
  assign gathering = place_count_t'($countones(dut.round.present));
  assign started = `GATHERER.gathered_q - gathering;

  always_ff @(posedge clk_i) if (dut.start) size_q <= gathering;

  always_comb begin
    finished = issuing && `SEQUENCER.bundle_q.last ? place_count_t'(turn) : '0;
    if (finished > size_q) finished = size_q;

    if (age_q[1] && dut.flushing) begin
      if (flushed_for_q != '0)
        assert (`SEQUENCER.present_q == '0 && !collecting);
        else assert (!issuing && `SEQUENCER.starting_q == 2'b01);
      for (int i = 0; i < Stages; i++) if (i < flushed_for_q) assert (!ends[i]);
    end

    if (age_q[1] && !dut.flushing) begin
      assert (ahead(`PLACES.popped_q) <= ahead(`PLACES.ended_q));
      assert (passed[Stages] == `PLACES.ended_q);
      for (int i = 0; i < Stages; i++) begin
        assert (passed[i] == passed[i+1] + place_count_t'(ends[i]));
        assert (ahead(passed[i+1]) <= ahead(passed[i]));
      end
      assert (ahead(passed[0]) <= ahead(started));
      assert (ahead(started) <= ahead(`GATHERER.gathered_q));
      assert (ahead(`GATHERER.gathered_q) <= ahead(dut.converted));
      assert (ahead(dut.converted) <= ahead(dut.committed));
      assert (ahead(dut.committed) <= Places);
      for (int i = 0; i <= Judged; i++) begin
        if (ends[i]) assert (owners[i].place == place_t'(passed[i+1]));
      end

      // Every request that has been started is in the round that runs, or has been through it.
      assert (started == passed[0] + (dut.running ? size_q - finished : '0));
      if (dut.running) begin
        assert (size_q <= Turns && `SEQUENCER.first_q == place_t'(started - size_q));
        for (int i = 0; i < Turns; i++) begin
          assert (`SEQUENCER.present_q[i] == (place_count_t'(turn_t'(turn + i)) < size_q));
        end
      end
      if (issuing) assert (`SEQUENCER.place_q == `SEQUENCER.first_q + place_t'(turn));

      assert ((dut.round.present & dut.round.present + 1'b1) == '0);
      assert (dut.round.first == place_t'(started));
      if (dut.start) assert (!dut.running && !`GATHERER.takes_q);
      if (`GATHERER.takes_q) assert (!`GATHERER.seen_q && !dut.round.present[Turns-1]);
      if (`GATHERER.seen_q || `GATHERER.takes_q) assert (`GATHERER.gathered_q != dut.converted);
      if (`SCALARS.state_q != 0) assert (dut.converted != dut.committed);
      if (dut.storing_term)
        assert (collecting);
        else assert (`SCALARS.step_q == '0 && !`SCALARS.scalar_ends_q);
      if (`PLACES.owed_q)
        assert (`PLACES.wiped_q != `PLACES.popped_q);
        else assert (`PLACES.row_q == '0);

      cover (ends[Judged] && owners[Judged].turn == 2);
      cover (dut.order_q.pop && ahead(dut.committed) == Places);
    end
  end

  // ---- Wiping. One row of one place is followed, which may be any.

  place_t place_q;
  logic [RowBits-1:0] row_q;
  place_count_t distance;

  always_ff @(posedge clk_i) {place_q, row_q} <= {place_q, row_q};
  assign distance = place_count_t'(place_t'(place_q - place_t'(`PLACES.wiped_q)));

  always_comb begin
    // The place at `committed` is open: a request may be arriving there.
    if (age_q[1] && !dut.flushing && (distance > ahead(
            dut.committed
        ) || (distance == '0 && row_q < `PLACES.row_q))) begin
      assert (`PLACES.u_operands.words[{place_q, OperandRowBits'(row_q)}] == '0);
      assert (`SCALARS.u_words.words[{place_q, row_q[$bits(word_index_t):0]}] == '0);
      assert (`SCALARS.u_steps.words[{place_q, term_index_t'(row_q)}] == '0);
    end
  end

  `undef SEQUENCER
  `undef PLACES
  `undef GATHERER
  `undef SCALARS
endmodule
