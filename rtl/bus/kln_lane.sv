// What one engine needs: a queue of slots, their memories, and their wiping.
module kln_lane
  import kln_bus_pkg::*;
  import kln_config_pkg::M;
(
    input logic clk_i,
    input logic flush_i,
    input logic [31:0] now_i,

    // The open slot. Nothing is stored or submitted while stall_o is high.
    output logic stall_o,
    output logic full_o,
    input logic [3:0] operand_strobe_i,
    input logic [3:0] scalar_strobe_i,
    input logic [2:0] row_i,
    input word_index_t word_i,
    input logic [31:0] data_i,
    input logic submit_i,
    input logic [3:0] command_i,
    input logic discard_i,

    // The oldest request.
    output logic done_o,
    output logic [3:0] error_o,
    output logic infinity_o,
    output logic good_o,
    input logic read_i,
    input logic [1:0] read_row_i,
    input word_index_t read_word_i,
    output logic [31:0] read_data_o,
    input logic collect_i,

    output logic [PendingBits-1:0] pending_o,
    output logic busy_o,

    // The engine.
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
  slot_t open_slot, stream_slot, run_slot, finish_slot, head_slot;
  logic [Slots-1:0] good;
  logic [3:0] stream_command;
  logic stream_valid, streamed, running, done, finish;

  assign done   = done_i && running;
  assign good_o = good[head_slot];

  kln_queue u_queue (
      .clk_i,
      .flush_i         (flush_i),
      .submit_i        (submit_i),
      .command_i       (command_i),
      .open_slot_o     (open_slot),
      .full_o          (full_o),
      .pending_o       (pending_o),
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
      .head_done_o     (done_o),
      .head_error_o    (error_o),
      .head_infinity_o (infinity_o),
      .good_o          (good),
      .collect_i       (collect_i)
  );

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
    if (collect_i) marks[head_slot] = 1'b1;
    if (discard_i && !full_o) marks[open_slot] = 1'b1;
  end

  kln_wiper u_wiper (
      .clk_i,
      .flush_i(flush_i),
      .mark_i (marks),
      .busy_o (wiping),
      .valid_o(wipe),
      .ready_i(wipe_ready),
      .slot_o (wipe_slot),
      .row_o  (wipe_row),
      .word_o (wipe_word)
  );

  // ---- The memories. The wiper and the host share a way in. Records are written at submission,
  // at done_i, and in the cycle after that.

  logic [3:0] operand_strobe_q, scalar_strobe_q;
  logic write_wipe_q, record_ready;
  slot_t write_slot_q;
  logic [2:0] write_row_q;
  word_index_t write_word_q;
  logic [31:0] write_data_q;

  assign stall_o = wiping || done_i || finish || !record_ready;
  assign busy_o  = !idle_i || start_valid_o || running || |marks || wiping;

  always_ff @(posedge clk_i) begin
    operand_strobe_q <= {4{wipe}} | operand_strobe_i;
    scalar_strobe_q <= {4{wipe}} | scalar_strobe_i;
    write_wipe_q <= wipe;
    write_slot_q <= wipe ? wipe_slot : open_slot;
    write_row_q <= wipe ? wipe_row : row_i;
    write_word_q <= wipe ? wipe_word : word_i;
    write_data_q <= wiping ? '0 : data_i;
  end

  kln_scalar_store u_scalars (
      .clk_i,
      .flush_i          (flush_i),
      .write_strobe_i   (scalar_strobe_q),
      .write_slot_i     (write_slot_q),
      .write_scalar_i   (write_row_q[0]),
      .write_word_i     (write_word_q),
      .write_data_i     (write_data_q),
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
      .flush_i       (flush_i),
      .write_strobe_i(operand_strobe_q),
      .write_wipe_i  (write_wipe_q),
      .write_slot_i  (write_slot_q),
      .write_row_i   (write_row_q),
      .write_word_i  (write_word_q),
      .write_data_i  (write_data_q),
      .run_slot_i    (run_slot),
      .operand_read_i(operand_read_i && running),
      .operand_index_i,
      .operand_o,
      .operand_wide_o,
      .result_write_i(result_write_i && running),
      .result_index_i,
      .result_i,
      .record_write_i(done || finish || submit_i),
      .record_ready_o(record_ready),
      .record_slot_i (done_i ? run_slot : finish ? finish_slot : open_slot),
      .record_index_i(done_i ? RecordEngineCycles : finish ? RecordFinishedAt : RecordSubmittedAt),
      .record_i      (done_i ? engine_cycles_i : now_i),
      .wipe_i        (wipe && !good[wipe_slot]),
      .wipe_ready_o  (wipe_ready),
      .wipe_slot_i   (wipe_slot),
      .wipe_row_i    (wipe_row[0]),
      .wipe_word_i   (wipe_word),
      .read_i        (read_i),
      .read_slot_i   (head_slot),
      .read_row_i    (read_row_i),
      .read_word_i   (read_word_i),
      .read_data_o   (read_data_o)
  );
endmodule
