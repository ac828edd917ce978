// The wipe completes, from any state before reset. One word of one slot is followed, which may be
// any. While the wiper rests, a scalar or BLIND is zero unless the host has stored into the slot
// since its last request finished, and since the last refusal, abort and reset. A result is zero
// unless it is being computed, or is good and uncollected. Only a good one can be read.
module kln_wipe_proof
  import kln_bus_proof_pkg::*;
  import kln_layout_pkg::*;
  import kln_config_pkg::*;
(
    input logic clk_i,
    input logic reset_i,
    input master_t master_i,
    input choice_t choice_i
);
  logic started_q = 1'b0;
  logic rst;
  master_t master;
  choice_t choice;
  slave_t slave;

`ifdef COVER
  kln_script u_script (
      .clk_i,
      .slave_i (slave),
      .master_o(master),
      .choice_o(choice)
  );
  assign rst = !started_q;
`else
  assign {rst, master, choice} = {reset_i || !started_q, master_i, choice_i};
`endif

  kln_bundled_top u_dut (
      .clk_i,
      .rst_i(rst),
      .master_i(master),
      .choice_i(choice),
      .slave_o(slave)
  );

  `define KLN_QUEUE u_dut.u_top.u_core.u_queue
  `define KLN_LANE `KLN_QUEUE.gen_lane[0].u_lane
  `define KLN_WIPER `KLN_LANE.u_wiper

  slot_t slot_q;
  word_index_t word_q;
  logic row_q;

  always_ff @(posedge clk_i) {started_q, slot_q, word_q, row_q} <= {1'b1, slot_q, word_q, row_q};
  always_comb assume (slot_q < Slots && word_q < Words);

  // ---- The three words, once the write that is on its way has landed

  function automatic logic [31:0] landed(logic [31:0] word, logic [3:0] strobe, logic [31:0] data);
    for (int i = 0; i < 4; i++) if (strobe[i]) word[8*i+:8] = data[8*i+:8];
    return word;
  endfunction

  logic [31:0] scalar, blind, result, stored_scalar, stored_blind;
  logic at_slot, at_word, at_scalar, at_blind;

  assign at_slot = `KLN_LANE.write_q.slot == slot_q;
  assign at_word = `KLN_LANE.write_q.word == word_q;
  assign at_scalar = at_slot && `KLN_LANE.write_q.row[0] == row_q && at_word;
  assign at_blind = at_slot && `KLN_LANE.write_q.row == OperandBlind &&
      (at_word || (WideOperands && `KLN_LANE.write_q.wipe));
  assign stored_scalar = `KLN_LANE.u_scalars.u_ram.words[{slot_q, row_q, word_q}];
  assign scalar = landed(
      stored_scalar, at_scalar ? `KLN_LANE.scalar_strobe_q : '0, `KLN_LANE.write_q.data
  );
  assign blind = landed(
      stored_blind, at_blind ? `KLN_LANE.write_q.strobe : '0, `KLN_LANE.write_q.data
  );

  if (WideOperands) begin : gen_wide
    `define KLN_STORE `KLN_LANE.gen_wide.u_store
    logic [31:0] blinds[Words], results[Words];
    logic at_result;

    for (genvar w = 0; w < Words; w++) begin : gen_word
      assign blinds[w]  = `KLN_STORE.gen_operand[w].u_ram.words[{slot_q, OperandBlind}];
      assign results[w] = `KLN_STORE.gen_result[w].u_ram.words[{slot_q, row_q}];
    end
    assign stored_blind = blinds[word_q];
    assign at_result = `KLN_STORE.writing_q && `KLN_STORE.address_q == {slot_q, row_q};
    assign result = at_result ? `KLN_STORE.element_q[32*word_q+:32] : results[word_q];
    `undef KLN_STORE
  end else begin : gen_serial
    `define KLN_STORE `KLN_LANE.gen_serial.u_store
    assign stored_blind = `KLN_STORE.u_operands.words[{slot_q, OperandBlind, word_q}];
    assign result = `KLN_STORE.u_results.words[{slot_q, 1'b0, row_q, word_q}];
    `undef KLN_STORE
  end

  // ---- When they may be other than zero

  logic filled_q, storing, open, finishing, in_use;
  logic [1:0] readable_q;
  logic head_is_good;  // kln_ring_proof shows that this is so only for a good result

  assign head_is_good = kln_engine_pkg::has_elements(`KLN_LANE.oldest_o.kind);
  assign storing = {`KLN_LANE.write_i.operand_strobe, `KLN_LANE.write_i.scalar_strobe} != '0;
  assign open = !`KLN_LANE.full_o && `KLN_LANE.open_slot == slot_q;
  assign finishing = `KLN_LANE.finish && `KLN_LANE.finish_slot == slot_q;
  assign in_use = `KLN_LANE.good[slot_q] || finishing ||
      (`KLN_LANE.running && `KLN_LANE.request.tag == slot_q);

  always_ff @(posedge clk_i) begin
    if (`KLN_LANE.open_slot == slot_q && storing) filled_q <= 1'b1;
    if (`KLN_QUEUE.flush || finishing || (open && `KLN_QUEUE.refused)) filled_q <= 1'b0;
    readable_q <= {
      readable_q[0] || !started_q,
      `KLN_QUEUE.read_row == RowRecord ? `KLN_LANE.oldest_o.done : head_is_good
    };
  end

  // Whether the wiper has yet to take this step in the slot.
  function automatic logic due(int step);
    return `KLN_WIPER.marked_q[slot_q] ||
        (`KLN_WIPER.walking_q && `KLN_WIPER.slot_q == slot_q && `KLN_WIPER.step_q <= step);
  endfunction

  int row_step, blind_step;
  assign row_step   = int'({row_q, word_q});
  assign blind_step = WideOperands ? 2 : int'({OperandBlind, word_q});

  always_comb begin
    if (started_q) begin
      if (!`KLN_LANE.wiping && !filled_q) assert (scalar == '0 && blind == '0);
      if (!`KLN_LANE.wiping && !in_use) assert (result == '0);
      if (!readable_q[1]) assert (`KLN_QUEUE.host_o.read_data == '0);

      // What makes it inductive.
      if (scalar != '0) assert (filled_q || due(row_step));
      if (blind != '0) assert (filled_q || due(blind_step));
      if (result != '0) assert (in_use || due(row_step));
      if (`KLN_WIPER.walking_q || |`KLN_WIPER.marked_q) assert (`KLN_LANE.wiping);
      if (!`KLN_WIPER.walking_q) assert (`KLN_WIPER.step_q == '0);

      cover (!`KLN_LANE.wiping && scalar != '0 && blind != '0);
      cover (!`KLN_LANE.wiping && result != '0 && !filled_q && `KLN_QUEUE.host_o.read_data != '0);
    end
  end

  `undef KLN_QUEUE
  `undef KLN_LANE
  `undef KLN_WIPER
endmodule
