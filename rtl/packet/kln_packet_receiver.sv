// Takes requests, as packets from the stream or from the request window, and hands them to the
// engines.
//
// Every packet becomes exactly one request. One with a flaw is committed as refused, so its error
// keeps its place among the results. A packet begins only when the engines have room for it, so the
// stream never waits within a packet's numbers.
//
//   Idle ─▶ Header ─▶ Decode ─▶ Plan ─▶ Count ─▶ Body ─▶ Close ─▶ Idle
//     └───── from the window ────▲        └─ no words ────▲
module kln_packet_receiver
  import kln_config_pkg::*;
  import kln_format_pkg::*;
  import kln_layout_pkg::*;
  import kln_packet_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic flush_i, // follows every reset and abort

    input  beat_t stream_i,
    output logic  ready_o,

    // A request that waits in the window. The word at a row and an index comes two cycles later.
    input  logic               waiting_i,
    input  logic        [ 3:0] command_i,
    output logic               fetch_o,
    output logic        [ 2:0] row_o,
    output word_index_t        index_o,
    input  logic        [31:0] fetched_i,     // zero unless asked for
    output logic               fetched_all_o,

    input  logic                    room_i,    // right from the third cycle after a commit
    output kln_stream_pkg::write_t  write_o,
    output kln_stream_pkg::commit_t commit_o,
    output ticket_t                 ticket_o,  // with the commit
    output logic                    busy_o
);
  // The rows that a command takes, in turn.
  typedef struct packed {
    logic       valid;
    logic [2:0] row;
  } step_t;

  // Where a word belongs.
  typedef struct packed {
    logic        valid;
    logic        top;    // it is the last of its number
    logic [2:0]  row;
    word_index_t index;
  } place_t;

  // Close lasts until the last word's range has been checked, and then until room_i is right.
  localparam int CommitAt = 3;
  localparam int CloseCycles = CommitAt + 4;

  logic idle_q, header_q, decode_q, planning_q, counting_q, body_q;
  logic [CloseCycles-1:0] close_q;
  logic by_registers_q, chained_q, ended_q;
  step_t [PlanSteps-1:0] plan_q;
  logic top_q;

  // The header's length less two, and less one for each word taken. So its sign says that the next
  // word is the packet's last, and the sign before that (spent_q) that the last has been.
  logic [8:0] left_q;
  logic spent_q;

  // ---- The handshake

  logic start, taken, empty, ends, to_body, to_close;

  assign start = idle_q && room_i;
  assign taken = ready_o && stream_i.valid;
  assign empty = !by_registers_q && (ended_q || (chained_q && left_q[8]));
  assign ends = stream_i.last || (chained_q && left_q[8]);
  assign to_body = counting_q && !empty;
  assign to_close = body_q && (by_registers_q ? !plan_q[0].valid : stream_i.valid && ends);

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      idle_q <= 1'b1;
      {header_q, decode_q, planning_q, counting_q, body_q, close_q} <= '0;
    end else begin
      idle_q <= close_q[CloseCycles-1] || (idle_q && !(room_i && (waiting_i || stream_i.valid)));
      header_q <= header_q ? !stream_i.valid : start && !waiting_i && stream_i.valid;
      decode_q <= header_q && stream_i.valid;
      planning_q <= decode_q || (start && waiting_i);
      counting_q <= planning_q;
      body_q <= to_body || (body_q && !to_close);
      close_q <= {close_q[CloseCycles-2:0], to_close || (counting_q && empty)};
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || flush_i) ready_o <= 1'b0;
    else if (ready_o) ready_o <= !(stream_i.valid && (header_q || ends));
    else ready_o <= (start && !waiting_i && stream_i.valid) || (to_body && !by_registers_q);
  end

  assign busy_o = !idle_q;

  // ---- The header, and the count of what follows it

  logic [31:0] word_q;
  header_t header;
  logic marked_q, known_q, long_q, understood, step;
  logic [3:0] command_q;
  logic [7:0] tag_q;

  assign header = word_q;
  assign understood = marked_q && known_q;
  assign step = body_q && (by_registers_q || stream_i.valid);

  always_ff @(posedge clk_i) begin
    word_q <= stream_i.data;
    if (idle_q) begin
      {by_registers_q, command_q} <= {waiting_i, command_i};
      {marked_q, known_q} <= '1;
      {ended_q, long_q, chained_q, tag_q} <= '0;
    end
    if (taken) ended_q <= stream_i.last;
    if (taken && body_q && (spent_q || !plan_q[0].valid)) long_q <= 1'b1;
    if (decode_q) begin
      marked_q <= header.mark == RequestMark;
      chained_q <= header.mark == RequestMark && header.more;
      known_q <= header.command[7:4] == '0 && Commands[header.command[3:0]];
      {command_q, tag_q} <= {header.command[3:0], header.tag};
    end
    // A word that was taken for a header may be part of a scalar, so none of it is repeated. The
    // usual command takes its place, which spares the engines a round of another.
    if (planning_q && !understood) {command_q, tag_q} <= {CommandRegular, 8'b0};
  end

  always_ff @(posedge clk_i) begin
    if (idle_q) begin
      {spent_q, left_q} <= '0;
    end else if (decode_q) begin
      left_q <= {1'b0, header.length};
    end else if (planning_q || counting_q || step) begin
      {spent_q, left_q} <= {left_q[8], left_q - 1'b1};
    end
  end

  always_ff @(posedge clk_i) begin
    if (planning_q) begin
      plan_q  <= understood ? Plans[command_q] : '0;
      index_o <= '0;
      top_q   <= Words == 1;
    end else if (step) begin
      if (top_q) plan_q <= plan_q >> $bits(step_t);
      index_o <= top_q ? '0 : index_o + 1'b1;
      top_q   <= Words == 1 || (!top_q && index_o == word_index_t'(Words - 2));
    end
  end

  assign fetch_o = body_q && by_registers_q && plan_q[0].valid;
  assign row_o = plan_q[0].row;
  assign fetched_all_o = close_q[0] && by_registers_q;

  // ---- The numbers. A word of the stream is delayed to keep step with one from the window.

  localparam int TopOperandBits = M - 32 * (Words - 1);
  localparam int TopScalarBits = ScalarBits - 32 * (Words - 1);

  place_t [ 1:0] place_q;
  logic   [31:0] streamed_q;
  logic top_of_operand_q, top_of_scalar_q, wide_q, too_wide_q;

  function automatic kln_stream_pkg::field_e field_of(logic [2:0] row);
    return kln_stream_pkg::field_e'(row[2] ? row - 3'd2 : row);
  endfunction

  always_ff @(posedge clk_i) begin
    place_q[0] <= '{
        valid: !flush_i && step && plan_q[0].valid,
        top: top_q,
        row: row_o,
        index: index_o
    };
    place_q[1] <= place_q[0];
    if (flush_i) place_q[1].valid <= 1'b0;
    streamed_q <= place_q[0].valid && !by_registers_q ? word_q : '0;
    write_o <= '{
        valid: !flush_i && place_q[1].valid,
        field: field_of(place_q[1].row),
        index: place_q[1].index[$bits(write_o.index)-1:0],
        word: streamed_q | fetched_i
    };
  end

  // The word is zero unless it is valid.
  always_ff @(posedge clk_i) begin
    top_of_scalar_q <= place_q[1].top && place_q[1].row[2:1] == RowScalars[2:1];
    top_of_operand_q <= place_q[1].top && place_q[1].row[2:1] != RowScalars[2:1];
    wide_q <= (top_of_operand_q && write_o.word >> TopOperandBits != '0) ||
        (top_of_scalar_q && write_o.word >> TopScalarBits != '0);
    too_wide_q <= !idle_q && (too_wide_q || wide_q);
  end

  // ---- The commit

  flaw_e flaw_q;

  always_ff @(posedge clk_i) begin
    if (by_registers_q) flaw_q <= FlawNone;
    else if (!marked_q) flaw_q <= FlawHeader;
    else if (!known_q) flaw_q <= FlawCommand;
    else if (long_q) flaw_q <= FlawLong;
    else if (plan_q[0].valid || !spent_q) flaw_q <= FlawShort;
    else flaw_q <= FlawNone;

    commit_o <= '{
        valid: !flush_i && close_q[CommitAt],
        command: command_q,
        refused: flaw_q != FlawNone || too_wide_q || wide_q
    };
  end

  assign ticket_o = '{
          by_registers: by_registers_q,
          last: ended_q,
          flaw: flaw_q,
          command: command_q,
          tag: tag_q
      };

`ifdef KLN_CONTRACTS
  always_ff @(posedge clk_i) begin
    if (!rst_i && !flush_i) begin
      ReadyFollowsTheState : assert (ready_o == (header_q || (body_q && !by_registers_q)));
    end
  end
`endif
endmodule
