// The ring of request slots. A slot passes four pointers in turn:
//
//   open     the host fills it, and submits it
//   stream   its scalars go to the engine, while earlier requests still run
//   run      the engine works on it
//   head     its outcome is on show until the host collects it
module kln_queue
  import kln_bus_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input  logic                    submit_i,     // only while not full_o
    input  logic  [            3:0] command_i,
    output slot_t                   open_slot_o,
    output logic                    full_o,
    output logic  [PendingBits-1:0] pending_o,

    output logic        stream_valid_o,
    output slot_t       stream_slot_o,
    output logic  [3:0] stream_command_o,
    input  logic        streamed_i,

    output logic        start_valid_o,
    input  logic        start_ready_i,
    output logic  [3:0] start_command_o,
    output logic        running_o,
    output slot_t       run_slot_o,
    input  logic        done_i,           // only while running_o
    input  logic  [3:0] error_i,
    input  logic        infinity_i,

    // The cycle after done_i, at whose end the outcome becomes visible.
    output logic  finish_o,
    output slot_t finish_slot_o,

    output slot_t             head_slot_o,
    output logic              head_done_o,
    output logic  [      3:0] head_error_o,
    output logic              head_infinity_o,
    output logic  [Slots-1:0] good_o,           // the slots that hold a finite result
    input  logic              collect_i         // only while head_done_o
);
  logic [Slots-1:0] unstreamed_q, unstarted_q, done_q, infinity_q;
  logic [Slots-1:0][3:0] command_q, error_q;

  function automatic slot_t following(slot_t slot);
    return Slots == 1 || slot == slot_t'(Slots - 1) ? '0 : slot + 1'b1;
  endfunction

  assign full_o = pending_o == PendingBits'(Slots);
  assign stream_valid_o = unstreamed_q[stream_slot_o];
  assign stream_command_o = command_q[stream_slot_o];
  assign start_valid_o = unstarted_q[run_slot_o] && !running_o;
  assign start_command_o = command_q[run_slot_o];
  assign head_done_o = done_q[head_slot_o];
  assign head_error_o = head_done_o ? error_q[head_slot_o] : '0;
  assign head_infinity_o = head_done_o && infinity_q[head_slot_o];

  always_ff @(posedge clk_i) begin
    if (submit_i) begin
      command_q[open_slot_o] <= command_i;
      unstreamed_q[open_slot_o] <= 1'b1;
      unstarted_q[open_slot_o] <= 1'b1;
      open_slot_o <= following(open_slot_o);
    end
    if (streamed_i) begin
      unstreamed_q[stream_slot_o] <= 1'b0;
      stream_slot_o <= following(stream_slot_o);
    end
    if (start_valid_o && start_ready_i) begin
      unstarted_q[run_slot_o] <= 1'b0;
      running_o <= 1'b1;
    end
    if (done_i) begin
      error_q[run_slot_o] <= error_i;
      infinity_q[run_slot_o] <= infinity_i && error_i == '0;
      running_o <= 1'b0;
      run_slot_o <= following(run_slot_o);
    end
    finish_o <= done_i;
    finish_slot_o <= run_slot_o;
    if (finish_o) begin
      done_q[finish_slot_o] <= 1'b1;
      good_o[finish_slot_o] <= error_q[finish_slot_o] == '0 && !infinity_q[finish_slot_o];
    end
    if (collect_i) begin
      done_q[head_slot_o] <= 1'b0;
      good_o[head_slot_o] <= 1'b0;
      head_slot_o <= following(head_slot_o);
    end
    if (submit_i != collect_i) pending_o <= submit_i ? pending_o + 1'b1 : pending_o - 1'b1;

    if (flush_i) begin
      {open_slot_o, stream_slot_o, run_slot_o, head_slot_o} <= '0;
      {unstreamed_q, unstarted_q, done_q, good_o} <= '0;
      {pending_o, running_o, finish_o} <= '0;
    end
  end
endmodule
