// kln_sequencer_proof's invariants of the row store, and that store's share of the measure.
module kln_row_facts
  import kln_proof_pkg::*;
(
    input  logic         check_i,
    input  logic         clearing_i,
    input  node_t        node_i,
    output logic         uncollected_o,
    output logic  [15:0] left_o
);
  `define ROWS u.dut.u_scalars.gen_converter.gen_rows.u_rows

  logic from_rows, opened, playing, open;
  assign from_rows = u.dut.u_scalars.gen_converter.gen_rows.from_rows_q;
  assign open = u.dut.u_scalars.u_issue.open_q;
  assign opened = `ROWS.opened_q;
  assign playing = `ROWS.state_q == 2'd2;
  assign uncollected_o = !playing;
  assign left_o = 16'({~2'(`ROWS.state_q), ~`ROWS.slot_q, ~`ROWS.settled_q});

  always_comb begin
    if (check_i) begin
      assert (`ROWS.state_q != 2'd3 && `ROWS.settled_q != 2'b10);
      if (clearing_i)
        assert (opened == playing);
        else assert (opened == (node_i.feed == FeedRows) && `ROWS.row_q == node_i.row);
      if (!opened) assert (`ROWS.row_q == 0);
      if (node_i.feed != FeedNone) assert (from_rows == (node_i.feed == FeedRows));
      if (node_i.collected || node_i.feed == FeedRows && u.dut.term_waiting) assert (playing);
      if (playing)
        assert (opened);
        else assert (`ROWS.settled_q == 0 && (`ROWS.wiping_o || `ROWS.slot_q == 0));
      if (playing && open) assert (!(&`ROWS.slot_q));
      if (`ROWS.settled_q[0] && (~`ROWS.slot_q >> 1) == 1'b0 && open) begin
        assert (`ROWS.out_term_o.last);
      end
    end
  end

  `undef ROWS
endmodule
