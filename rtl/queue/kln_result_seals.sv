// A checksum of each result, taken as it leaves the engine. The host compares it with what it has
// read, and so notices a bit that has flipped in the queue, in its memories or on the way to the bus.
// The pointer to the oldest result is this module's own, for the same reason.
module kln_result_seals
  import kln_config_pkg::ErrorNone;
  import kln_engine_pkg::*;
  import kln_layout_pkg::*;
  import kln_queue_pkg::next_slot;
  import kln_seal_pkg::folded;
(
    input logic clk_i,
    input logic flush_i,

    input element_t element_i,
    input result_t  result_i,
    input logic     collect_i,

    output logic [31:0] seal_o  // of the oldest result; zero before it is there, and after an error
);
  // A slot that has been wiped must not pass for the point (0, 0).
  localparam logic [31:0] PointMark = 32'h5555_5555, InfinitySeal = '1;

  logic [1:0][15:0] elements_q;
  logic [Slots-1:0][31:0] seals_q;
  slot_t head_q;
  logic is_infinity;

  assign is_infinity = result_i.kind == KindInfinity;

  always_ff @(posedge clk_i) begin
    if (flush_i || result_i.valid) elements_q <= '0;
    else if (element_i.valid) elements_q[element_i.index] <= folded(element_i.value);

    if (flush_i) begin
      {seals_q, head_q} <= '0;
    end else begin
      if (result_i.valid && result_i.error == ErrorNone) begin
        seals_q[result_i.tag] <= is_infinity ? InfinitySeal : elements_q ^ PointMark;
      end
      if (collect_i) begin
        seals_q[head_q] <= '0;
        head_q <= next_slot(head_q);
      end
    end
  end

  assign seal_o = seals_q[head_q];

  logic unused_members;
  assign unused_members = ^{element_i.tag, result_i.cycles};
endmodule
