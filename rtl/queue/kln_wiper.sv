// Names every word of each marked slot, one a cycle, so that the memories can write zeros there.
// One pass over a slot is a walk.
module kln_wiper
  import kln_layout_pkg::*;
  import kln_queue_pkg::*;
(
    input logic clk_i,
    input logic flush_i, // marks every slot

    input  logic [Slots-1:0] mark_i,
    output logic             busy_o,  // from the cycle after a mark until the last walk is over

    output place_t wipe_o,
    input  logic   ready_i
);
  // A step's low bits are the word, and the bit above them is the low bit of the row. That covers
  // the two scalars. For a serial store, two further bits count through the other rows. A wide store
  // clears a whole row in each step, so there the word's low bits serve for that as well.
  localparam int StepBits = WordBits + (WideOperands ? 1 : 3);

  logic [Slots-1:0] marked_q, marked_d;
  logic [StepBits-1:0] step_q;
  slot_t slot_q;
  logic walking_q, last;

  assign last = walking_q && ready_i && &step_q;
  assign wipe_o = '{
          valid: walking_q,
          slot: slot_q,
          row: {WideOperands ? step_q[1:0] : step_q[StepBits-1-:2], step_q[WordBits]},
          word: step_q[WordBits-1:0]
      };

  // A slot's mark is cleared when its walk begins, not when it ends. So a slot that is marked again
  // during its walk gets a second one, which also covers the words that the first had passed.
  always_comb begin
    marked_d = marked_q;
    if (!walking_q) marked_d[slot_q] = 1'b0;
    marked_d |= mark_i;
  end

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      marked_q <= '1;
      busy_o <= 1'b1;
      {walking_q, slot_q, step_q} <= '0;
    end else begin
      marked_q <= marked_d;
      busy_o   <= |mark_i || |marked_q || (walking_q && !last);
      if (walking_q) begin
        if (ready_i) step_q <= step_q + 1'b1;
        if (last) walking_q <= 1'b0;
      end else if (marked_q[slot_q]) begin
        walking_q <= 1'b1;
      end else if (|marked_q) begin
        slot_q <= next_slot(slot_q);
      end
    end
  end
endmodule
