// What kln_sequencer_proof has to know of the store of fixed windows.
module kln_window_facts
  import kln_proof_pkg::*;
(
    input  logic  check_i,
    input  logic  clearing_i,
    input  node_t node_i,
    output logic  open_o
);
  `define STORE u.dut.u_scalars.gen_converter.gen_windows.u_windows

  logic waiting, missed, behind;
  assign {open_o, waiting} = {`STORE.ready_o, `STORE.waiting_o};
  assign {missed, behind}  = {`STORE.missed_q, `STORE.behind_q};

  always_comb begin
    if (check_i) begin
      assert (`STORE.late_o == (open_o || behind));
      if (!open_o) assert (`STORE.wanted_q == '0);
      if (open_o && behind) assert (!waiting);

      if (!clearing_i) begin
        if (missed) assert (node_i.looked_up);
        if (!open_o) assert (waiting == (node_i.store != StoreUnused));
        if (node_i.store == StoreBehind) assert (behind);
        if (node_i.store inside {StoreUnused, StoreFull}) assert (!(open_o || behind || missed));
      end
    end
  end

  // A hardened core waits for all its windows, so none can be late.
  if (!kln_config_pkg::Hardened) begin : gen_plain
    always_comb if (check_i) cover (node_i.store == StoreBehind);
  end

  `undef STORE
endmodule
