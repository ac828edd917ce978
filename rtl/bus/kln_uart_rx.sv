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

  (* async_reg = "true" *) logic [1:0] synchronizer_q;
  logic [TimerBits-1:0] timer_q;
  logic [3:0] bit_q;  // 0 is the start bit, and 9 the stop bit
  logic active_q, line, sample;

  assign line   = synchronizer_q[1];
  assign sample = active_q && timer_q == TimerBits'(ClocksPerBit / 2 - 1);

  always_ff @(posedge clk_i) begin
    synchronizer_q <= {synchronizer_q[0], rx_i};
    timer_q <= !active_q || timer_q == TimerBits'(ClocksPerBit - 1) ? '0 : timer_q + 1'b1;
    valid_o <= sample && bit_q == 9 && line;
    if (!active_q) begin
      active_q <= !line;
      bit_q <= '0;
    end else if (sample) begin
      bit_q <= bit_q + 1'b1;
      if (bit_q == 9 || (bit_q == 0 && line)) active_q <= 1'b0;
    end
    // The byte may be part of a scalar, so it does not outstay valid_o.
    if (!active_q || sample && bit_q != 9) data_o <= active_q ? {line, data_o[7:1]} : '0;

    if (rst_i) {active_q, valid_o} <= '0;
  end
endmodule
