// What one engine needs: a ring of slots, their memories, and the wiping of those.
module kln_lane
  import kln_engine_pkg::*;
  import kln_layout_pkg::*;
  import kln_queue_pkg::*;
(
    input logic        clk_i,
    input logic        flush_i,
    input logic        abort_i,  // for the engine
    input logic [31:0] now_i,

    // The open slot.
    input  lane_write_t write_i,
    input  logic        discard_i,  // wipe what has been written so far
    output logic        stall_o,    // no write may come
    output logic        full_o,

    // The oldest request.
    output outcome_t           oldest_o,
    input  logic               read_i,
    input  logic        [ 1:0] read_row_i,
    input  word_index_t        read_word_i,
    output logic        [31:0] read_data_o,
    input  logic               collect_i,

    output logic [PendingBits-1:0] pending_o,
    output logic                   busy_o,
    output logic                   rom_empty_o,

    output to_engine_t   engine_o,
    input  from_engine_t engine_i
);
  slot_t open_slot, finish_slot, head_slot;
  request_t stream, request;
  scalar_t scalar;
  operand_t operand;
  fetch_t fetch;
  element_t element;
  result_t result;
  logic [Slots-1:0] good;
  logic streamed, running, done, finish;

  assign engine_o = '{cancel: abort_i, scalar: scalar, request: request, operand: operand};

  // After a flush the engine goes on for a cycle, until the abort reaches it. That is ignored.
  always_comb begin
    {fetch, element, result} = {engine_i.fetch, engine_i.element, engine_i.result};
    fetch.valid &= running;
    element.valid &= running;
  end
  assign done = result.valid && running;
  assign rom_empty_o = engine_i.rom_empty;

  kln_ring u_ring (
      .clk_i,
      .flush_i,
      .submit_i       (write_i.submit),
      .command_i      (Keys > 0 && write_i.scalar_strobe[0] ? ToKeyUnit : write_i.data[3:0]),
      .open_slot_o    (open_slot),
      .full_o,
      .pending_o,
      .stream_o       (stream),
      .streamed_i     (streamed),
      .request_o      (request),
      .request_ready_i(engine_i.request_ready),
      .running_o      (running),
      .done_i         (done),
      .error_i        (result.error),
      .kind_i         (result.kind),
      .finish_o       (finish),
      .finish_slot_o  (finish_slot),
      .head_slot_o    (head_slot),
      .oldest_o,
      .good_o         (good),
      .collect_i
  );

  // ---- Wiping. A slot is wiped when its request finishes, when it is collected, and when it is
  // discarded. The first of these spares a good result, which the host has yet to read.

  logic [Slots-1:0] marks;
  logic wiping, wipe_ready;
  place_t wipe, result_wipe;

  always_comb begin
    marks = '0;
    if (finish) marks[finish_slot] = 1'b1;
    if (collect_i) marks[head_slot] = 1'b1;
    if (discard_i && !full_o) marks[open_slot] = 1'b1;
  end

  kln_wiper u_wiper (
      .clk_i,
      .flush_i,
      .mark_i (marks),
      .busy_o (wiping),
      .wipe_o (wipe),
      .ready_i(wipe_ready)
  );

  always_comb begin
    result_wipe = wipe;
    result_wipe.valid &= !good[wipe.slot];
  end

  // ---- Records, one a cycle: the engine's count as it ends, the time in the cycle after that, and
  // the time of a submission. The host waits while one of the first two is written.

  record_t record;
  logic record_ready;

  always_comb begin
    if (result.valid) record = '{1'b0, result.tag, RecordEngineCycles, result.cycles};
    else if (finish) record = '{1'b0, finish_slot, RecordFinishedAt, now_i};
    else record = '{1'b0, open_slot, RecordSubmittedAt, now_i};
    record.valid = done || finish || write_i.submit;
  end

  assign stall_o = wiping || result.valid || finish || !record_ready;
  assign busy_o  = !engine_i.idle || request.valid || running || |marks || wiping;

  // ---- The memories. The wiper and the host share one register on their way in.

  slot_write_t write_q, scalar_write;  // write_q has the strobe of the operands
  logic [3:0] scalar_strobe_q;
  place_t read;

  always_ff @(posedge clk_i) begin
    write_q <= '{
        strobe: {4{wipe.valid}} | write_i.operand_strobe,
        wipe: wipe.valid,
        slot: wipe.valid ? wipe.slot : open_slot,
        row: wipe.valid ? wipe.row : write_i.row,
        word: wipe.valid ? wipe.word : write_i.word,
        data: wiping ? '0 : write_i.data
    };
    scalar_strobe_q <= {4{wipe.valid}} | write_i.scalar_strobe;
  end

  always_comb begin
    scalar_write = write_q;
    scalar_write.strobe = scalar_strobe_q;
  end

  assign read = '{valid: read_i, slot: head_slot, row: 3'(read_row_i), word: read_word_i};

  kln_scalar_store u_scalars (
      .clk_i,
      .flush_i,
      .write_i   (scalar_write),
      .request_i (stream),
      .streamed_o(streamed),
      .scalar_o  (scalar),
      .ready_i   (engine_i.scalar_ready)
  );

  if (WideOperands) begin : gen_wide
    kln_wide_store u_store (
        .clk_i,
        .flush_i,
        .write_i       (write_q),
        .fetch_i       (fetch),
        .operand_o     (operand),
        .element_i     (element),
        .record_i      (record),
        .record_ready_o(record_ready),
        .wipe_i        (result_wipe),
        .wipe_ready_o  (wipe_ready),
        .read_i        (read),
        .read_data_o
    );
  end else begin : gen_serial
    kln_serial_store u_store (
        .clk_i,
        .flush_i,
        .write_i       (write_q),
        .fetch_i       (fetch),
        .operand_o     (operand),
        .element_i     (element),
        .record_i      (record),
        .record_ready_o(record_ready),
        .wipe_i        (result_wipe),
        .wipe_ready_o  (wipe_ready),
        .read_i        (read),
        .read_data_o
    );
  end

`ifdef KLN_CONTRACTS
  logic [1:0] elements_q;  // which ones the running request has given

  always_ff @(posedge clk_i) begin
    if (!running) elements_q <= '0;
    else if (element.valid) elements_q[element.index] <= 1'b1;

    if (!flush_i) begin
      if (stall_o)
        NoWriteWhileStalled :
        assert ({write_i.submit, write_i.operand_strobe, write_i.scalar_strobe} == '0);
      if (record.valid) NoRecordIsLost : assert (record_ready);
      if (fetch.valid) FetchHasTheRunningTag : assert (fetch.tag == request.tag);
      if (element.valid) ElementHasTheRunningTag : assert (element.tag == request.tag);
      if (done) ResultHasTheRunningTag : assert (result.tag == request.tag);
      if (done && result.error == '0 && result.kind == KindPoint)
        PointHasBothElements : assert (&elements_q);
      if (result.valid && !abort_i) NoResultWithoutARequest : assert (running);
    end
  end
`endif
endmodule
