// Receives 8N1. A byte without its stop bit is dropped.
module kln_uart_rx #(
    parameter int ClocksPerBit = 8
) (
    input logic clk_i,
    input logic rst_i,
    input logic rx_i,   // asynchronous

    output logic       valid_o,  // a pulse
    output logic [7:0] data_o
);
  localparam int TimerBits = $clog2(ClocksPerBit);

  logic [TimerBits-1:0] timer_q;
  logic [3:0] bit_q;  // 0 is the start bit, and 9 the stop bit
  logic active_q, line, sample;

  kln_synchronizer u_line (
      .clk_i,
      .rst_i  (1'b0),
      .value_i(rx_i),
      .value_o(line)
  );

  assign sample = active_q && timer_q == TimerBits'(ClocksPerBit / 2 - 1);

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {active_q, valid_o} <= '0;
    end else begin
      valid_o <= sample && bit_q == 9 && line;
      // A start bit that is high again at its middle was a glitch.
      if (!active_q) active_q <= !line;
      else if (sample && (bit_q == 9 || (bit_q == 0 && line))) active_q <= 1'b0;
    end
  end

  always_ff @(posedge clk_i) begin
    timer_q <= !active_q || timer_q == TimerBits'(ClocksPerBit - 1) ? '0 : timer_q + 1'b1;
    if (!active_q) bit_q <= '0;
    else if (sample) bit_q <= bit_q + 1'b1;
    // The byte may be part of a scalar, so it is erased in the cycle after valid_o.
    if (!active_q || sample && bit_q != 9) data_o <= active_q ? {line, data_o[7:1]} : '0;
  end
endmodule
