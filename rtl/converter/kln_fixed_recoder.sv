// Fixed windows: one term for every Width places, and MaxTerms terms for every scalar.
//
// The remainder only divides. A window's dropped bits and the carry from the window below address a
// ROM, which gives the term and the next carry. The scalar selects nothing but that address.
module kln_fixed_recoder
  import kln_converter_pkg::*;
(
    input logic              clk_i,
    input logic              run_i,     // the remainder is dividing; low clears everything
    input logic [Places-1:0] dropped_i,

    output logic  valid_o,
    output term_t term_o
);
  localparam int HistoryBits = Width + Places - 1;
  localparam int FillBits = $clog2(Width + Places);
  localparam int WindowBits = $clog2(MaxTerms + 1);

  typedef struct packed {
    logic                      present;
    logic                      negative;
    logic [BBits-1:0]          entry;
    logic [CarryIndexBits-1:0] carry;
  } transition_t;

  logic [HistoryBits-1:0] history_q;  // the newest bit on top
  logic [FillBits-1:0] fill_q;  // how many of them no complete window has taken
  logic [WindowBits-1:0] window_q;  // the next to be looked up
  logic completes, complete_q, fetched_q, last_q;
  logic [Width-1:0] bits;
  transition_t fetched, transition_q;

  assign completes = fill_q >= FillBits'(Width - Places);

  // With an odd width, every other window ends in the middle of a cycle's two bits.
  assign bits = Places == 2 && fill_q[0] ? history_q[Width-1:0] : history_q[HistoryBits-1-:Width];

  kln_transitions_rom u_rom (
      .clk_i,
      .read_i   (1'b1),
      .address_i({window_q[1:0], transition_q.carry, bits}),
      .word_o   (fetched)
  );

  always_ff @(posedge clk_i) begin
    if (!run_i) begin
      {history_q, fill_q, window_q, complete_q, fetched_q, last_q, valid_o, transition_q} <= '0;
    end else begin
      history_q  <= {dropped_i, history_q[HistoryBits-1:Places]};
      fill_q     <= fill_q + FillBits'(completes ? Places - Width : Places);
      complete_q <= completes;
      fetched_q  <= complete_q;
      valid_o    <= fetched_q;
      if (complete_q) window_q <= window_q + 1'b1;
      if (fetched_q) {last_q, transition_q} <= {window_q == WindowBits'(MaxTerms), fetched};
    end
  end

  assign term_o = '{
          last: last_q,
          empty: !transition_q.present,
          negative: transition_q.negative,
          b: transition_q.entry,
          a: '0
      };
endmodule
