// The queue of the `stream` profile. Requests come as packets or through the registers, and the
// engines run them in one order. Each result returns by the way that its request came.
//
//   stream ───────────────▶ receiver ─▶ engines ─▶ reader ─▶ sender ─▶ stream
//   registers ─▶ window ─────▲    └────▶ tickets ───▲  └─▶ registers
//
// To the register map it is the same port as kln_queue, and shows only the host's own requests.
module kln_packet_queue
  import kln_config_pkg::*;
  import kln_format_pkg::Depth;
  import kln_layout_pkg::word_index_t;
  import kln_packet_pkg::*;
  import kln_queue_pkg::*;
#(
    parameter int PatienceBits = 14  // a write waits for at most twice 2^PatienceBits cycles
) (
    input logic clk_i,
    input logic rst_i,

    input  to_queue_t   host_i,
    output from_queue_t host_o,

    input  beat_t requests_i,
    output logic  requests_ready_o,
    output beat_t results_o,
    input  logic  results_ready_i,

    output kln_stream_pkg::to_engines_t   engines_o,
    input  kln_stream_pkg::from_engines_t engines_i,

    output logic holding_o  // a request of either kind is pending
);
  // What STATUS shows is cleared at once by an abort. All else follows a cycle later.
  logic flush_q, tick_q, tick_bit_q;
  logic [31:0] now_q;

  always_ff @(posedge clk_i) begin
    flush_q <= rst_i || host_i.cancel;
    now_q <= rst_i ? '0 : now_q + 1'b1;
    tick_bit_q <= now_q[PatienceBits];
    tick_q <= tick_bit_q != now_q[PatienceBits];
  end

  assign engines_o.cancel = flush_q;

  // ---- The host's requests, and its refusals

  outcome_t oldest;
  error_e refusal, write_refusal;
  logic refused, unmapped_read, submit, collect, at_depth_q;
  logic [7:0] pending_q;

  assign collect = host_i.collect && oldest.done;

  kln_refusal u_refusal (
      .clk_i,
      .rst_i,
      .cancel_i       (host_i.cancel),
      .clear_i        (host_i.clear),
      .rom_empty_i    (engines_i.rom_empty),
      .stray_i        (host_i.stray || unmapped_read),
      .early_collect_i(host_i.collect && !oldest.done),
      .write_i        (write_refusal),
      .refused_o      (refused),
      .refusal_o      (refusal)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i || host_i.cancel) begin
      {pending_q, at_depth_q} <= '0;
    end else if (submit != collect) begin
      pending_q  <= pending_q + (collect ? '1 : 8'd1);
      at_depth_q <= !collect && pending_q == 8'(Depth - 1);
    end
  end

  // ---- Requests

  logic write_done, window_full, window_busy, waiting, fetch, fetched_all, receiving, room_q;
  logic [3:0] command;
  logic [2:0] row;
  word_index_t index;
  logic [31:0] fetched;
  ticket_t ticket, oldest_ticket;
  logic tickets_full, tickets_empty;
  logic [31:0] submitted_at;

  kln_request_window u_window (
      .clk_i,
      .rst_i,
      .cancel_i     (host_i.cancel),
      .tick_i       (tick_q),
      .write_i      (host_i.write),
      .done_o       (write_done),
      .refusal_o    (write_refusal),
      .locked_i     (refusal != ErrorNone),
      .discard_i    (refused),
      .at_depth_i   (at_depth_q),
      .submit_o     (submit),
      .full_o       (window_full),
      .busy_o       (window_busy),
      .waiting_o    (waiting),
      .command_o    (command),
      .fetch_i      (fetch),
      .row_i        (row),
      .index_i      (index),
      .fetched_o    (fetched),
      .fetched_all_i(fetched_all)
  );

  always_ff @(posedge clk_i) room_q <= !flush_q && engines_i.room && !tickets_full;

  kln_packet_receiver u_receiver (
      .clk_i,
      .rst_i,
      .flush_i      (flush_q),
      .stream_i     (requests_i),
      .ready_o      (requests_ready_o),
      .waiting_i    (waiting),
      .command_i    (command),
      .fetch_o      (fetch),
      .row_o        (row),
      .index_o      (index),
      .fetched_i    (fetched),
      .fetched_all_o(fetched_all),
      .room_i       (room_q),
      .write_o      (engines_o.write),
      .commit_o     (engines_o.commit),
      .ticket_o     (ticket),
      .busy_o       (receiving)
  );

  kln_ticket_queue u_tickets (
      .clk_i,
      .flush_i       (flush_q),
      .push_i        (engines_o.commit.valid),
      .ticket_i      (ticket),
      .now_i         (now_q),
      .full_o        (tickets_full),
      .empty_o       (tickets_empty),
      .oldest_o      (oldest_ticket),
      .submitted_at_o(submitted_at),
      .pop_i         (engines_o.pop)
  );

  // ---- Results

  result_word_t packet;
  logic sender_free, read_done;
  logic [31:0] read_data;

  kln_result_reader u_reader (
      .clk_i,
      .rst_i,
      .cancel_i      (host_i.cancel),
      .flush_i       (flush_q),
      .now_i         (now_q),
      .ticket_i      (oldest_ticket),
      .submitted_at_i(submitted_at),
      .outcome_i     (engines_i.outcome),
      .read_o        (engines_o.read),
      .word_i        (engines_i.word),
      .pop_o         (engines_o.pop),
      .sender_free_i (sender_free),
      .packet_o      (packet),
      .oldest_o      (oldest),
      .host_read_i   (host_i.read),
      .read_done_o   (read_done),
      .read_data_o   (read_data),
      .unmapped_o    (unmapped_read),
      .collect_i     (collect)
  );

  kln_packet_sender u_sender (
      .clk_i,
      .rst_i,
      .flush_i (flush_q),
      .packet_i(packet),
      .free_o  (sender_free),
      .stream_o(results_o),
      .ready_i (results_ready_i)
  );

  // ---- What the host sees

  logic busy_q;

  always_ff @(posedge clk_i) begin
    busy_q <= rst_i || host_i.cancel || flush_q || submit || window_busy || receiving ||
        !tickets_empty || !engines_i.idle || !sender_free || results_o.valid;
  end

  assign holding_o = !tickets_empty;
  assign host_o = '{
          write_done: write_done,
          read_done: read_done,
          read_data: read_data,
          oldest: oldest,
          refusal: refusal,
          pending: pending_q,
          full: window_full,
          busy: busy_q,
          rom_empty: engines_i.rom_empty
      };
endmodule
