// One key unit, from any state before reset, under any program, queue and engine.
//
//   Erasure    While no key command is active, the working memory, the spare bank, the bank of each
//              empty slot, and every register that key_exemptions.py does not list, are zero.
//   In time    The wipes end within Patience cycles of a command's end, whatever aborts follow.
//   Integrity  Only a finished command changes a slot, no write reaches a slot's bank, and a locked
//              slot stays as it is until a reset. A hardened core's refresh may change its bank.
//
// One word of each memory is followed, which may be any. kln_key_lane_proof covers the lane.
module kln_key_erasure_proof
  import kln_config_pkg::Hardened;
  import kln_engine_pkg::*;
  import kln_key_pkg::*;
  import kln_key_slots_pkg::*;
  import kln_layout_pkg::Keys;
  import kln_queue_pkg::key_state_t;
(
    input logic clk_i,
    input logic reset_i,

    input instruction_t        word_i,
    input to_engine_t          queue_i,
    input from_engine_t        engine_i,
    input logic         [32:0] entropy_i  // with its valid bit
);
  localparam int Settle = 5;
  localparam int Patience = 1 + (Depth > WorkWords ? Depth : WorkWords);

  `define MOVER dut.u_mover
  `define SLOTS dut.u_slots.u_directory
  `define POOL dut.u_pool

  logic started_q = 1'b0;
  logic rst;
  instruction_t word;
  to_engine_t queue;
  from_engine_t engine;
  logic [32:0] entropy;

`ifdef COVER
  // Loads one key after another into slot 0.
  move_t load;
  control_t commit;

  assign load   = '{source: UnitScalar, target: UnitSlot, default: '0};
  assign commit = '{commit: CommitLoaded, default: '0};
  assign word   = dut.u_sequencer.pc_q == '0 ? {OpMove, load} : {OpFinish, $bits(load)'(commit)};

  always_comb begin
    {queue, engine, entropy} = '0;
    {queue.request.valid, queue.scalar, engine.idle} = '1;
    rst = !started_q;
  end
`else
  assign rst = reset_i || !started_q;
  assign {word, queue, engine, entropy} = {word_i, queue_i, engine_i, entropy_i};
`endif

  kln_key_unit dut (
      .clk_i,
      .rst_i   (rst),
      .queue_i (queue),
      .queue_o (),
      .engine_o(),
      .engine_i(engine),
      .entropy_valid_i(entropy[32]),
      .entropy_i(entropy[31:0]),
      .status_o()
  );
  assign dut.u_sequencer.u_rom.choice = word;

  if (Hardened) begin : gen_hardened
    assign dut.gen_hardened.u_checks.u_sequencer.u_rom.choice = word;
  end

  // ---- The phases of a command

  logic working, quiet, written_q, was_reset_q, finished_q, refreshed_q, may_rest_q;
  logic [10:0] since_q;  // cycles since the command ended, or since the reset

  logic refreshes;
  assign refreshes = Hardened && dut.act[ActionRefresh];
  assign working = dut.running || dut.finish;
  assign quiet = !working && !dut.clear_q;

  always_ff @(posedge clk_i) begin
    {started_q, was_reset_q, finished_q} <= {1'b1, rst, dut.finish};
    refreshed_q <= refreshes;
    since_q <= rst || working ? '0 : since_q + 11'(since_q < Patience);
    written_q <= !dut.clear_q && (written_q || dut.put[UnitSlot] || refreshes);
    may_rest_q <= !rst && !working && since_q == Patience && !dut.lane_busy && !dut.start;
  end

  always_comb begin
    // secrecy.py refuses a program that breaks any of these.
    if (refreshes) assume (`SLOTS.state.origin != '0);
    if (dut.finish && dut.control.commit == CommitErase) assume (!written_q && !dut.put[UnitSlot]);
    if (started_q && dut.take[UnitPool]) assume (`POOL.full_o || `POOL.draining_q);

    if (started_q) begin
      if (may_rest_q) assert (!dut.active_q);
      if (quiet && !rst) assert (!dut.u_lane.flush_i && !dut.put[UnitEngine] && dut.act == '0);

      // What makes it inductive.
      assert (dut.u_sequencer.state_q <= 3'd4 && !(dut.running && dut.finish));
      assert (since_q <= Patience);
      if (!working) assert (dut.clear_q == (since_q == '0));
      if (!quiet || dut.mover_wiping || dut.slots_wiping) assert (dut.active_q);
      if (working) assert (!dut.clear_q && !dut.mover_wiping && !dut.slots_wiping);
      if (quiet) begin
        assert ({`MOVER.valid_q, `MOVER.last_q, dut.take, dut.word, written_q} == '0);
        assert (dut.put == 16'(dut.mover_wiping) << UnitWork);
        assert (dut.u_modular.left_q == '1 && dut.u_modular.zeta_q == '1);
        assert (dut.mover_wiping == (since_q <= WorkWords));
        if (dut.mover_wiping) assert (dut.put_address + 32'(since_q) == WorkWords);
      end
      if (dut.slots_wiping) assert (`SLOTS.step_q + 32'(since_q) < Depth);
    end
  end

  // The pipelines need a few cycles to run empty, and the last wipe ends later than that.
  kln_erased u_erased (.check_i(started_q && quiet && since_q > Settle));

  always_comb begin
    if (started_q && !dut.active_q) begin
      assert (quiet && since_q > Settle);
      assert ({`MOVER.work_word, dut.slot_word} == '0);
    end
  end

  // ---- The memories. Word 0 is followed as well, because an idle memory's output shows it.

  address_t work_q;
  logic [BankBits-1:0] bank_q;
  logic [PlaceBits-1:0] place_q;

  always_ff @(posedge clk_i) {work_q, bank_q, place_q} <= {work_q, bank_q, place_q};
  always_comb assume (work_q < WorkWords && bank_q <= Keys);

  for (genvar i = 0; i < 2; i++) begin : gen_work
    address_t at;
    assign at = i == 0 ? work_q : '0;

    always_comb begin
      if (started_q && quiet && (!dut.mover_wiping || at > dut.put_address)) begin
        assert (`MOVER.gen_work[0].u_ram.words[at] == '0);
        assert (`MOVER.gen_work[1].u_ram.words[at] == '0);
      end
    end
  end

  for (genvar i = 0; i <= Keys + 1; i++) begin : gen_stored
    logic [ BankBits-1:0] bank;
    logic [PlaceBits-1:0] place;
    logic [31:0] stored, before_q;
    logic in_use, was_in_use_q;

    assign {bank, place} = i > Keys ? {bank_q, place_q} : {BankBits'(i), PlaceBits'(0)};
    assign stored = dut.u_slots.u_ram.words[{bank, place}];

    always_comb begin
      in_use = 1'b0;
      for (int slot = 0; slot < Keys; slot++) begin
        in_use |= `SLOTS.banks_q[slot] == bank && `SLOTS.states_q[slot].origin != '0;
      end
    end

    always_ff @(posedge clk_i) {before_q, was_in_use_q} <= {stored, in_use && !rst};

    always_comb begin
      if (started_q) begin
        if (was_in_use_q) assert (stored == before_q);

        if (`SLOTS.all_banks_q) begin
          if ({bank, place} > `SLOTS.step_q) assert (stored == '0);
        end else if (bank != `SLOTS.spare_q) begin
          assert (in_use || stored == '0);
        end else if (working ? !written_q : quiet && (!dut.slots_wiping || place > `SLOTS.step_q))
          assert (stored == '0);
      end
    end
  end

  for (genvar i = 0; i < Keys; i++) begin : gen_slot
    key_state_t state_q;
    logic [BankBits-1:0] own_bank_q;

    always_ff @(posedge clk_i) {state_q, own_bank_q} <= {`SLOTS.states_q[i], `SLOTS.banks_q[i]};

    always_comb begin
      if (started_q) begin
        if (!was_reset_q && (state_q.locked || !finished_q)) begin
          assert (`SLOTS.states_q[i] == state_q);
          assert (`SLOTS.banks_q[i] == own_bank_q || refreshed_q);
        end

        assert (`SLOTS.banks_q[i] <= Keys && `SLOTS.banks_q[i] != `SLOTS.spare_q);
        for (int j = 0; j < i; j++) assert (`SLOTS.banks_q[i] != `SLOTS.banks_q[j]);
      end
    end
  end

  always_comb begin
    if (started_q) begin
      assert (`SLOTS.spare_q <= Keys);
      if (`SLOTS.all_banks_q)
        assert (dut.slots_wiping && `SLOTS.states_q == '0);
        else if (dut.slots_wiping) assert (`SLOTS.step_q < 2 ** PlaceBits && !dut.clear_q);

      cover (!dut.active_q && gen_stored[Keys+1].stored != '0);
      cover (dut.clear_q && bank_q == `SLOTS.spare_q && gen_stored[Keys+1].stored != '0);
    end
  end

  // ---- The pool keeps no word that a command has taken, and none of the rest beside them.

  always_comb begin
    if (started_q) begin
      if (quiet) assert (!`POOL.draining_q);
      for (int i = 0; i < PoolWords; i++) begin
        if (!`POOL.filled_q[`POOL.draining_q?PoolWords-1-i : i]) assert (`POOL.words_q[i] == '0);
      end

      assert ((`POOL.filled_q >> 1 & ~`POOL.filled_q) == '0);
      assert (!(`POOL.offered_q && `POOL.novel_q));
      if (`POOL.full_o || `POOL.draining_q) assert (!`POOL.offered_q && !`POOL.novel_q);
      if (`POOL.draining_q) assert (`POOL.filled_q[0] && !`POOL.full_o);
    end
  end

  `undef MOVER
  `undef SLOTS
  `undef POOL
endmodule
