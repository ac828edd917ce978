// Two key units start alike but for their secrets, and run one arbitrary program. They get the same
// requests, aborts and resets, but other scalars, operands and entropy, and their engines give other
// points. For as long as each jump on data goes the same way in both, they agree in every cycle on
// every register that key_exemptions.py does not list. So the queue sees no difference but in the value
// of an element, and a plain request gets nothing of a key.
//
// secrecy.py in the microcode finds each jump of the real program that a secret decides.
module kln_key_secrecy_proof
  import kln_config_pkg::Hardened;
  import kln_config_pkg::M;
  import kln_engine_pkg::*;
  import kln_key_pkg::*;
  import kln_queue_pkg::key_status_t;
(
    input logic clk_i,
    input logic rst_i,

    input instruction_t word_i,
    input to_engine_t   queue_i,
    input from_engine_t engine_i,
    input logic         entropy_valid_i,

    input logic     [1:0][ 31:0] scalar_i,
    input operand_t [1:0]        operand_i,
    input logic     [1:0][M-1:0] element_i,
    input logic     [1:0][ 31:0] entropy_i
);
  `define ONE gen_copy[0].top
  `define OTHER gen_copy[1].top

  localparam logic [2:0] Execute = 3'd3;  // of kln_key_sequencer's states

  logic started_q = 1'b0;
  always_ff @(posedge clk_i) started_q <= 1'b1;

  for (genvar i = 0; i < 2; i++) begin : gen_copy
    to_engine_t from_queue, to_engine, engine_sees;
    from_engine_t from_engine, to_queue, queue_sees;
    key_status_t status;
    logic jumping, holds, repeats;

    always_comb begin
      {from_queue, from_engine} = {queue_i, engine_i};
      from_queue.scalar.word = scalar_i[i];
      from_queue.operand = operand_i[i];
      from_engine.element.value = element_i[i];
    end

    kln_key_unit top (
        .clk_i,
        .rst_i,
        .queue_i  (from_queue),
        .queue_o  (to_queue),
        .engine_o (to_engine),
        .engine_i (from_engine),
        .entropy_valid_i,
        .entropy_i(entropy_i[i]),
        .status_o (status)
    );
    assign top.u_sequencer.u_rom.choice = word_i;

    assign jumping = top.u_sequencer.state_q == Execute &&
        top.u_sequencer.instruction_q.op == OpJump;
    assign holds = top.conditions[top.control.condition];
    assign repeats = top.u_pool.offer_q == top.u_pool.words_q[0];

    always_comb begin
      {engine_sees, queue_sees} = {to_engine, to_queue};
      {engine_sees.scalar.word, engine_sees.operand, queue_sees.element.value} = '0;

      if (!top.active_q) begin
        assert (to_engine.scalar.word == scalar_i[i]);
        if (!top.u_switch.was_keyed_q) assert (to_engine.operand == operand_i[i]);
        assert (to_queue.element == from_engine.element);
      end else if (to_queue.element.valid) begin
        assert (top.act[ActionGive]);  // never the engine's
      end
    end
  end

  kln_agreement u_agreement (.given_i(!started_q));

  // The second sequencer runs the same program, and that gives each result twice alike.
  if (Hardened) begin : gen_hardened
    `define ONE_CHECKS `ONE.gen_hardened.u_checks
    `define OTHER_CHECKS `OTHER.gen_hardened.u_checks
    logic [4:0] condition;
    assign condition = `ONE_CHECKS.control.condition;
    assign `ONE_CHECKS.u_sequencer.u_rom.choice = word_i;
    assign `OTHER_CHECKS.u_sequencer.u_rom.choice = word_i;

    always_comb begin
      if (`ONE_CHECKS.u_sequencer.state_q == Execute &&
          `ONE_CHECKS.u_sequencer.instruction_q.op == OpJump)
        assume (`ONE.conditions[condition] == `OTHER.conditions[condition]);
      assume (`ONE_CHECKS.changed == `OTHER_CHECKS.changed);
    end
    `undef ONE_CHECKS
    `undef OTHER_CHECKS
  end

  logic on_data;
  assign on_data = gen_copy[0].jumping &&
      `ONE.control.condition inside {ConditionNegative, ConditionZero};

  always_comb begin
    if (on_data) assume (gen_copy[0].holds == gen_copy[1].holds);
    if (`ONE.take[UnitCommand]) assume (scalar_i[0] == scalar_i[1]);
    if (`ONE.u_pool.offered_q) assume (gen_copy[0].repeats == gen_copy[1].repeats);

    // The command that the program submits is in its instruction, where no secret can be.
    assert (gen_copy[0].engine_sees == gen_copy[1].engine_sees);
    assert (gen_copy[0].queue_sees == gen_copy[1].queue_sees);
    assert (gen_copy[0].status == gen_copy[1].status);

    if (started_q) begin
      cover (`ONE.take[UnitSlot] && `ONE.slot_word != `OTHER.slot_word);
      cover (on_data && `ONE.running && `ONE.u_mover.previous_q != `OTHER.u_mover.previous_q);
      cover (`ONE.element.valid && `ONE.element.value != `OTHER.element.value);
    end
  end

  `undef ONE
  `undef OTHER
endmodule
