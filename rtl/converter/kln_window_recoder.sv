// Width-w tau-NAF with the digits ±(tau - 1)^b, at one position a cycle.
//
// The remainder divides in every cycle and never waits for a digit. Its next places are known to
// become zero, so the low part of the digit leaves with the bits that the divisions drop, and the
// high part follows as two carries. The remainder is exact again before the next digit is due.
module kln_window_recoder
  import kln_converter_pkg::*;
(
    input logic clk_i,
    input logic run_i,     // the remainder is dividing; low clears everything
    input logic regular_i,

    input  logic        [RemainderBits-1:0] x_i,
    input  logic        [RemainderBits-1:0] y_i,
    output logic signed [    CarryBits-1:0] carry_o,

    output logic  valid_o,
    output term_t term_o
);
  localparam int CountBits = $clog2(Width);

  typedef logic [CountBits-1:0] count_t;
  typedef struct packed {
    logic             negative;
    logic [BBits-1:0] b;
  } digit_t;

  // Stage 0: choose the digit at position_q.
  logic [ABits-1:0] position_q;
  count_t zeros_q;  // places that the last digit has cleared, from here on
  count_t phase_q;  // position_q modulo Width
  logic closing_q;  // regular mode's windows are over
  logic open, hit, repeated, window_ends, any_digit_q;
  digit_t nearest, digit, digit_q;

  assign open = zeros_q == '0;
  assign hit = open && x_i[0];
  assign window_ends = phase_q == count_t'(Width - 1);
  assign nearest = Digits[{y_i[Width-2:0], x_i[Width-1:1]}];
  assign repeated = Spread && !regular_i && any_digit_q && nearest.b == digit_q.b;
  assign digit = nearest ^ (digit_t'(repeated) << (BBits - 1));

  always_ff @(posedge clk_i) begin
    if (!run_i) begin
      {position_q, zeros_q, phase_q, closing_q, any_digit_q, digit_q} <= '0;
    end else begin
      position_q <= position_q + 1'b1;
      phase_q    <= window_ends ? '0 : phase_q + 1'b1;
      if (position_q == ABits'(RegularWindows * Width - 1)) closing_q <= 1'b1;
      if (hit) begin
        zeros_q     <= repeated ? count_t'(Width - 2) : count_t'(Width - 1);
        any_digit_q <= 1'b1;
        digit_q     <= digit;
      end else if (!open) begin
        zeros_q <= zeros_q - 1'b1;
      end
    end
  end

  // Stage 1. It freezes at the position where the table takes over.
  logic hit_q, slot_ends_q, may_stop_q, was_stopped_q, released_q, started_q;
  logic x_fits, y_fits, stopped, start_tail;
  logic [ABits-1:0] a_q;
  logic [IndexBits-1:0] index_q;

  kln_uniform_bits #(
      .Bits(RemainderBits - TailXBits + 1)
  ) u_x_fits (
      .clk_i,
      .bits_i   (x_i[RemainderBits-1:TailXBits-1]),
      .uniform_o(x_fits)
  );

  kln_uniform_bits #(
      .Bits(RemainderBits - TailYBits + 1)
  ) u_y_fits (
      .clk_i,
      .bits_i   (y_i[RemainderBits-1:TailYBits-1]),
      .uniform_o(y_fits)
  );

  assign stopped = was_stopped_q || (may_stop_q && (regular_i || (x_fits && y_fits)));

  always_ff @(posedge clk_i) begin
    if (!run_i) begin
      {hit_q, slot_ends_q, may_stop_q, was_stopped_q, released_q, started_q, a_q, index_q} <= '0;
    end else begin
      hit_q         <= hit;
      slot_ends_q   <= window_ends && !closing_q;
      may_stop_q    <= open && (closing_q || !regular_i);
      was_stopped_q <= stopped;
      if (!stopped) begin
        a_q     <= position_q;
        index_q <= IndexBits'({y_i[TailYBits-1:0], x_i[TailXBits-1:0]});
      end
      // Where regular mode stops depends on the scalar, so its tail waits for the latest case.
      if (closing_q && window_ends) released_q <= 1'b1;
      if (start_tail) started_q <= 1'b1;
    end
  end

  // Wide windows leave time to find the carries a cycle after the digit.
  logic [CarryBits-1:0] first_carry, second_carry, next_carry_q;
  digit_t carried;

  assign carried = CarryDelay == 2 ? digit_q : digit;
  assign {second_carry, first_carry} = Carries[carried];

  always_ff @(posedge clk_i) begin
    if (!run_i) {next_carry_q, carry_o} <= '0;
    else if (CarryDelay == 2 ? hit_q : hit) {next_carry_q, carry_o} <= {second_carry, first_carry};
    else {next_carry_q, carry_o} <= {CarryBits'(0), next_carry_q};
  end

  // Stage 2. In regular mode a term waits here until its window ends.
  logic found, valid_q;
  term_t term_q;

  assign found = hit_q && !stopped;

  always_ff @(posedge clk_i) begin
    valid_q <= run_i && (regular_i ? slot_ends_q : found);
    if (run_i && found)
      term_q <= '{negative: digit_q.negative, b: digit_q.b, a: a_q, default: '0};
    else if (!run_i || valid_q || term_q.empty) term_q <= '{empty: 1'b1, a: a_q, default: '0};
  end

  logic  tail_valid;
  term_t tail_term;

  assign start_tail = (regular_i ? released_q : stopped) && !started_q;

  kln_term_table u_tail (
      .clk_i,
      .clear_i(!run_i),
      .start_i(start_tail),
      .index_i(index_q),
      .base_i (a_q),
      .final_i(1'b1),
      .regular_i,
      .valid_o(tail_valid),
      .term_o (tail_term)
  );

  assign valid_o = valid_q || tail_valid;
  assign term_o  = valid_q ? term_q : tail_term;
endmodule
