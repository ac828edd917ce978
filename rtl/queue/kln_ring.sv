// Keeps track of one lane's slots, which it uses in a circle. A slot passes four pointers in turn:
//
//   open     the host fills it, and submits it
//   stream   its scalars go to the engine, while earlier requests still run
//   run      the engine works on it
//   head     its outcome is on show until the host collects it
module kln_ring
  import kln_engine_pkg::*;
  import kln_layout_pkg::*;
  import kln_queue_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input  logic                    submit_i,
    input  logic  [            3:0] command_i,
    output slot_t                   open_slot_o,
    output logic                    full_o,
    output logic  [PendingBits-1:0] pending_o,

    // A request's tag is its slot.
    output request_t stream_o,
    input  logic     streamed_i,

    output request_t       request_o,
    input  logic           request_ready_i,
    output logic           running_o,
    input  logic           done_i,
    input  logic     [3:0] error_i,
    input  kind_e          kind_i,

    // The cycle after done_i, at whose end the outcome becomes visible.
    output logic  finish_o,
    output slot_t finish_slot_o,

    output slot_t                head_slot_o,
    output outcome_t             oldest_o,
    output logic     [Slots-1:0] good_o,       // the slots whose elements the host may read
    input  logic                 collect_i
);
  slot_t stream_slot_q, run_slot_q;
  logic [Slots-1:0] unstreamed_q, unstarted_q, done_q;
  logic [Slots-1:0][3:0] command_q, error_q;
  kind_e [Slots-1:0] kind_q;

  // The scalars of a key command wait until it has started. Scalars carry no tag, and this is how
  // the key unit tells its own from those of the engine.
  logic held;
  assign held = Keys > 0 && command_q[stream_slot_q] == ToKeyUnit && unstarted_q[stream_slot_q];

  assign full_o = pending_o == PendingBits'(Slots);
  assign stream_o = '{
          valid: unstreamed_q[stream_slot_q] && !held,
          tag: stream_slot_q,
          command: command_q[stream_slot_q]
      };
  assign request_o = '{
          valid: unstarted_q[run_slot_q] && !running_o,
          tag: run_slot_q,
          command: command_q[run_slot_q]
      };

  always_comb begin
    oldest_o = '{done: 1'b1, error: error_q[head_slot_o], kind: kind_q[head_slot_o]};
    if (!done_q[head_slot_o]) oldest_o = '0;
  end

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      {open_slot_o, stream_slot_q, run_slot_q, head_slot_o} <= '0;
      {unstreamed_q, unstarted_q, done_q, good_o} <= '0;
      {pending_o, running_o, finish_o} <= '0;
    end else begin
      if (submit_i) begin
        unstreamed_q[open_slot_o] <= 1'b1;
        unstarted_q[open_slot_o] <= 1'b1;
        open_slot_o <= next_slot(open_slot_o);
      end
      if (streamed_i) begin
        unstreamed_q[stream_slot_q] <= 1'b0;
        stream_slot_q <= next_slot(stream_slot_q);
      end
      if (request_o.valid && request_ready_i) begin
        unstarted_q[run_slot_q] <= 1'b0;
        running_o <= 1'b1;
      end
      if (done_i) begin
        running_o  <= 1'b0;
        run_slot_q <= next_slot(run_slot_q);
      end
      finish_o <= done_i;
      if (finish_o) begin
        done_q[finish_slot_o] <= 1'b1;
        good_o[finish_slot_o] <= has_elements(kind_q[finish_slot_o]);
      end
      if (collect_i) begin
        done_q[head_slot_o] <= 1'b0;
        good_o[head_slot_o] <= 1'b0;
        head_slot_o <= next_slot(head_slot_o);
      end
      if (submit_i != collect_i) pending_o <= submit_i ? pending_o + 1'b1 : pending_o - 1'b1;
    end
  end

  // These count only while the flags above say so, and need no reset.
  always_ff @(posedge clk_i) begin
    if (submit_i) command_q[open_slot_o] <= command_i;
    if (done_i) begin
      error_q[run_slot_q] <= error_i;
      kind_q[run_slot_q]  <= error_i == '0 ? kind_i : KindNothing;
    end
    finish_slot_o <= run_slot_q;
  end

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) begin
    if (!flush_i) begin
      if (submit_i) SubmitOnlyWithRoom : assert (!full_o);
      if (streamed_i) StreamOnlyWhatIsOffered : assert (stream_o.valid);
      if (done_i) DoneOnlyWhileRunning : assert (running_o);
      if (done_i) DoneOnlyAfterItsScalars : assert (!unstreamed_q[run_slot_q]);
      if (collect_i) CollectOnlyWhatIsDone : assert (oldest_o.done);
    end
  end
`endif
endmodule
