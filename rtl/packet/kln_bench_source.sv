// The bench's requests: constant-time kP, with the host's points in turn, and with blinding factors
// and scalars from xorshift32. docs/integrating/stream.md says how a host repeats them.
//
// A packet is prepared while the core closes the one before, and its words follow without a gap.
module kln_bench_source
  import kln_config_pkg::*;
  import kln_format_pkg::*;
  import kln_layout_pkg::word_index_t;
  import kln_packet_pkg::beat_t;
(
    input logic clk_i,
    input logic flush_i,

    input logic        seed_i,    // sets the generator, and empties the list of points
    input logic        point_i,   // adds a word to that list
    input logic [31:0] written_i,

    input logic                      start_i,
    input logic [BenchCountBits-1:0] wanted_i,

    output beat_t requests_o,
    input  logic  ready_i
);
  localparam int ListBits = $clog2(BenchListWords);
  localparam header_t Header = '{
      mark: RequestMark,
      length: 8'(4 * Words),
      command: 8'(CommandRegular),
      default: '0
  };
  localparam logic [31:0] TopMask = {32{1'b1}} >> (32 * Words - M);

  function automatic logic [31:0] xorshift(logic [31:0] state);
    state ^= state << 13;
    state ^= state >> 17;
    return state ^ state << 5;
  endfunction

  // The three stages below move together, whenever the last is empty or taken.
  logic advance;
  assign advance = !requests_o.valid || ready_i;

  // ---- Which word comes next. One bit of part_q for each of header, PX, PY, BLIND and U.

  logic [4:0] part_q;
  word_index_t index_q;
  logic top_q, active_q, all_sent_q;
  logic [BenchCountBits-1:0] sent_q;
  logic [ListBits-1:0] length_q, last_q, address_q;

  always_ff @(posedge clk_i) begin
    all_sent_q <= start_i || sent_q == wanted_i;
    if (flush_i || start_i) begin
      active_q <= !flush_i;
      {part_q, index_q, sent_q, address_q} <= '0;
      top_q <= 1'b1;
    end else if (advance) begin
      if (top_q) part_q <= {part_q[3:0], part_q == '0 && active_q && !all_sent_q};
      index_q <= top_q ? '0 : index_q + 1'b1;
      top_q   <= Words == 1 || (top_q ? part_q[3:0] == '0 : index_q == word_index_t'(Words - 2));
      if (part_q[0]) sent_q <= sent_q + 1'b1;
      if (part_q[2:1] != '0) address_q <= address_q == last_q ? '0 : address_q + 1'b1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (flush_i || seed_i) {length_q, last_q} <= '0;
    else if (point_i) {length_q, last_q} <= {length_q + 1'b1, length_q};
  end

  (* ram_style = "block", no_rw_check *) logic [31:0] list[BenchListWords];
  logic [31:0] listed_q;

  always_ff @(posedge clk_i) begin
    if (point_i) list[length_q] <= written_i;
    if (advance) listed_q <= list[address_q];
  end

  // ---- The word. The memory's output goes straight into a register of its own.

  logic header_q, listed_next_q, random_next_q, cut_q, last_next_q, valid_q, last_word_q;
  logic [31:0] state_q, point_q, other_q;

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      {header_q, listed_next_q, random_next_q, valid_q} <= '0;
    end else if (advance) begin
      {random_next_q, listed_next_q, header_q} <= {part_q[4:3] != '0, part_q[2:1] != '0, part_q[0]};
      valid_q <= header_q || listed_next_q || random_next_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (seed_i) state_q <= written_i;
    else if (advance && random_next_q) state_q <= xorshift(state_q);
    if (advance) begin
      {cut_q, last_next_q, last_word_q} <= {top_q, top_q && part_q[4], last_next_q};
      point_q <= listed_next_q ? listed_q : '0;
      other_q <= random_next_q ? state_q & (cut_q ? TopMask : '1) : header_q ? Header : '0;
    end
  end

  assign requests_o = '{valid: valid_q, last: last_word_q, data: point_q | other_q};
endmodule
