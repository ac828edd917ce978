// Keeps a scalar's fixed windows, for lookups in any order.
//
// A program waits for the first few, and then counts on the rest to come at the converter's usual
// pace, since it cannot stall with products under way. If the converter's clock is too slow for
// that, late_o sends the program back to its wait, which now lasts until every window is there.
// The converter's pace does not depend on the scalar, so neither does any of this.
module kln_window_store
  import kln_converter_pkg::term_t;
  import kln_fap_pkg::*;
  import kln_microcode_pkg::*;
(
    input logic clk_i,
    input logic flush_i,
    input logic clear_i,  // after each request, and after a flush

    input logic open_i,
    input logic begin_i,   // the word that waited goes ahead
    input logic lookup_i,
    input logic branch_i,  // on late_o

    input  logic  valid_i,
    output logic  ready_o,
    // Its turn says where a window stands, so its a means nothing.
    /* verilator lint_off UNUSEDSIGNAL */
    input  term_t term_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic waiting_o,  // enough windows are there to begin
    output logic late_o,

    input  logic    [   StepBits-1:0] step_i,
    input  logic                      refused_i,  // the point failed a check: give empty windows
    output window_t [Multipliers-1:0] windows_o,

    output logic fault_o  // in a hardened engine: a stored window has changed
);
  localparam int Places = 2 ** StepBits * Multipliers;

  logic [Windows-1:0] wanted_q, wanted;  // each window that is still to come
  logic take, open, missed_q, behind_q, behind;

  assign take   = valid_i && ready_o;
  assign open   = ready_o && !(valid_i && term_i.last);
  assign wanted = !take ? wanted_q : term_i.last ? '0 : wanted_q << 1;
  assign behind = ready_o ? behind_q || missed_q || branch_i : (behind_q || missed_q) && !begin_i;

  logic [2**StepBits-1:0][Multipliers-1:0] wanted_by_step;
  assign wanted_by_step = Places'(wanted_q);

  always_ff @(posedge clk_i) begin
    if (flush_i || clear_i) begin
      {wanted_q, ready_o, late_o, waiting_o, missed_q, behind_q} <= '0;
    end else if (open_i) begin
      {wanted_q, ready_o, late_o} <= '1;
      {waiting_o, missed_q, behind_q} <= '0;
    end else begin
      wanted_q <= wanted;
      ready_o  <= open;
      missed_q <= lookup_i && |wanted_by_step[step_i];
      behind_q <= behind;
      late_o   <= open || behind;
      if (ready_o) waiting_o <= !open || !wanted[AwaitedWindows-1] && !behind;
    end
  end

  window_t [Windows-1:0] windows_q;
  window_t [2**StepBits-1:0][Multipliers-1:0] by_step;

  // A plain engine loads every window that is still to come, which needs no decoder. A hardened one
  // lets no window show more than once, or against that of the other share.
  logic [Windows-1:0] loads;
  window_t window;
  assign loads = HasMasks ? wanted_q & ~(wanted_q << 1) & {Windows{take}} : wanted_q;
  assign window = HasMasks && term_i.empty ? '0 :
      {!term_i.empty, term_i.negative, EntryBits'(term_i.b)};

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Windows; i++) begin
      if (clear_i || HasMasks && open_i) windows_q[i] <= '0;
      else if (loads[i]) windows_q[i] <= window;
    end
  end

  assign by_step   = (Places * $bits(window_t))'(windows_q);
  assign windows_o = refused_i ? '0 : by_step[step_i];

  // The tally sees a window at one of its lookups. If its sign flipped between that and the others,
  // they would give the entry's negative, which lies on the curve too.
  if (HasMasks) begin : gen_hardened
    logic parity_q;

    always_ff @(posedge clk_i) begin
      if (clear_i || open_i) parity_q <= 1'b0;
      else if (|loads) parity_q <= parity_q ^ ^window;
      fault_o <= !clear_i && parity_q != ^windows_q;
    end
  end else begin : gen_plain
    assign fault_o = 1'b0;
  end
endmodule
