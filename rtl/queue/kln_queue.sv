// Holds requests until an engine has run them, and results until the host has collected them.
//
// Each engine has a lane with slots of its own. Requests go to the lanes in turn and are collected
// in the same turn, so the host sees one queue.
module kln_queue
  import kln_config_pkg::*;
  import kln_engine_pkg::*;
  import kln_layout_pkg::*;
  import kln_queue_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  to_queue_t   host_i,
    output from_queue_t host_o,

    output to_engine_t   engines_o[Cores],
    input  from_engine_t engines_i[Cores]
);
  logic flush, abort_q;
  logic [31:0] now_q;

  assign flush = rst_i || host_i.cancel;

  // The engines hear of an abort a cycle after the lanes, so by then no lane offers them anything.
  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      abort_q <= 1'b0;
      now_q   <= '0;
    end else begin
      abort_q <= host_i.cancel;
      now_q   <= now_q + 1'b1;
    end
  end

  // ---- Whose turn it is

  logic [Cores-1:0] stall, full, busy;
  outcome_t outcomes[Cores], oldest;
  lane_t open_lane_q, head_lane_q;  // that of the next request, and that of the oldest
  lane_write_t write;
  logic collect;

  function automatic lane_t next_lane(lane_t lane);
    return Cores == 1 || lane == lane_t'(Cores - 1) ? '0 : lane + 1'b1;
  endfunction

  assign oldest  = outcomes[head_lane_q];
  assign collect = host_i.collect && oldest.done;

  always_ff @(posedge clk_i) begin
    if (flush) begin
      {open_lane_q, head_lane_q} <= '0;
    end else begin
      if (write.submit) open_lane_q <= next_lane(open_lane_q);
      if (collect) head_lane_q <= next_lane(head_lane_q);
    end
  end

  // ---- Refusals

  error_e refusal, write_refusal;
  logic refused, unmapped_read;
  logic [Cores-1:0] rom_empty;

  kln_refusal u_refusal (
      .clk_i,
      .rst_i,
      .cancel_i       (host_i.cancel),
      .clear_i        (host_i.clear),
      .rom_empty_i    (|rom_empty),
      .stray_i        (host_i.stray || unmapped_read),
      .early_collect_i(host_i.collect && !oldest.done),
      .write_i        (write_refusal),
      .refused_o      (refused),
      .refusal_o      (refusal)
  );

  // ---- Writes and reads, and the lanes behind them

  logic write_done, read_done, read;
  logic [1:0] read_row;
  word_index_t read_word;
  logic [31:0] read_data[Cores];
  logic [PendingBits-1:0] pending[Cores];

  kln_request_port u_request_port (
      .clk_i,
      .rst_i,
      .write_i  (host_i.write),
      .done_o   (write_done),
      .refusal_o(write_refusal),
      .stall_i  (stall[open_lane_q]),
      .locked_i (refusal != ErrorNone),
      .full_i   (full[open_lane_q]),
      .write_o  (write)
  );

  kln_result_port u_result_port (
      .clk_i,
      .rst_i,
      .read_i    (host_i.read),
      .done_o    (read_done),
      .unmapped_o(unmapped_read),
      .finished_i(oldest.done),
      .kind_i    (oldest.kind),
      .read_o    (read),
      .row_o     (read_row),
      .word_o    (read_word)
  );

  for (genvar i = 0; i < Cores; i++) begin : gen_lane
    logic is_open, is_head;
    lane_write_t own_write;

    assign is_open = open_lane_q == i;
    assign is_head = head_lane_q == i;

    always_comb begin
      own_write = write;
      if (!is_open) {own_write.submit, own_write.operand_strobe, own_write.scalar_strobe} = '0;
    end

    kln_lane u_lane (
        .clk_i,
        .flush_i    (flush),
        .abort_i    (abort_q),
        .now_i      (now_q),
        .write_i    (own_write),
        .discard_i  (is_open && refused),
        .stall_o    (stall[i]),
        .full_o     (full[i]),
        .oldest_o   (outcomes[i]),
        .read_i     (is_head && read),
        .read_row_i (read_row),
        .read_word_i(read_word),
        .read_data_o(read_data[i]),
        .collect_i  (is_head && collect),
        .pending_o  (pending[i]),
        .busy_o     (busy[i]),
        .rom_empty_o(rom_empty[i]),
        .engine_o   (engines_o[i]),
        .engine_i   (engines_i[i])
    );
  end

  // ---- What the host sees

  logic busy_q;

  always_ff @(posedge clk_i) busy_q <= flush || abort_q || |busy;

  always_comb begin
    host_o = '{
        write_done: write_done,
        read_done: read_done,
        read_data: '0,
        oldest: oldest,
        refusal: refusal,
        pending: '0,
        full: full[open_lane_q],
        busy: busy_q,
        rom_empty: |rom_empty
    };
    for (int i = 0; i < Cores; i++) begin
      host_o.read_data |= read_data[i];
      host_o.pending += 8'(pending[i]);
    end
  end
endmodule
