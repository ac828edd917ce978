// Delivers the oldest result by the way that its request came. For a packet it reads every word in
// turn, and passes them to the sender. For the registers it shows the outcome, and reads the words
// that the host asks for until the host collects.
//
// A word of a coordinate leaves only if the request has ended in a finite point.
module kln_result_reader
  import kln_config_pkg::*;
  import kln_engine_pkg::*;
  import kln_format_pkg::*;
  import kln_layout_pkg::*;
  import kln_packet_pkg::*;
  import kln_queue_pkg::*;
  import kln_stream_code_pkg::RoundCycles;
  import kln_stream_pkg::ReadLatency;
(
    input logic clk_i,
    input logic rst_i,
    input logic cancel_i,
    input logic flush_i,   // the cycle after either

    input logic    [31:0] now_i,
    input ticket_t        ticket_i,
    input logic    [31:0] submitted_at_i,

    input  kln_stream_pkg::outcome_t        outcome_i,
    output kln_stream_pkg::read_t           read_o,
    input  logic                     [31:0] word_i,
    output logic                            pop_o,

    input  logic         sender_free_i,
    output result_word_t packet_o,

    output outcome_t          oldest_o,
    input  host_read_t        host_read_i,
    output logic              read_done_o,
    output logic       [31:0] read_data_o,
    output logic              unmapped_o,
    input  logic              collect_i     // only with oldest_o.done
);
  localparam word_index_t RecordTrailer = 3;

  // What a word is made of. With none of these it is zero.
  typedef struct packed {
    logic element;
    logic cycles;
    logic submitted_at;
    logic finished_at;
    logic trailer;
  } source_t;

  // ---- The oldest request

  logic [2:0] age_q;  // bit i: it had ended i + 1 cycles ago, and has not been popped
  logic begun_q, walking_q, start, send;
  ticket_t ticket_q;
  logic [31:0] finished_at_q;
  logic [5:0] error_q;
  logic infinity_q, finite_q;

  // Three cycles let its ticket come out of the memory and into these registers.
  assign start = age_q[2] && !begun_q && (ticket_q.by_registers || sender_free_i);
  assign send  = start && !ticket_q.by_registers;

  logic popped_q;  // outcome_i may still be that of the request before

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      {age_q, begun_q, pop_o, popped_q} <= '0;
    end else begin
      age_q <= pop_o || popped_q ? '0 : {age_q[1:0], outcome_i.valid};
      begun_q <= !pop_o && (begun_q || start);
      pop_o <= collect_i || packet_o.trailer;
      popped_q <= pop_o;
    end
  end

  always_ff @(posedge clk_i) begin
    ticket_q <= ticket_i;
    if (!age_q[0]) finished_at_q <= now_i;
    unique case (ticket_q.flaw)
      FlawHeader: error_q <= ErrorHeader;
      FlawCommand: error_q <= 6'(ErrorCommand);
      FlawShort: error_q <= ErrorShort;
      FlawLong: error_q <= ErrorLong;
      default: error_q <= 6'(outcome_i.error);
    endcase
    infinity_q <= outcome_i.error == '0 && outcome_i.infinity;
    finite_q   <= outcome_i.error == '0 && !outcome_i.infinity;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || cancel_i || flush_i || collect_i) begin
      oldest_o <= '0;
    end else if (start && ticket_q.by_registers) begin
      oldest_o <= '{
          done: 1'b1,
          error: error_q[3:0],
          kind: finite_q ? KindPoint : infinity_q ? KindInfinity : KindNothing
      };
    end
  end

  // ---- Which word is read

  logic host_read, host_done, asked_q, top_q;
  logic [1:0] host_row, row_q;
  word_index_t host_index, index_q;

  kln_result_port u_port (
      .clk_i,
      .rst_i,
      .read_i    (host_read_i),
      .done_o    (host_done),
      .unmapped_o,
      .finished_i(oldest_o.done),
      .kind_i    (oldest_o.kind),
      .read_o    (host_read),
      .row_o     (host_row),
      .word_o    (host_index)
  );

  logic is_record;
  source_t source;

  assign is_record = row_q[1];
  assign read_o = '{element: row_q[0], index: index_q[$bits(read_o.index)-1:0]};
  assign source = '{
          element: !is_record && finite_q,
          cycles: is_record && index_q[1:0] == RecordEngineCycles,
          submitted_at: is_record && index_q[1:0] == RecordSubmittedAt,
          finished_at: is_record && index_q[1:0] == RecordFinishedAt,
          trailer: is_record && index_q[1:0] == RecordTrailer[1:0]
      };

  always_ff @(posedge clk_i) begin
    walking_q <= !flush_i && (send || (walking_q && !source.trailer));
    asked_q   <= !flush_i && host_read;
    if (!walking_q) begin
      {row_q, index_q} <= oldest_o.done ? {host_row, host_index} : '0;
      top_q <= Words == 1;
    end else if (top_q) begin
      {row_q, index_q} <= {row_q + 1'b1, word_index_t'(0)};
      top_q <= Words == 1 && !row_q[0];
    end else begin
      index_q <= index_q + 1'b1;
      top_q   <= Words > 1 && !is_record && index_q == word_index_t'(Words - 2);
    end
  end

  // ---- The word itself, when the engines answer

  source_t [ReadLatency-1:0] source_q;
  logic [ReadLatency-1:0] walked_q, host_done_q;
  logic [31:0] submitted_at_q, constant_q, word_q;
  source_t due, next_due;
  trailer_t trailer;
  logic valid_q, trailer_q;

  assign {due, next_due} = source_q[ReadLatency-1-:2];
  assign trailer = '{
          tag: ticket_q.tag,
          mark: ResultMark,
          zero: '0,
          infinity: infinity_q,
          error: 8'(error_q)
      };

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      {source_q, walked_q, valid_q, trailer_q} <= '0;
    end else begin
      source_q <= {source_q[ReadLatency-2:0], walking_q || asked_q ? source : source_t'(0)};
      walked_q <= {walked_q[ReadLatency-2:0], walking_q};
      {valid_q, trailer_q} <= {walked_q[ReadLatency-1], due.trailer};
    end
  end

  always_ff @(posedge clk_i) begin
    submitted_at_q <= next_due.submitted_at ? submitted_at_i : '0;
    constant_q <= (next_due.cycles ? 32'(RoundCycles[ticket_q.command]) : '0) |
        (next_due.trailer ? trailer : '0);
    word_q <= (due.element ? word_i : '0) | (due.finished_at ? finished_at_q : '0) |
        submitted_at_q | constant_q;
  end

  // Each of the two users sees zeros while the word is for the other.
  always_ff @(posedge clk_i) begin
    packet_o <= '{
        valid: !flush_i && valid_q,
        trailer: !flush_i && trailer_q,
        last: trailer_q && ticket_q.last,
        data: valid_q ? word_q : '0
    };
    read_data_o <= oldest_o.done ? word_q : '0;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) {read_done_o, host_done_q} <= '0;
    else {read_done_o, host_done_q} <= {host_done_q, host_done};
  end

  logic unused_members;
  assign unused_members = ^{due.cycles, due.submitted_at, next_due.element, next_due.finished_at};
endmodule
