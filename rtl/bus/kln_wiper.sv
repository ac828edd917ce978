// Walks the rows and words of each slot that is marked, for the memories to write zeros there.
module kln_wiper
  import kln_bus_pkg::*;
(
    input logic clk_i,
    input logic flush_i, // marks every slot

    input  logic [Slots-1:0] mark_i,
    output logic             busy_o,

    output logic              valid_o,
    input  logic              ready_i,
    output slot_t             slot_o,
    output logic        [2:0] row_o,
    output word_index_t       word_o
);
  // Wide memories lose a whole row in a cycle, so there only the two scalars set the pace.
  localparam int StepBits = WordBits + (WideOperands ? 1 : 3);

  logic [Slots-1:0] marked_q, marked_d;
  logic [StepBits-1:0] step_q;
  logic last;

  assign last   = valid_o && ready_i && &step_q;
  assign word_o = step_q[WordBits-1:0];
  assign row_o  = {WideOperands ? step_q[1:0] : step_q[StepBits-1-:2], step_q[WordBits]};

  // A mark falls when its walk begins, so that one made during the walk brings another.
  always_comb begin
    marked_d = marked_q;
    if (!valid_o) marked_d[slot_o] = 1'b0;
    marked_d |= mark_i;
  end

  always_ff @(posedge clk_i) begin
    marked_q <= marked_d;
    busy_o   <= |mark_i || |marked_q || (valid_o && !last);
    if (valid_o) begin
      if (ready_i) step_q <= step_q + 1'b1;
      if (last) valid_o <= 1'b0;
    end else if (marked_q[slot_o]) begin
      valid_o <= 1'b1;
    end else if (|marked_q) begin
      slot_o <= Slots == 1 || slot_o == slot_t'(Slots - 1) ? '0 : slot_o + 1'b1;
    end

    if (flush_i) begin
      marked_q <= '1;
      busy_o <= 1'b1;
      {valid_o, slot_o, step_q} <= '0;
    end
  end
endmodule
