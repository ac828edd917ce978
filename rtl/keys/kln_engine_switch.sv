// Joins the engine to the queue, or while a key command runs, to the key unit's own lane. The queue
// then hears only the key unit, so nothing that the engine makes of a key can reach it.
module kln_engine_switch
  import kln_engine_pkg::*;
  import kln_layout_pkg::ToKeyUnit;
(
    input logic clk_i,
    input logic flush_i,

    input  logic keyed_i,
    output logic start_o,  // a key command is taken

    input  to_engine_t   queue_i,
    output from_engine_t queue_o,

    // What the key unit says to the queue.
    input logic     rom_empty_i,
    input logic     scalar_ready_i,
    input fetch_t   fetch_i,
    input element_t element_i,
    input result_t  result_i,

    input  to_engine_t   lane_i,
    output from_engine_t lane_o,

    output to_engine_t   engine_o,
    input  from_engine_t engine_i
);
  // A request waits here for a cycle, which keeps the choice out of the engine's path to its ROM.
  // A lane offers no request while its last one runs, so there is always room.
  request_t request_q;
  logic is_key_command;

  assign is_key_command = queue_i.request.command == ToKeyUnit;
  assign start_o = queue_i.request.valid && is_key_command && !keyed_i;

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      request_q <= '0;
    end else if (request_q.valid) begin
      request_q.valid <= !engine_i.request_ready;
    end else begin
      request_q <= keyed_i ? lane_i.request : queue_i.request;
      if (!keyed_i && is_key_command) request_q.valid <= 1'b0;
    end
  end

  // The operand's choice has a register of its own, which can sit near the datapath. It is a cycle
  // late, but no request starts that soon.
  logic was_keyed_q;

  always_ff @(posedge clk_i) was_keyed_q <= keyed_i;

  always_comb begin
    engine_o.scalar  = keyed_i ? lane_i.scalar : queue_i.scalar;
    engine_o.operand = was_keyed_q ? lane_i.operand : queue_i.operand;
    engine_o.cancel  = queue_i.cancel;
    engine_o.request = request_q;
    // The engine is offered nothing in the cycle of an abort, as it is without this unit.
    engine_o.request.valid &= !queue_i.cancel;
    engine_o.scalar.valid &= !queue_i.cancel;
  end

  always_comb begin
    queue_o = engine_i;
    queue_o.idle &= !keyed_i && !request_q.valid;
    queue_o.rom_empty |= rom_empty_i;
    queue_o.request_ready = !keyed_i;
    if (keyed_i) begin
      queue_o.scalar_ready = scalar_ready_i;
      {queue_o.fetch, queue_o.element, queue_o.result} = {fetch_i, element_i, result_i};
    end
  end

  // The lane ignores fetches and elements while it runs no request.
  always_comb begin
    lane_o = engine_i;
    lane_o.request_ready = 1'b1;
    lane_o.result.valid &= keyed_i;
  end

  logic unused_cancel;
  assign unused_cancel = lane_i.cancel;

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) begin
    if (!flush_i && request_q.valid)
      OneRequestAtATime : assert (!lane_i.request.valid && (keyed_i || !queue_i.request.valid));
  end
`endif
endmodule
