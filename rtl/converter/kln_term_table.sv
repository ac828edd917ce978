// Looks up a stored expansion and plays it out, one term a cycle, from two cycles after start_i.
module kln_term_table
  import kln_converter_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input logic                 start_i,
    input logic [IndexBits-1:0] index_i,

    // From the cycle after start_i.
    input logic [ABits-1:0] base_i,    // added to each a
    input logic             final_i,   // this expansion ends the scalar
    input logic             regular_i, // play RegularTailSlots slots, empty or not

    output logic  valid_o,
    output term_t term_o
);
  typedef struct packed {
    logic                  last;
    logic                  empty;
    logic                  negative;
    logic [BBits-1:0]      b;
    logic [OffsetBits-1:0] offset;
  } slot_t;

  logic [Slots*$bits(slot_t)-1:0] fetched, slots_q;
  logic [RegularTailSlots-1:0] countdown_q;
  logic [ABits-1:0] base_q;
  logic load_q, playing_q, final_q, ends;
  slot_t slot;

  kln_expansions_rom u_rom (
      .clk_i,
      .read_i   (1'b1),
      .address_i(index_i),
      .word_o   (fetched)
  );

  assign slot = slot_t'(slots_q);
  assign ends = regular_i ? countdown_q[0] : slot.last;

  always_ff @(posedge clk_i) begin
    load_q <= start_i && !clear_i;
    if (clear_i) begin
      {playing_q, final_q, base_q, countdown_q, slots_q} <= '0;
    end else if (load_q) begin
      playing_q   <= 1'b1;
      final_q     <= final_i;
      base_q      <= base_i;
      countdown_q <= RegularTailSlots'(1) << (RegularTailSlots - 1);
      slots_q     <= fetched;
    end else begin
      playing_q   <= playing_q && !ends;
      countdown_q <= countdown_q >> 1;
      slots_q     <= slots_q >> $bits(slot_t);
    end
  end

  assign valid_o = playing_q && (regular_i || !slot.empty || term_o.last);
  assign term_o = '{
          last: final_q && ends,
          empty: slot.empty,
          negative: slot.negative,
          b: slot.b,
          a: base_q + ABits'(slot.offset)
      };
endmodule
