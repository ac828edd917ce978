// Every packet that comes in, whole or not, is committed exactly once, with its own tag and TLAST,
// before the next begins. The packets are delimited here as docs/integrating/stream.md says.
module kln_receiver_proof
  import kln_format_pkg::*;
  import kln_packet_pkg::*;
(
    input logic  clk_i,
    input logic  flush_i,
    input beat_t in_i,
    input logic  waiting_i,
    input logic  room_i
);
  localparam int LongestClaim = 7;  // of a header; no request on this curve is as long

  logic started_q = 1'b0;
  logic flush, ready, busy;
  kln_stream_pkg::commit_t commit;
  ticket_t ticket;

  assign flush = flush_i || !started_q;

  kln_packet_receiver dut (
      .clk_i,
      .rst_i        (!started_q),
      .flush_i      (flush),
      .stream_i     (in_i),
      .ready_o      (ready),
      .waiting_i,
      .command_i    (4'(kln_config_pkg::CommandCheck)),
      .fetch_o      (),
      .row_o        (),
      .index_o      (),
      .fetched_i    ('0),
      .fetched_all_o(),
      .room_i,
      .write_o      (),
      .commit_o     (commit),
      .ticket_o     (ticket),
      .busy_o       (busy)
  );

  header_t header;
  logic taken, marked, known, ends, commits, inside_q, chained_q, owed_q, last_q;
  logic [2:0] left_q;
  logic [7:0] tag_q;

  assign header = in_i.data;
  assign taken = in_i.valid && ready;
  assign marked = header.mark == RequestMark;
  assign known = header.command < 16 && kln_layout_pkg::Commands[header.command[3:0]];
  assign ends = in_i.last ||
      (inside_q ? chained_q && left_q == 1 : marked && header.more && header.length == '0);
  assign commits = commit.valid && !ticket.by_registers;

  always_comb if (!inside_q) assume (header.length <= LongestClaim);

  always_ff @(posedge clk_i) begin
    started_q <= 1'b1;
    if (commits) owed_q <= 1'b0;
    if (taken) begin
      {inside_q, owed_q, last_q} <= {!ends, ends, in_i.last};
      left_q <= inside_q ? left_q - 1'b1 : 3'(header.length);
      if (!inside_q)
        {chained_q, tag_q} <= {marked && header.more, marked && known ? header.tag : 8'b0};
    end
    if (flush) {inside_q, owed_q} <= '0;

    if (started_q) begin
      if (owed_q) assert (!ready && busy);
      if (commits) assert (owed_q && ticket.tag == tag_q && ticket.last == last_q);
      cover (commits && !commit.refused && !ticket.last);
    end
  end
endmodule
