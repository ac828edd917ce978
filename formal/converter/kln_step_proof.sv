// The window recoder's step keeps the invariant
//
//   start = (terms so far) + tau^position * rest.
//
// `rest` is kept here by the book: take off the whole digit, then divide exactly. The RTL's
// remainder has to equal it wherever a digit may stand, and each digit has to come out as a term.
// The start is free. It is only assumed that `rest` leaves the headroom that the RTL is sized for.
module kln_step_proof
  import kln_converter_pkg::*;
  import kln_proof_pkg::*;
(
    input logic                            clk_i,
    input logic                            restart_i,
    input logic signed [RemainderBits-1:0] x_i,
    input logic signed [RemainderBits-1:0] y_i,
    input logic                            regular_i
);
  typedef logic signed [RemainderBits:0] value_t;

  logic clear_q = 1'b1, run_q = 1'b0, regular_q, valid;
  logic signed [RemainderBits-1:0] x, y;
  logic signed [CarryBits-1:0] carry;
  term_t term;

  // One cycle clears the remainder, and the next loads the start.
  always_ff @(posedge clk_i) begin
    clear_q <= restart_i;
    run_q   <= !restart_i && !clear_q;
    if (!run_q) regular_q <= regular_i;
  end

  kln_remainder u_remainder (
      .clk_i,
      .clear_i  (clear_q),
      .divide_i (run_q),
      .minus_x_i(-x_i),
      .plus_y_i (-y_i),
      .carry_i  (carry),
      .x_o      (x),
      .y_o      (y),
      .dropped_o()
  );

  kln_window_recoder dut (
      .clk_i,
      .run_i    (run_q),
      .regular_i(regular_q),
      .x_i      (x),
      .y_i      (y),
      .carry_o  (carry),
      .valid_o  (valid),
      .term_o   (term)
  );

  value_t rest_x_q, rest_y_q, left_x, left_y, digit_x, digit_y;
  logic [ABits-1:0] position_q;
  term_t digit, digit_q, due_q;  // on their way out, or empty

  assign digit = '{
          empty: !dut.hit,
          negative: dut.digit.negative,
          b: dut.digit.b,
          a: position_q,
          default: '0
      };
  assign {digit_y, digit_x} = digit.empty ? '0 : DigitValues[{digit.negative, digit.b}];
  assign left_x = rest_x_q - digit_x;
  assign left_y = rest_y_q - digit_y;

  always_ff @(posedge clk_i) begin
    if (!run_q) begin
      {rest_x_q, rest_y_q, position_q} <= {value_t'(x_i), value_t'(y_i), ABits'(0)};
      {digit_q.empty, due_q.empty} <= '1;
    end else begin
      rest_x_q   <= left_y + (left_x >>> 1);
      rest_y_q   <= -(left_x >>> 1);
      position_q <= position_q + 1'b1;
      digit_q    <= digit;
      if (!digit_q.empty && !dut.stopped) due_q <= digit_q;
      else if (dut.valid_q) due_q.empty <= 1'b1;
    end
  end

  // How far the RTL's remainder lags behind `rest`. It depends on low bits alone, which spares the
  // solver from following the wide adders over a whole window.
  value_t lag_x_q, lag_y_q, half_lag;

  assign half_lag = (lag_x_q - digit_x + value_t'({1'b0, x[0]})) >>> 1;

  always_ff @(posedge clk_i) begin
    lag_x_q <= run_q ? lag_y_q - digit_y + half_lag : '0;
    lag_y_q <= run_q ? value_t'(carry) - half_lag : '0;
  end

  always_comb begin
    assert (!(run_q && clear_q));
    if (!run_q && !clear_q) assert (x == 0 && y == 0);
    if (run_q) begin
      assume (-Limit <= rest_x_q && rest_x_q <= Limit && -Limit <= rest_y_q && rest_y_q <= Limit);

      assert (!left_x[0]);
      if (dut.open) assert (rest_x_q == value_t'(x) && rest_y_q == -value_t'(y));

      // No digit is overwritten before it is out, and what comes out is that digit.
      if (!digit_q.empty && !dut.stopped) assert (due_q.empty || dut.valid_q);
      if (dut.valid_q) assert (valid && (due_q.empty ? term.empty : term == due_q));

      // These only make the rest inductive.
      assert (rest_x_q == lag_x_q + value_t'(x) && rest_y_q == lag_y_q - value_t'(y));
      if (dut.open) assert (lag_x_q == 0 && lag_y_q == 0 && carry == 0 && dut.next_carry_q == 0);
      assert (dut.position_q == position_q && dut.phase_q < Width && dut.zeros_q < Width);
      assert (dut.term_q.empty == due_q.empty && (due_q.empty || dut.term_q == due_q));
      if (!regular_q) assert (dut.valid_q == !due_q.empty);
      if (regular_q && dut.was_stopped_q) assert (dut.closing_q);

      cover (valid && !term.empty && term.a > 0 && regular_q && dut.valid_q);
      cover (valid && !term.empty && term.a > 0 && !regular_q && dut.valid_q);
      cover (dut.hit && !dut.stopped && (dut.repeated || !Spread));
    end
  end
endmodule
