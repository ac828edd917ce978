// The top of a bitstream: clocks, reset and LEDs around the core and its UART bridge.
module kln_board
  import kln_board_pkg::*;
(
    input  logic            oscillator_i,
    input  logic            button_i,
    input  logic            uart_rx_i,
    output logic            uart_tx_o,
    output logic [Leds-1:0] leds_o
);
  logic core_clk, converter_clk, core_locked, converter_locked;

  kln_pll #(
      .Predivide(Predivide),
      .Multiply(CoreMultiply),
      .Divide(CoreDivide)
  ) u_core_pll (
      .oscillator_i,
      .clk_o   (core_clk),
      .locked_o(core_locked)
  );

  if (SingleClock) begin : gen_one_clock
    assign converter_clk = 1'b0;
    assign converter_locked = 1'b1;
  end else begin : gen_two_clocks
    kln_pll #(
        .Predivide(Predivide),
        .Multiply(ConverterMultiply),
        .Divide(ConverterDivide)
    ) u_converter_pll (
        .oscillator_i,
        .clk_o   (converter_clk),
        .locked_o(converter_locked)
    );
  end

  // Reset lasts until the clocks have been locked, and the button up, for 16 cycles.
  // These flip-flops are zero after configuration.
  logic [1:0] ready_q;
  logic [4:0] settled_q;
  logic rst_q;
  always_ff @(posedge core_clk) begin
    ready_q <= {ready_q[0], core_locked && converter_locked && button_i == ButtonActiveLow};
    if (!ready_q[1]) settled_q <= '0;
    else if (!settled_q[4]) settled_q <= settled_q + 1'b1;
    rst_q <= !settled_q[4];
  end

  logic busy, error, activity;
  kln_uart_top #(
      .ClocksPerBit(ClocksPerBit),
      .SingleClock (SingleClock)
  ) u_core (
      .clk_i(core_clk),
      .rst_i(rst_q),
      .conv_clk_i(converter_clk),
      .uart_rx_i,
      .uart_tx_o,
      .busy_o(busy),
      .error_o(error),
      .activity_o(activity)
  );

  // A board shows as many of these as it has LEDs, starting with busy.
  always_ff @(posedge core_clk)
    leds_o <= Leds'({!rst_q, activity, error, busy}) ^ {Leds{LedsActiveLow}};
endmodule
