// Runs the key commands, and holds the keys. It stands between the queue and the engine: plain
// requests pass through, and a key command gets the engine to itself until all is wiped again.
//
//   queue ─── kln_engine_switch ─────────────────────────────── engine
//                 │       └────────────────────── kln_key_lane ─┐
//           kln_key_exchange                                    │
//                 │                                             │
//   ══════════════╧═══ 32 bits, moved by kln_key_mover ═════════╧══
//        │                │               │                │
//   kln_key_slots   kln_entropy_pool   kln_sha256     kln_modular
//
// kln_key_sequencer reads the program, whose source is in microcode/kleinian_microcode/keys.
// A hardened core adds kln_key_seal and kln_key_checks.
module kln_key_unit
  import kln_config_pkg::ErrorFault;
  import kln_config_pkg::Hardened;
  import kln_engine_pkg::*;
  import kln_key_pkg::*;
  import kln_key_slots_pkg::*;
  import kln_layout_pkg::key_command_t;
  import kln_queue_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  to_engine_t   queue_i,
    output from_engine_t queue_o,
    output to_engine_t   engine_o,
    input  from_engine_t engine_i,

    input logic        entropy_valid_i,
    input logic [31:0] entropy_i,

    output key_status_t status_o
);
  // ---- The life of a command

  logic active_q;  // from its start, or from a reset, until everything is wiped
  logic clear_q;  // erases every register that may hold a secret, and starts wiping the memories
  logic flush, cut_short, start, running, finish, mover_wiping, slots_wiping, lane_busy, rom_empty;
  // fault steers only registers, but Verilator 5.006 follows whole structs and sees a loop.
  /* verilator lint_off UNOPTFLAT */
  logic rests, fault;
  /* verilator lint_on UNOPTFLAT */

  // An abort matters only to a running command. Otherwise a host could keep a wipe from ending, by
  // starting it again and again.
  assign flush = rst_i || queue_i.cancel;
  assign cut_short = rst_i || (queue_i.cancel && running);
  assign rests = !(running || finish || clear_q || mover_wiping || slots_wiping || lane_busy);

  always_ff @(posedge clk_i) begin
    clear_q <= cut_short || finish;
    if (rst_i || start) active_q <= 1'b1;
    else if (rests) active_q <= 1'b0;
  end

  to_engine_t from_lane;
  from_engine_t to_lane, to_queue;
  fetch_t fetch;
  element_t element;
  result_t result;
  logic scalar_taken;

  kln_engine_switch u_switch (
      .clk_i,
      .flush_i       (flush),
      .keyed_i       (active_q),
      .start_o       (start),
      .queue_i,
      .queue_o       (to_queue),
      .rom_empty_i   (rom_empty),
      .scalar_ready_i(scalar_taken),
      .fetch_i       (fetch),
      .element_i     (element),
      .result_i      (result),
      .lane_i        (from_lane),
      .lane_o        (to_lane),
      .engine_o,
      .engine_i
  );

  always_comb begin
    queue_o = to_queue;
    if (fault) queue_o.result.error = ErrorFault;
  end

  // ---- The program, and the moves that it orders

  key_command_t command;
  logic [31:0] conditions;
  move_t move;
  control_t control;
  logic [7:0] act;  // by action_e
  logic moving, issued, moved;

  kln_key_sequencer u_sequencer (
      .clk_i,
      .flush_i     (flush),
      .start_i     (start),
      .running_o   (running),
      .rom_empty_o (rom_empty),
      .code_i      (command.code[3:0]),
      .conditions_i(conditions),
      .move_o      (move),
      .moving_o    (moving),
      .issued_i    (issued),
      .moved_i     (moved),
      .control_o   (control),
      .act_o       (act),
      .finish_o    (finish)
  );

  logic [15:0] read, take, put;  // by unit_e
  address_t read_address, put_address;
  logic [31:0] word, taken, host_word, pool_word, hash_word, modular_word, slot_word, lane_word;
  logic [31:0] seal_word;
  logic negative, zero;

  assign taken = host_word | pool_word | hash_word | modular_word | seal_word;

  kln_key_mover u_mover (
      .clk_i,
      .clear_i       (clear_q),
      .wiping_o      (mover_wiping),
      .move_i        (move),
      .moving_i      (moving),
      .issued_o      (issued),
      .moved_o       (moved),
      .scalar_valid_i(queue_i.scalar.valid),
      .read_o        (read),
      .read_address_o(read_address),
      .take_o        (take),
      .taken_i       (taken),
      .slot_word_i   (slot_word),
      .lane_word_i   (lane_word),
      .put_o         (put),
      .put_address_o (put_address),
      .word_o        (word),
      .negative_o    (negative),
      .zero_o        (zero)
  );

  // ---- The parts

  logic host_busy, hash_busy, modular_busy, lane_stalled;
  outcome_t   outcome;
  key_state_t selected;

  assign scalar_taken = take[UnitScalar] || take[UnitCommand];

  kln_key_exchange u_exchange (
      .clk_i,
      .clear_i       (clear_q),
      .start_i       (start),
      .running_i     (running),
      .tag_i         (queue_i.request.tag),
      .scalar_word_i (queue_i.scalar.word),
      .operand_i     (queue_i.operand),
      .fetch_o       (fetch),
      .element_o     (element),
      .result_o      (result),
      .command_o     (command),
      .take_scalar_i (scalar_taken),
      .take_command_i(take[UnitCommand]),
      .take_i        (take[UnitHost]),
      .word_o        (host_word),
      .put_i         (put[UnitHost]),
      .word_i        (word),
      .fetch_i       (act[ActionFetch]),
      .give_i        (act[ActionGive]),
      .index_i       (control.argument[2:0]),
      .busy_o        (host_busy),
      .finish_i      (finish),
      .error_i       (control.relay ? outcome.error : control.error),
      .kind_i        (kind_e'(control.kind))
  );

  kln_key_lane u_lane (
      .clk_i,
      .flush_i       (cut_short || clear_q),
      .abort_i       (queue_i.cancel),
      .busy_o        (lane_busy),
      .engine_o      (from_lane),
      .engine_i      (to_lane),
      .put_i         (put[UnitEngine]),
      .put_address_i (put_address),
      .word_i        (word),
      .stalled_o     (lane_stalled),
      .submit_i      (act[ActionSubmit]),
      .command_i     (control.argument),
      .outcome_o     (outcome),
      .read_i        (read[UnitEngine]),
      .read_address_i(read_address),
      .word_o        (lane_word),
      .collect_i     (act[ActionCollect])
  );

  slot_order_t slot_order;
  directory_t  directory;

  assign slot_order = '{
          clear: clear_q,
          command: command,
          select_ephemeral: act[ActionSelectEphemeral],
          read: read[UnitSlot],
          read_address: read_address,
          put_address: put_address,
          commit: finish && !fault ? commit_e'(control.commit) : CommitNothing,
          refresh: act[ActionRefresh] && !fault
      };
  assign status_o.slots = $bits(status_o.slots)'(directory.states);
  assign {selected, slots_wiping} = {directory.selected, directory.wiping};

  kln_key_slots u_slots (
      .clk_i,
      .rst_i,
      .order_i    (slot_order),
      .directory_o(directory),
      .word_o     (slot_word),
      .put_i      (put[UnitSlot]),
      .word_i     (word)
  );

  kln_entropy_pool u_pool (
      .clk_i,
      .rst_i,
      .clear_i(clear_q),
      .entropy_valid_i,
      .entropy_i,
      .full_o (status_o.entropy),
      .take_i (take[UnitPool]),
      .word_o (pool_word)
  );

  kln_sha256 u_hash (
      .clk_i,
      .clear_i      (clear_q),
      .put_state_i  (put[UnitHash]),
      .put_message_i(put[UnitMessage]),
      .word_i       (word),
      .busy_o       (hash_busy),
      .take_i       (take[UnitHash]),
      .word_o       (hash_word)
  );

  kln_modular u_modular (
      .clk_i,
      .clear_i   (clear_q),
      .put_i     ({put[UnitF], put[UnitG], put[UnitD], put[UnitE]}),
      .word_i    (word),
      .invert_i  (act[ActionInvert]),
      .multiply_i(act[ActionMultiply]),
      .busy_o    (modular_busy),
      .take_i    (take[UnitE]),
      .word_o    (modular_word)
  );

  if (Hardened) begin : gen_hardened
    kln_key_seal u_seal (
        .clk_i,
        .clear_i      (clear_q),
        .put_i        (put[UnitSeal]),
        .put_address_i(put_address),
        .word_i       (word),
        .take_i       (take[UnitSeal]),
        .word_o       (seal_word)
    );

    kln_key_checks u_checks (
        .clk_i,
        .rst_i,
        .flush_i       (flush),
        .start_i       (start),
        .ends_i        (cut_short || finish),
        .rests_i       (rests),
        .active_i      (active_q),
        .clear_i       (clear_q),
        .conditions_i  (conditions),
        .issued_i      (issued),
        .moved_i       (moved),
        .running_i     (running),
        .move_i        (move),
        .moving_i      (moving),
        .act_i         (act),
        .finish_i      (finish),
        .tag_i         (queue_i.request.tag),
        .take_command_i(take[UnitCommand]),
        .scalar_word_i (queue_i.scalar.word),
        .element_i     (element),
        .slot_order_i  (slot_order),
        .directory_i   (directory),
        .fault_o       (fault)
    );
  end else begin : gen_plain
    assign {seal_word, fault} = '0;
  end

  // ---- What a jump can ask

  always_comb begin
    conditions = '0;
    conditions[ConditionAlways] = 1'b1;
    conditions[ConditionNegative] = negative;
    conditions[ConditionZero] = zero;
    conditions[ConditionHostBusy] = host_busy;
    conditions[ConditionModularBusy] = modular_busy;
    conditions[ConditionHashBusy] = hash_busy;
    conditions[ConditionEngineStalled] = lane_stalled;
    conditions[ConditionEngineDone] = outcome.done;
    conditions[ConditionEngineFailed] = outcome.error != '0;
    conditions[ConditionEnginePoint] = outcome.kind == KindPoint;
    conditions[ConditionPoolReady] = status_o.entropy;
    conditions[ConditionEmpty] = selected.origin == '0;
    conditions[ConditionLocked] = selected.locked;
    conditions[ConditionMaySign] = |(selected.uses & UseSign);
    conditions[ConditionMayEcdh] = |(selected.uses & UseEcdh);
    conditions[ConditionMayMqv] = |(selected.uses & UseMqv);
    conditions[ConditionMayEphemeral] = |(selected.uses & UseEphemeral);
    conditions[ConditionNoUses] = command.uses == '0;
    conditions[ConditionOnePass] = command.slot == command.ephemeral;
    conditions[ConditionCofactor] = command.cofactor;
    conditions[ConditionHedged] = command.hedged;
    conditions[ConditionSeeded] = command.seeded;
    conditions[ConditionHalfField] = command.half_field;
  end

  // Not every unit is both a source and a target, and the sequencer uses the rest of a control.
  logic unused_members;
  assign unused_members = ^{read, take, put, act, control, directory};

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) begin
    if (!flush && !clear_q && finish && (control.relay || control.error != '0))
      NoErrorChangesASlot : assert (control.commit == CommitNothing);
  end
`endif
endmodule
