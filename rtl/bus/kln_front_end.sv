// Everything between the register block and the engines. Each engine has a lane. Requests go to
// the lanes in turn and are collected in the same turn, so together they are one queue.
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

    // The engines.
    output logic                    abort_o,
    input  logic [Cores-1:0]        idle_i,
    output logic [Cores-1:0]        scalar_valid_o,
    input  logic [Cores-1:0]        scalar_ready_i,
    output logic [Cores-1:0][ 31:0] scalar_word_o,
    output logic [Cores-1:0][  1:0] scalar_mode_o,
    output logic [Cores-1:0]        start_valid_o,
    input  logic [Cores-1:0]        start_ready_i,
    output logic [Cores-1:0][  3:0] start_command_o,
    input  logic [Cores-1:0]        operand_read_i,
    input  logic [Cores-1:0][  2:0] operand_index_i,
    output logic [Cores-1:0][M-1:0] operand_o,
    output logic [Cores-1:0]        operand_wide_o,
    input  logic [Cores-1:0]        result_write_i,
    input  logic [Cores-1:0]        result_index_i,
    input  logic [Cores-1:0][M-1:0] result_i,
    input  logic [Cores-1:0]        done_i,
    input  logic [Cores-1:0][  3:0] error_i,
    input  logic [Cores-1:0]        infinity_i,
    input  logic [Cores-1:0][ 31:0] engine_cycles_i
);
  logic abort, flush;
  logic [31:0] now_q;

  assign abort = registers_i.control.abort.value;
  assign flush = rst_i || abort;

  always_ff @(posedge clk_i) begin
    // The engines hear of an abort a cycle late, when no lane offers them anything.
    abort_o <= abort && !rst_i;
    now_q   <= rst_i ? '0 : now_q + 1'b1;
  end

  // ---- Whose turn it is

  logic [Cores-1:0] stall, full, done, infinity, good, busy;
  logic [Cores-1:0][3:0] error;
  logic [Cores-1:0][PendingBits-1:0] pending;
  lane_t open_lane_q, head_lane_q;
  logic submit, collect;

  function automatic lane_t following(lane_t lane);
    return Cores == 1 || lane == lane_t'(Cores - 1) ? '0 : lane + 1'b1;
  endfunction

  assign collect = registers_i.control.collect.value && done[head_lane_q];

  always_ff @(posedge clk_i) begin
    if (submit) open_lane_q <= following(open_lane_q);
    if (collect) head_lane_q <= following(head_lane_q);
    if (flush) {open_lane_q, head_lane_q} <= '0;
  end

  // ---- Refusals. The first one stands until the host clears it. It discards the request that is
  // being written and locks the window, so that no request can run with a part missing.

  error_e refusal_q, new_refusal, write_refusal;
  logic unmapped_read;

  always_comb begin
    new_refusal = write_refusal;
    if (registers_i.control.collect.value && !done[head_lane_q]) new_refusal = ErrorCommand;
    if (bus_error_i || unmapped_read) new_refusal = ErrorAddress;
  end

  always_ff @(posedge clk_i) begin
    if (refusal_q == ErrorNone) refusal_q <= new_refusal;
    if (abort) refusal_q <= ErrorAborted;
    if (registers_i.control.clear.value) refusal_q <= ErrorNone;
    if (rst_i) refusal_q <= ErrorAborted;
  end

  // ---- The windows, and the lanes behind them

  logic [3:0] bus_strobe, operand_strobe, scalar_strobe, command;
  logic read;
  logic [2:0] write_row;
  logic [1:0] read_row;
  word_index_t write_word, read_word;
  logic [31:0] write_data, result_word;
  logic [Cores-1:0][31:0] read_data;

  always_comb for (int i = 0; i < 4; i++) bus_strobe[i] = registers_i.request.wr_biten[8*i];

  kln_request_port u_request_port (
      .clk_i,
      .rst_i,
      .request_i(registers_i.request.req),
      .address_i(registers_i.request.addr[9:2]),
      .strobe_i(bus_strobe),
      .data_i(registers_i.request.wr_data),
      .ack_o(registers_o.request.wr_ack),
      .stall_i(stall[open_lane_q]),
      .locked_i(refusal_q != ErrorNone),
      .full_i(full[open_lane_q]),
      .refusal_o(write_refusal),
      .submit_o(submit),
      .command_o(command),
      .operand_strobe_o(operand_strobe),
      .scalar_strobe_o(scalar_strobe),
      .row_o(write_row),
      .word_o(write_word),
      .data_o(write_data)
  );

  kln_result_port u_result_port (
      .clk_i,
      .rst_i,
      .request_i(registers_i.result.req),
      .address_i(registers_i.result.addr[8:2]),
      .ack_o(registers_o.result.rd_ack),
      .unmapped_o(unmapped_read),
      .done_i(done[head_lane_q]),
      .good_i(good[head_lane_q]),
      .read_o(read),
      .read_row_o(read_row),
      .read_word_o(read_word)
  );

  for (genvar i = 0; i < Cores; i++) begin : gen_lane
    logic open, head;

    assign open = open_lane_q == i;
    assign head = head_lane_q == i;

    kln_lane u_lane (
        .clk_i,
        .flush_i(flush),
        .now_i(now_q),
        .stall_o(stall[i]),
        .full_o(full[i]),
        .operand_strobe_i(open ? operand_strobe : '0),
        .scalar_strobe_i(open ? scalar_strobe : '0),
        .row_i(write_row),
        .word_i(write_word),
        .data_i(write_data),
        .submit_i(open && submit),
        .command_i(command),
        .discard_i(open && new_refusal != ErrorNone),
        .done_o(done[i]),
        .error_o(error[i]),
        .infinity_o(infinity[i]),
        .good_o(good[i]),
        .read_i(head && read),
        .read_row_i(read_row),
        .read_word_i(read_word),
        .read_data_o(read_data[i]),
        .collect_i(head && collect),
        .pending_o(pending[i]),
        .busy_o(busy[i]),
        .idle_i(idle_i[i]),
        .scalar_valid_o(scalar_valid_o[i]),
        .scalar_ready_i(scalar_ready_i[i]),
        .scalar_word_o(scalar_word_o[i]),
        .scalar_mode_o(scalar_mode_o[i]),
        .start_valid_o(start_valid_o[i]),
        .start_ready_i(start_ready_i[i]),
        .start_command_o(start_command_o[i]),
        .operand_read_i(operand_read_i[i]),
        .operand_index_i(operand_index_i[i]),
        .operand_o(operand_o[i]),
        .operand_wide_o(operand_wide_o[i]),
        .result_write_i(result_write_i[i]),
        .result_index_i(result_index_i[i]),
        .result_i(result_i[i]),
        .done_i(done_i[i]),
        .error_i(error_i[i]),
        .infinity_i(infinity_i[i]),
        .engine_cycles_i(engine_cycles_i[i])
    );
  end

  always_comb begin
    result_word = '0;
    for (int i = 0; i < Cores; i++) result_word |= read_data[i];
  end
  assign registers_o.result.rd_data = result_word;

  // ---- Status

  logic busy_q;
  logic [7:0] all_pending;

  always_comb begin
    all_pending = '0;
    for (int i = 0; i < Cores; i++) all_pending += 8'(pending[i]);
  end

  always_ff @(posedge clk_i) begin
    busy_q <= flush || abort_o || |busy;
    busy_o <= |pending;
    error_o <= error[head_lane_q] != '0 || !(refusal_q inside {ErrorNone, ErrorAborted});
    irq_o <= (registers_i.interrupts.done.value && done[head_lane_q]) ||
        (registers_i.interrupts.refusal.value && refusal_q != ErrorNone);
    if (rst_i) {busy_o, error_o, irq_o} <= '0;
  end

  assign registers_o.status.done.next = done[head_lane_q];
  assign registers_o.status.infinity.next = infinity[head_lane_q];
  assign registers_o.status.full.next = full[open_lane_q];
  assign registers_o.status.busy.next = busy_q;
  assign registers_o.status.error.next = error[head_lane_q];
  assign registers_o.status.refusal.next = refusal_q;
  assign registers_o.status.pending.next = all_pending;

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
