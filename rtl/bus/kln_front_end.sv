// Everything between the register block and the engine: the queue, its memories, and their wiping.
module kln_front_end
  import kln_bus_pkg::*;
  import kln_config_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // The register block. It has one access in flight at most.
    input  kln_registers_pkg::kln__out_t registers_i,
    output kln_registers_pkg::kln__in_t  registers_o,
    input  logic                         bus_error_i,  // it has answered with an error

    output logic irq_o,
    output logic busy_o,
    output logic error_o,

    // The engine.
    output logic         abort_o,
    input  logic         idle_i,
    output logic         scalar_valid_o,
    input  logic         scalar_ready_i,
    output logic [ 31:0] scalar_word_o,
    output logic [  1:0] scalar_mode_o,
    output logic         start_valid_o,
    input  logic         start_ready_i,
    output logic [  3:0] start_command_o,
    input  logic         operand_read_i,
    input  logic [  2:0] operand_index_i,
    output logic [M-1:0] operand_o,
    output logic         operand_wide_o,
    input  logic         result_write_i,
    input  logic         result_index_i,
    input  logic [M-1:0] result_i,
    input  logic         done_i,
    input  logic [  3:0] error_i,
    input  logic         infinity_i,
    input  logic [ 31:0] engine_cycles_i
);
  logic abort, flush;

  assign abort = registers_i.control.abort.value;
  assign flush = rst_i || abort;

  // The engine hears of an abort a cycle late, when the queue no longer offers it anything.
  always_ff @(posedge clk_i) abort_o <= abort && !rst_i;

  // ---- The queue

  slot_t open_slot, stream_slot, run_slot, finish_slot, head_slot;
  logic [PendingBits-1:0] pending;
  logic [Slots-1:0] good;
  logic [3:0] command, stream_command, head_error;
  logic submit, full, stream_valid, streamed, running, done, finish, head_done, head_infinity;
  logic collect;

  assign done = done_i && running;
  assign collect = registers_i.control.collect.value && head_done;

  kln_queue u_queue (
      .clk_i,
      .flush_i         (flush),
      .submit_i        (submit),
      .command_i       (command),
      .open_slot_o     (open_slot),
      .full_o          (full),
      .pending_o       (pending),
      .stream_valid_o  (stream_valid),
      .stream_slot_o   (stream_slot),
      .stream_command_o(stream_command),
      .streamed_i      (streamed),
      .start_valid_o,
      .start_ready_i,
      .start_command_o,
      .running_o       (running),
      .run_slot_o      (run_slot),
      .done_i          (done),
      .error_i,
      .infinity_i,
      .finish_o        (finish),
      .finish_slot_o   (finish_slot),
      .head_slot_o     (head_slot),
      .head_done_o     (head_done),
      .head_error_o    (head_error),
      .head_infinity_o (head_infinity),
      .good_o          (good),
      .collect_i       (collect)
  );

  // ---- Refusals. The first one stands until the host clears it. It discards the request that is
  // being written and locks the window, so that no request can run with a part missing.

  error_e refusal_q, new_refusal, write_refusal;
  logic unmapped_read;

  always_comb begin
    new_refusal = write_refusal;
    if (registers_i.control.collect.value && !head_done) new_refusal = ErrorCommand;
    if (bus_error_i || unmapped_read) new_refusal = ErrorAddress;
  end

  always_ff @(posedge clk_i) begin
    if (refusal_q == ErrorNone) refusal_q <= new_refusal;
    if (abort) refusal_q <= ErrorAborted;
    if (registers_i.control.clear.value) refusal_q <= ErrorNone;
    if (rst_i) refusal_q <= ErrorAborted;
  end

  // ---- Wiping. A slot loses its scalars and operands when it finishes, and its result too unless
  // that is good and still uncollected.

  logic [Slots-1:0] marks;
  logic wiping, wipe, wipe_ready;
  slot_t wipe_slot;
  logic [2:0] wipe_row;
  word_index_t wipe_word;

  always_comb begin
    marks = '0;
    if (finish) marks[finish_slot] = 1'b1;
    if (collect) marks[head_slot] = 1'b1;
    if (new_refusal != ErrorNone && !full) marks[open_slot] = 1'b1;
  end

  kln_wiper u_wiper (
      .clk_i,
      .flush_i(flush),
      .mark_i (marks),
      .busy_o (wiping),
      .valid_o(wipe),
      .ready_i(wipe_ready),
      .slot_o (wipe_slot),
      .row_o  (wipe_row),
      .word_o (wipe_word)
  );

  // ---- Records. They are written at submission, at done_i, and in the cycle after that.

  logic [31:0] now_q;
  logic record_ready;

  always_ff @(posedge clk_i) now_q <= rst_i ? '0 : now_q + 1'b1;

  // ---- The windows and their memories

  logic [3:0] bus_strobe, operand_strobe, scalar_strobe;
  logic write_wipe, read;
  slot_t write_slot;
  logic [2:0] write_row;
  logic [1:0] read_row;
  word_index_t write_word, read_word;
  logic [31:0] write_data;

  always_comb for (int i = 0; i < 4; i++) bus_strobe[i] = registers_i.request.wr_biten[8*i];

  kln_request_port u_request_port (
      .clk_i,
      .rst_i,
      .request_i       (registers_i.request.req),
      .address_i       (registers_i.request.addr[9:2]),
      .strobe_i        (bus_strobe),
      .data_i          (registers_i.request.wr_data),
      .ack_o           (registers_o.request.wr_ack),
      .stall_i         (wiping || done_i || finish || !record_ready),
      .locked_i        (refusal_q != ErrorNone),
      .full_i          (full),
      .open_slot_i     (open_slot),
      .submit_o        (submit),
      .command_o       (command),
      .refusal_o       (write_refusal),
      .wipe_i          (wipe),
      .wipe_slot_i     (wipe_slot),
      .wipe_row_i      (wipe_row),
      .wipe_word_i     (wipe_word),
      .operand_strobe_o(operand_strobe),
      .scalar_strobe_o (scalar_strobe),
      .write_wipe_o    (write_wipe),
      .write_slot_o    (write_slot),
      .write_row_o     (write_row),
      .write_word_o    (write_word),
      .write_data_o    (write_data)
  );

  kln_result_port u_result_port (
      .clk_i,
      .rst_i,
      .request_i  (registers_i.result.req),
      .address_i  (registers_i.result.addr[8:2]),
      .ack_o      (registers_o.result.rd_ack),
      .unmapped_o (unmapped_read),
      .done_i     (head_done),
      .good_i     (good[head_slot]),
      .read_o     (read),
      .read_row_o (read_row),
      .read_word_o(read_word)
  );

  kln_scalar_store u_scalars (
      .clk_i,
      .flush_i          (flush),
      .write_strobe_i   (scalar_strobe),
      .write_slot_i     (write_slot),
      .write_scalar_i   (write_row[0]),
      .write_word_i     (write_word),
      .write_data_i     (write_data),
      .request_valid_i  (stream_valid),
      .request_slot_i   (stream_slot),
      .request_command_i(stream_command),
      .request_done_o   (streamed),
      .scalar_valid_o,
      .scalar_ready_i,
      .scalar_word_o,
      .scalar_mode_o
  );

  kln_store u_store (
      .clk_i,
      .flush_i       (flush),
      .write_strobe_i(operand_strobe),
      .write_wipe_i  (write_wipe),
      .write_slot_i  (write_slot),
      .write_row_i   (write_row),
      .write_word_i  (write_word),
      .write_data_i  (write_data),
      .run_slot_i    (run_slot),
      .operand_read_i(operand_read_i && running),
      .operand_index_i,
      .operand_o,
      .operand_wide_o,
      .result_write_i(result_write_i && running),
      .result_index_i,
      .result_i,
      .record_write_i(done || finish || submit),
      .record_ready_o(record_ready),
      .record_slot_i (done_i ? run_slot : finish ? finish_slot : open_slot),
      .record_index_i(done_i ? RecordEngineCycles : finish ? RecordFinishedAt : RecordSubmittedAt),
      .record_i      (done_i ? engine_cycles_i : now_q),
      .wipe_i        (wipe && !good[wipe_slot]),
      .wipe_ready_o  (wipe_ready),
      .wipe_slot_i   (wipe_slot),
      .wipe_row_i    (wipe_row[0]),
      .wipe_word_i   (wipe_word),
      .read_i        (read),
      .read_slot_i   (head_slot),
      .read_row_i    (read_row),
      .read_word_i   (read_word),
      .read_data_o   (registers_o.result.rd_data)
  );

  // ---- Status

  logic busy_q;

  always_ff @(posedge clk_i) begin
    busy_q <= flush || abort_o || !idle_i || start_valid_o || running || |marks || wiping;
    busy_o <= pending != '0;
    error_o <= head_error != '0 || !(refusal_q inside {ErrorNone, ErrorAborted});
    irq_o <= (registers_i.interrupts.done.value && head_done) ||
        (registers_i.interrupts.refusal.value && refusal_q != ErrorNone);
    if (rst_i) {busy_o, error_o, irq_o} <= '0;
  end

  assign registers_o.status.done.next = head_done;
  assign registers_o.status.infinity.next = head_infinity;
  assign registers_o.status.full.next = full;
  assign registers_o.status.busy.next = busy_q;
  assign registers_o.status.error.next = head_error;
  assign registers_o.status.refusal.next = refusal_q;
  assign registers_o.status.pending.next = 8'(pending);

  // The register block itself refuses to read the request window, or to write the result window.
  assign registers_o.request.rd_ack = 1'b0;
  assign registers_o.request.rd_data = '0;
  assign registers_o.result.wr_ack = 1'b0;

  logic unused_fields;
  assign unused_fields = ^{
    registers_i.request.addr[1:0], registers_i.request.req_is_wr, registers_i.request.wr_biten,
    registers_i.result.addr[1:0], registers_i.result.req_is_wr, registers_i.result.wr_data,
    registers_i.result.wr_biten
  };
endmodule
